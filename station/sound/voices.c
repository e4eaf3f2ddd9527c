#include "sound/voices.h"

#include "base/array.h"
#include "base/geometry.h"
#include "base/random.h"

#include <complex.h>
#include <glib.h>

#define LOOP_S 2.0 /* every tone in a loop has a whole number of cycles in this */
#define CYLINDERS 4
#define HIGHEST_ENGINE_HZ 1800.0
#define HIGHEST_HORN_HZ 4500.0
#define STEADY 0.0
#define ATTACK_S 0.0005

enum {
    MOST_BANDS = 5
};

/* Noise through a resonator, or in a sound that plays once also a ringing tone. */
typedef struct band {
    double centre_hz, width_hz, level;
    double decay_s; /* or STEADY */
} band;

typedef struct recipe {
    double length_s; /* default: LOOP_S */
    band bands[MOST_BANDS];
    double crackle; /* the share of the noise's samples that are left out: near 1 for drops and stones */
    double engine_rpm, engine_body_hz, engine_lumpiness;
    double horn_hz[2];
} recipe;

static const recipe RECIPES[VOICE_COUNT] = {
    [VOICE_ENGINE_LOW] = {.engine_rpm = ENGINE_LOW_RPM,
                          .engine_body_hz = 190,
                          .engine_lumpiness = 0.16,
                          .bands = {{240, 260, 0.16, STEADY}, {1500, 1200, 0.03, STEADY}}},
    [VOICE_ENGINE_HIGH] = {.engine_rpm = ENGINE_HIGH_RPM,
                           .engine_body_hz = 380,
                           .engine_lumpiness = 0.13,
                           .bands = {{520, 500, 0.2, STEADY}, {2300, 1500, 0.06, STEADY}}},
    [VOICE_ENGINE_PULL] = {.engine_rpm = ENGINE_PULL_RPM,
                           .engine_body_hz = 520,
                           .engine_lumpiness = 0.5,
                           .bands = {{700, 500, 0.3, STEADY}}},
    [VOICE_TYRES] = {.bands = {{70, 70, 1, STEADY}, {220, 160, 0.7, STEADY}, {850, 600, 0.4, STEADY}}},
    [VOICE_GRAVEL] = {.bands = {{60, 40, 1, STEADY}, {420, 300, 0.5, STEADY}, {1900, 1400, 0.35, STEADY}},
                      .crackle = 0.99},
    [VOICE_SQUEAL] =
        {.bands = {{880, 14, 1, STEADY}, {1010, 22, 0.6, STEADY}, {1790, 40, 0.4, STEADY}, {2700, 900, 0.12, STEADY}}},
    [VOICE_WIND] = {.bands = {{140, 160, 0.8, STEADY}, {620, 700, 1, STEADY}, {2200, 2000, 0.25, STEADY}}},
    [VOICE_RAIN] = {.bands = {{520, 260, 0.5, STEADY}, {1700, 1100, 1, STEADY}, {4600, 3000, 0.7, STEADY}},
                    .crackle = 0.975},
    [VOICE_HORN] = {.horn_hz = {415, 505}},
    [VOICE_TICK] = {.length_s = 0.06, .bands = {{2100, 0, 1, 0.004}, {3400, 0, 0.5, 0.003}, {900, 700, 0.4, 0.008}}},
    [VOICE_TOCK] = {.length_s = 0.06, .bands = {{1450, 0, 1, 0.004}, {2500, 0, 0.4, 0.003}, {650, 500, 0.4, 0.008}}},
    [VOICE_WIPE] = {.length_s = 0.7, .bands = {{75, 0, 1, 0.04}, {190, 30, 0.12, 0.4}, {1100, 900, 0.09, 0.3}}},
    [VOICE_IMPACT] = {.length_s = 0.9,
                      .bands = {{58, 0, 1, 0.12},
                                {130, 140, 0.7, 0.1},
                                {620, 500, 0.45, 0.07},
                                {1370, 40, 0.12, 0.14},
                                {3600, 2600, 0.14, 0.16}}},
};

static void add_tone(waveform *self, double frequency_hz, double level, double phase_rad)
{
    double complex turn = cexp(I * 2 * M_PI * frequency_hz / VOICE_RATE_HZ), value = level * cexp(I * phase_rad);
    for (size_t i = 0; i < self->count; i++, value *= turn)
        self->samples[i] += (float)cimag(value);
}

/* The same noise goes through the resonator twice, so that it ends in the state that it is heard to start in. */
static void add_noise(waveform *self, const band *shape, double crackle, uint64_t seed)
{
    double radius = exp(-M_PI * shape->width_hz / VOICE_RATE_HZ);
    double complex turn = radius * cexp(I * 2 * M_PI * shape->centre_hz / VOICE_RATE_HZ), first = 0, second = 0;
    double scale = shape->level * sqrt(6 * pow(1 - square(radius), 3) / (1 + square(radius)) / (1 - crackle));
    for (int pass = 0; pass < 2; pass++) {
        random_source dice = {seed};
        for (size_t i = 0; i < self->count; i++) {
            first = first * turn + (random_chance(&dice, crackle) ? 0 : random_between(&dice, -1, 1));
            second = second * turn + first;
            self->samples[i] += (float)(pass * scale * creal(second));
        }
    }
}

/* The last tenth tapers, so that the end is no click. */
static double envelope_at(const waveform *self, size_t sample, double decay_s)
{
    double t = (double)sample / VOICE_RATE_HZ, left = 1 - (double)(sample + 1) / (double)self->count;
    return fmin(t / ATTACK_S, 1) * exp(-t / decay_s) * smoothstep(10 * left);
}

/* An engine's noise comes in puffs, one for each firing. */
static void add_band(waveform *self, const recipe *made, const band *shape, uint64_t seed)
{
    g_autofree float *samples = g_new0(float, self->count);
    waveform part = {samples, self->count};
    if (shape->width_hz > 0)
        add_noise(&part, shape, made->crackle, seed);
    else
        add_tone(&part, shape->centre_hz, shape->level, 0);
    double firing_rad = 2 * M_PI * (made->engine_rpm / 60 * CYLINDERS / 2) / VOICE_RATE_HZ;
    for (size_t i = 0; i < self->count; i++) {
        double level =
            shape->decay_s > 0 ? envelope_at(self, i, shape->decay_s) : 1 + 0.8 * sin(firing_rad * (double)i);
        self->samples[i] += (float)(samples[i] * level);
    }
}

/* A four-stroke engine repeats every two turns. Firings make every fourth harmonic of that, and the differences
 * between cylinders make the rest. */
static void add_engine(waveform *self, const recipe *made, random_source *dice)
{
    double cycle_hz = made->engine_rpm / 120;
    for (int harmonic = 2; harmonic * cycle_hz < HIGHEST_ENGINE_HZ; harmonic++) {
        double frequency_hz = harmonic * cycle_hz;
        double level = harmonic % CYLINDERS == 0 ? 1 : made->engine_lumpiness * random_between(dice, 0.3, 1);
        level /= sqrt(harmonic / (double)CYLINDERS) * (1 + square(frequency_hz / made->engine_body_hz));
        add_tone(self, frequency_hz, level, random_between(dice, 0, 2 * M_PI));
    }
}

static void add_horn(waveform *self, double frequency_hz, random_source *dice)
{
    for (int harmonic = 1; harmonic * frequency_hz < HIGHEST_HORN_HZ; harmonic++)
        add_tone(self, harmonic * frequency_hz, pow(harmonic, -0.7), random_between(dice, 0, 2 * M_PI));
}

static void normalise(waveform *self)
{
    float peak = 0;
    for (size_t i = 0; i < self->count; i++)
        peak = fmaxf(peak, fabsf(self->samples[i]));
    for (size_t i = 0; i < self->count; i++)
        self->samples[i] /= peak;
}

waveform voice_synthesise(voice which)
{
    const recipe *made = &RECIPES[which];
    random_source dice = {which};
    size_t count = (size_t)lround((made->length_s > 0 ? made->length_s : LOOP_S) * VOICE_RATE_HZ);
    waveform self = {g_new0(float, count), count};
    for (size_t i = 0; i < MOST_BANDS && made->bands[i].level > 0; i++)
        add_band(&self, made, &made->bands[i], random_bits(&dice));
    if (made->engine_rpm > 0)
        add_engine(&self, made, &dice);
    for (size_t i = 0; i < COUNT_OF(made->horn_hz) && made->horn_hz[i] > 0; i++)
        add_horn(&self, made->horn_hz[i], &dice);
    normalise(&self);
    return self;
}
