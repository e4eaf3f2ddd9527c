/* The waveforms of all that is heard, synthesised at the start. No I/O. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define ENGINE_LOW_RPM 1500.0 /* at which each engine voice has its own pitch */
#define ENGINE_HIGH_RPM 4200.0
#define ENGINE_PULL_RPM 3000.0

enum {
    VOICE_RATE_HZ = 24000
};

typedef enum voice {
    /* These loop with no seam. */
    VOICE_ENGINE_LOW,
    VOICE_ENGINE_HIGH,
    VOICE_ENGINE_PULL, /* the intake's growl, added under load */
    VOICE_TYRES,
    VOICE_GRAVEL,
    VOICE_SQUEAL,
    VOICE_WIND,
    VOICE_RAIN,
    VOICE_HORN,
    VOICE_LOOP_COUNT,

    /* These play once. */
    VOICE_TICK = VOICE_LOOP_COUNT,
    VOICE_TOCK,
    VOICE_WIPE,
    VOICE_IMPACT,
    VOICE_COUNT
} voice;

typedef struct waveform {
    float *samples; /* for the caller to g_free; the loudest is 1 */
    size_t count;
} waveform;

waveform voice_synthesise(voice which);
