#include "base/units.h"

#include "base/array.h"
#include "base/geometry.h"

#include <glib.h>

enum {
    MOST_SPELLINGS = 6
};

typedef struct unit {
    const char *spellings[MOST_SPELLINGS];
    const char *base;
    double size; /* in the base unit */
} unit;

static const unit units[] = {
    {{"s", "sec", "seconds"}, "s", 1},
    {{"ms", "msec", "milliseconds"}, "s", 1e-3},
    {{"m", "metres", "meters"}, "m", 1},
    {{"cm"}, "m", 1e-2},
    {{"mm"}, "m", 1e-3},
    {{"km"}, "m", 1e3},
    {{"ft", "feet"}, "m", 0.3048},
    {{"m/s"}, "m/s", 1},
    {{"km/h", "kmh", "kph"}, "m/s", 1 / KMH_PER_M_S},
    {{"mph"}, "m/s", 1 / MPH_PER_M_S},
    {{"m/s2", "m/s^2", "m/s²"}, "m/s2", 1},
    {{"rad", "radians"}, "rad", 1},
    {{"deg", "degrees", "°"}, "rad", M_PI / 180},
    {{"rad/s"}, "rad/s", 1},
    {{"deg/s", "°/s"}, "rad/s", M_PI / 180},
    {{UNIT_SHARE, "0–1", "0..1"}, UNIT_SHARE, 1},
    {{"%", "percent"}, UNIT_SHARE, 1e-2},
};

static const unit *find(const char *name)
{
    for (const unit *known = units; known < units + COUNT_OF(units); known++)
        for (const char *const *spelt = known->spellings; *spelt != NULL; spelt++)
            if (g_ascii_strcasecmp(*spelt, name) == 0)
                return known;
    return NULL;
}

bool unit_is_known(const char *name)
{
    return find(name) != NULL;
}

double unit_ratio(const char *from, const char *to)
{
    const unit *given = find(from), *wanted = find(to);
    return given != NULL && wanted != NULL && g_str_equal(given->base, wanted->base) ? given->size / wanted->size : NAN;
}
