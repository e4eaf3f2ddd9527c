/* Words that a driver reads or hears go through gettext: TR translates now, and TR_LATER marks a table's entry. */
#pragma once

#include <libintl.h>

#define TR(text) dgettext("causeway", text)
#define TR_LATER(text) text

/* Takes the language from the environment. Numbers keep their decimal point, since files depend on it. */
void translate_start(void);
