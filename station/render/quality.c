#include "render/quality.h"

#include "base/log.h"
#include "base/output.h"
#include "base/paths.h"
#include "base/random.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

static const quality_settings SETTINGS[] = {
    [QUALITY_LOW] = {.range_m = 600,
                     .mirror_range_m = 200,
                     .tolerance_px = 3,
                     .pattern_px = 256,
                     .lamp_map_px = 256,
                     .lamp_map_m = 320,
                     .raindrops = 1200,
                     .budget_mib = 64},
    [QUALITY_MEDIUM] = {.range_m = 1000,
                        .mirror_range_m = 300,
                        .tolerance_px = 3,
                        .samples = 2,
                        .pattern_px = 512,
                        .anisotropy = 4,
                        .shadow_px = 2048,
                        .lamp_map_px = 512,
                        .lamp_map_m = 512,
                        .raindrops = 4000,
                        .budget_mib = 192},
    [QUALITY_HIGH] = {.range_m = 1800,
                      .mirror_range_m = 500,
                      .tolerance_px = 1.5,
                      .samples = 4,
                      .pattern_px = 512,
                      .anisotropy = 16,
                      .shadow_px = 4096,
                      .lamp_map_px = 2048,
                      .lamp_map_m = 1024,
                      .raindrops = 6000,
                      .budget_mib = 512},
};

static const char *const NAMES[] = {[QUALITY_LOW] = "low", [QUALITY_MEDIUM] = "medium", [QUALITY_HIGH] = "high"};

static const double MOST_SHARE_OF_A_REFRESH = 0.55;

const quality_settings *quality_settings_of(quality level)
{
    return &SETTINGS[level];
}

quality quality_choose(double (*time_frame)(void *context, quality level), void *context, double refresh_hz)
{
    /* A fast monitor is no reason for a plain picture: 60 even frames a second are enough to drive by. */
    static const double ENOUGH_HZ = 60;
    double allowed_s = MOST_SHARE_OF_A_REFRESH / fmin(refresh_hz, ENOUGH_HZ);
    quality level = QUALITY_LOW;
    while (level < QUALITY_HIGH && time_frame(context, level + 1) <= allowed_s)
        level++;
    return level;
}

static char *path_of_choice(const char *card, size_t pixels)
{
    g_autofree char *name = g_strdup_printf("quality/%016" PRIx64 "-%zu", hash_bytes(0, card, strlen(card)), pixels);
    return path_in_cache(name);
}

quality quality_recall(const char *card, size_t pixels)
{
    g_autofree char *path = path_of_choice(card, pixels);
    g_autofree char *text = NULL;
    if (g_file_get_contents(path, &text, NULL, NULL))
        for (quality level = QUALITY_LOW; level <= QUALITY_HIGH; level++)
            if (strcmp(text, NAMES[level]) == 0)
                return level;
    return QUALITY_AUTOMATIC;
}

void quality_remember(const char *card, size_t pixels, quality level)
{
    g_autofree char *path = path_of_choice(card, pixels);
    error err;
    if (!output_write(path, NAMES[level], strlen(NAMES[level]), 0666, &err))
        log_notice("%s; the picture's quality will be measured again at the next start", err.message);
}
