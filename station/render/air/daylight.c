#include "air/daylight.h"

#include "base/paths.h"
#include "base/table.h"

#include <glib.h>

static const double DECLINATION_DEG = 10, HIGHEST_LATITUDE_DEG = 60; /* beyond which it would never get dark */
static const double DEGREES_AN_HOUR = 15, NOON_HOUR = 12;
static const double LAMPS_ON_DEG = 4, FULL_DARK_DEG = -8;
static const double FULL_SUN = 0.4; /* its red */

/* Visibility, as meteorologists give it: where contrast falls to 5%, which is at three optical depths. */
static const double CLEAR_SIGHT_M = 6000, RAIN_SIGHT_M = 700, THICKEST_FOG_M = 40, DEPTHS_SEEN = 3, DEPTHS_HIDDEN = 9;

static const char *const COLUMNS[] = {"sun", "sky", "ground", "horizon", "zenith", "glow", "elevation_deg", NULL};

static bool read_colour(const char *text, xyz *colour)
{
    char *end = NULL;
    colour->x = g_ascii_strtod(text, &end);
    colour->y = g_ascii_strtod(end, &end);
    const char *blue = end;
    colour->z = g_ascii_strtod(blue, &end);
    return end != blue && *end == '\0';
}

static bool read_key(const table *rows, size_t row, const char *path, daylight_key *key, error *err)
{
    for (size_t i = 0; i < TONE_COUNT; i++)
        if (!read_colour(table_text(rows, row, table_column(rows, COLUMNS[i])), &key->tones[i]))
            return error_set(err, "%s: line %zu: %s must be three numbers", path, table_line_of(rows, row), COLUMNS[i]);
    return table_number(rows, row, table_column(rows, COLUMNS[TONE_COUNT]), &key->elevation_deg, err);
}

bool daylight_table_load(daylight_table *keys, error *err)
{
    g_autofree char *path = path_of_asset("daylight.csv");
    table *rows = table_read(path, COLUMNS, err);
    if (rows == NULL)
        return false;
    bool is_read = table_row_count(rows) >= 2 || error_set(err, "%s: it needs at least two rows", path);
    for (size_t row = 0; is_read && row < table_row_count(rows); row++) {
        daylight_key key = {0};
        is_read = read_key(rows, row, path, &key, err);
        ARRAY_PUSH(keys, key);
    }
    table_free(rows);
    return is_read;
}

static xyz sun_direction(double hour, double latitude_deg)
{
    double latitude = radians(clamp(latitude_deg, -HIGHEST_LATITUDE_DEG, HIGHEST_LATITUDE_DEG));
    double declination = radians(copysign(DECLINATION_DEG, latitude_deg));
    double past_noon = radians((hour - NOON_HOUR) * DEGREES_AN_HOUR);
    return (xyz){-cos(declination) * sin(past_noon),
                 cos(latitude) * sin(declination) - sin(latitude) * cos(declination) * cos(past_noon),
                 sin(latitude) * sin(declination) + cos(latitude) * cos(declination) * cos(past_noon)};
}

static void find_clear_tones(const daylight_table *keys, double elevation_deg, xyz *tones)
{
    const daylight_key *below = keys->items;
    while (below + 2 < keys->items + keys->count && below[1].elevation_deg < elevation_deg)
        below++;
    double share =
        clamp((elevation_deg - below->elevation_deg) / (below[1].elevation_deg - below->elevation_deg), 0, 1);
    for (size_t i = 0; i < TONE_COUNT; i++)
        tones[i] = xyz_mix(below->tones[i], below[1].tones[i], share);
}

static xyz greyed(xyz colour, double brightness)
{
    static const xyz LUMINANCE = {0.3, 0.55, 0.15};
    static const xyz COOL_GREY = {0.96, 1, 1.05};
    return xyz_scale(COOL_GREY, brightness * xyz_dot(colour, LUMINANCE));
}

/* Cloud hides the sun, spreads some of its light over the sky, and greys everything. Rain clouds are the darker. */
static void cloud_over(xyz *tones, double cloud, world_conditions conditions)
{
    double gloom = 1 - 0.2 * conditions.rain;
    xyz horizon_tone = greyed(tones[TONE_HORIZON], 0.94 * gloom);
    xyz overcast[TONE_COUNT] = {
        [TONE_SKY] = greyed(xyz_add(tones[TONE_SKY], xyz_scale(tones[TONE_SUN], 0.55)), gloom),
        [TONE_GROUND] = greyed(tones[TONE_GROUND], gloom),
        [TONE_HORIZON] = horizon_tone,
        [TONE_ZENITH] = xyz_scale(horizon_tone, mix(0.85, 1, sqrt(conditions.fog))),
    };
    for (size_t i = 0; i < TONE_COUNT; i++)
        tones[i] = xyz_mix(tones[i], overcast[i], cloud);
}

outdoor_light daylight_at(const daylight_table *keys, world_conditions conditions, double latitude_deg)
{
    conditions.rain = clamp(conditions.rain, 0, 1);
    conditions.fog = clamp(conditions.fog, 0, 1);
    outdoor_light light = {
        .towards_sun = sun_direction(conditions.hour, latitude_deg),
        .cloud = smoothstep(3 * fmax(conditions.rain, conditions.fog)),
        .wetness = smoothstep(2.5 * conditions.rain),
    };
    double elevation_deg = degrees(asin(light.towards_sun.z));
    find_clear_tones(keys, elevation_deg, light.tones);
    cloud_over(light.tones, light.cloud, conditions);
    light.darkness = smoothstep((LAMPS_ON_DEG - elevation_deg) / (LAMPS_ON_DEG - FULL_DARK_DEG));
    light.sunshine = fmin(light.tones[TONE_SUN].x / FULL_SUN, 1);

    double fog_sight_m = CLEAR_SIGHT_M * pow(THICKEST_FOG_M / CLEAR_SIGHT_M, sqrt(conditions.fog));
    light.extinction_per_m = DEPTHS_SEEN / fog_sight_m + DEPTHS_SEEN * conditions.rain / RAIN_SIGHT_M;
    light.sight_m = DEPTHS_HIDDEN / light.extinction_per_m;
    return light;
}

void daylight_fill_block(const outdoor_light *self, double range_m, view_block *block)
{
    block->towards_sun = block_vector_of(self->towards_sun, self->darkness);
    block->sun_light = block_vector_of(self->tones[TONE_SUN], self->wetness);
    block->sky_light = block_vector_of(self->tones[TONE_SKY], self->cloud);
    block->ground_light = block_vector_of(self->tones[TONE_GROUND], 0);
    block->horizon_tone = block_vector_of(self->tones[TONE_HORIZON], 1 / range_m);
    block->zenith_tone = block_vector_of(self->tones[TONE_ZENITH], self->extinction_per_m);
    block->glow_tone = block_vector_of(self->tones[TONE_GLOW], 0);
}
