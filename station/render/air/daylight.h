/* The sun's place, and the colours of light and air, for an hour and a weather. */
#pragma once

#include "base/array.h"
#include "scene/scene.h"
#include "view/view_block.h"

typedef enum tone {
    TONE_SUN,
    TONE_SKY,
    TONE_GROUND,
    TONE_HORIZON,
    TONE_ZENITH,
    TONE_GLOW,
    TONE_COUNT
} tone;

/* Under a clear sky, with the sun at one elevation. Each xyz is red, green and blue. */
typedef struct daylight_key {
    double elevation_deg;
    xyz tones[TONE_COUNT];
} daylight_key;

typedef ARRAY(daylight_key) daylight_table;

/* Reads assets/daylight.csv. Free the table with ARRAY_FREE, even after a failure. */
bool daylight_table_load(daylight_table *keys, error *err);

typedef struct outdoor_light {
    xyz towards_sun;
    xyz tones[TONE_COUNT];
    double darkness, sunshine, cloud, wetness; /* 0 to 1 */
    double extinction_per_m;
    double sight_m; /* nothing farther shows through the air */
} outdoor_light;

/* The day is one in late spring, in either hemisphere. */
outdoor_light daylight_at(const daylight_table *keys, world_conditions conditions, double latitude_deg);

void daylight_fill_block(const outdoor_light *self, double range_m, view_block *block);
