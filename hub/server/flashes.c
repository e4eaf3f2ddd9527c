#include "server/flashes.h"

#include <glib.h>

static void flash(void *host, const happening *what)
{
    if (!g_strv_contains((const char *const[]){"mark", "hazard", "segment", NULL}, what->kind))
        return;
    for (size_t index = 0; index < school_seat_count(host); index++) {
        seat *who = school_seat_at(host, index);
        if (what->seat != NULL ? who == what->seat : what->stage == NULL || who->stage == what->stage)
            seat_order(who, ORDER_FLASH, NULL, 0);
    }
}

void flashes_join_school(school *host)
{
    school_add_part(host, (school_part){.name = "flashes", .context = host, .happened = flash});
}
