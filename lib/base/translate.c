#include "base/translate.h"

#include "base/paths.h"

#include <glib.h>
#include <locale.h>

void translate_start(void)
{
    setlocale(LC_MESSAGES, "");
    setlocale(LC_CTYPE, "");
    g_autofree char *catalogues = path_of_asset("../locale");
    bindtextdomain("causeway", catalogues);
    bind_textdomain_codeset("causeway", "UTF-8");
}
