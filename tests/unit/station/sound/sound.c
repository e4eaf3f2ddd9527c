/* What is heard, measured in OpenAL's own mix. */
#include "sound/sound.h"
#include "base/array.h"
#include "sound/voices.h"
#include "support/microphone.h"
#include "support/testing.h"

#include <complex.h>
#include <glib.h>

#define SPEED_OF_SOUND_M_S 343.3

enum {
    FRAME_SAMPLES = MICROPHONE_HZ / 50,
    TAKE_SAMPLES = MICROPHONE_HZ / 2,
    LEFT = 0,
    RIGHT = 1
};

typedef struct booth {
    sound *speakers;
    scene_car car;
    shown_thing other;
    scene shown;
    sound_cues cues;
    float take[TAKE_SAMPLES][2];
} booth;

/* In a silent car that faces north. */
static int open_booth(void **state)
{
    booth *self = g_new0(booth, 1);
    self->speakers = microphone_open();
    self->car = (scene_car){.is_stalled = true, .thing.state.heading_rad = M_PI / 2};
    self->other.id = 2;
    self->shown = (scene){.car = &self->car, .things = &self->other};
    *state = self;
    return 0;
}

static int close_booth(void **state)
{
    sound_close(((booth *)*state)->speakers);
    g_free(*state);
    return 0;
}

static void record(booth *self)
{
    for (size_t at = 0; at < TAKE_SAMPLES; at += FRAME_SAMPLES) {
        self->shown.t += (double)FRAME_SAMPLES / MICROPHONE_HZ;
        sound_update(self->speakers, &self->shown, &self->cues);
        microphone_record(&self->take[at], FRAME_SAMPLES);
    }
}

static void record_settled(booth *self)
{
    record(self);
    record(self);
}

static double level_db(const booth *self, int ear)
{
    double power = 1e-12;
    for (size_t i = 0; i < TAKE_SAMPLES; i++)
        power += square(self->take[i][ear]) / TAKE_SAMPLES;
    return 10 * log10(power);
}

static double settled_db(booth *self)
{
    record_settled(self);
    return level_db(self, LEFT);
}

static double strongest_hz(const booth *self, int lowest_hz, int highest_hz)
{
    double strongest = 0, found_hz = 0;
    for (int hz = lowest_hz; hz <= highest_hz; hz++) {
        double complex sum = 0, phase = 1, turn = cexp(I * 2 * M_PI * hz / MICROPHONE_HZ);
        for (size_t i = 0; i < TAKE_SAMPLES; i++, phase *= turn)
            sum += self->take[i][LEFT] * phase;
        if (cabs(sum) > strongest) {
            strongest = cabs(sum);
            found_hz = hz;
        }
    }
    return found_hz;
}

TEST(a_four_cylinder_engine_fires_twice_a_turn_and_is_silent_when_stalled)
{
    booth *self = *state;
    assert_between(settled_db(self), -INFINITY, -100);
    self->car.is_stalled = false;
    for (int rpm = 900; rpm <= 6000; rpm += 1700) {
        self->car.engine_rpm = rpm;
        assert_between(settled_db(self), -45, -12);
        assert_near(strongest_hz(self, 20, rpm / 20), rpm / 30.0, 1.5);
    }
    double coasting_db = level_db(self, LEFT);
    self->cues.throttle = 1;
    assert_between(settled_db(self) - coasting_db, 3, 12);
}

TEST(tyres_and_wind_grow_with_speed_and_a_skid_squeals)
{
    booth *self = *state;
    self->car.speed_m_s = 10;
    double town_db = settled_db(self);
    self->cues.tyre_slip = 1;
    assert_between(settled_db(self) - town_db, 6, 30);
    self->cues.tyre_slip = 0;
    self->car.speed_m_s = 30;
    assert_between(settled_db(self) - town_db, 8, 20);
}

TEST(a_car_is_heard_from_its_side_and_6_db_quieter_at_twice_the_distance)
{
    booth *self = *state;
    self->shown.thing_count = 1;
    self->other.state.position = (xyz){-10, 0, 0};
    double near_db = settled_db(self);
    assert_between(near_db - level_db(self, RIGHT), 6, INFINITY);
    self->other.state.position = (xyz){-20, 0, 0};
    assert_near(near_db - settled_db(self), 6.02, 0.7);
    self->car.thing.state.heading_rad = -M_PI / 2;
    record_settled(self);
    assert_between(level_db(self, RIGHT) - level_db(self, LEFT), 6, INFINITY);
    self->shown.thing_count = 0;
    assert_between(settled_db(self), -INFINITY, -100);
}

TEST(the_horn_of_an_oncoming_car_is_raised_as_doppler_says)
{
    booth *self = *state;
    self->shown.thing_count = 1;
    self->other.state = (motion_state){.position = {0, 30, 0}, .lamps = LAMP_HORN};
    record_settled(self);
    double still_hz = strongest_hz(self, 360, 440);
    self->other.state.velocity = (xyz){0, -20, 0};
    record_settled(self);
    assert_near(strongest_hz(self, 360, 440), still_hz * SPEED_OF_SOUND_M_S / (SPEED_OF_SOUND_M_S - 20), 2);
}

TEST(a_horn_is_heard_through_a_crowd_of_nearer_cars)
{
    booth *self = *state;
    shown_thing crowd[200];
    for (uint32_t i = 0; i < COUNT_OF(crowd); i++)
        crowd[i] = (shown_thing){.id = i + 2, .state.position = {0, 20 + 0.5 * i, 0}};
    self->shown.things = crowd;
    self->shown.thing_count = COUNT_OF(crowd);
    record(self);
    crowd[40].state.lamps = LAMP_HORN;
    record_settled(self);
    assert_between(strongest_hz(self, 300, 560), 380, 510);
    self->shown.things = NULL;
}

/* Traffic rules ask for 60 to 120 flashes a minute, and each flash has two clicks. */
TEST(the_indicator_clicks_at_a_lawful_rate)
{
    booth *self = *state;
    self->car.thing.state.lamps = LAMP_LEFT;
    int clicks = 0, quiet_samples = TAKE_SAMPLES;
    for (int take = 0; take < 12; take++) {
        record(self);
        for (size_t i = 0; i < TAKE_SAMPLES; i++, quiet_samples++)
            if (fabsf(self->take[i][LEFT]) > 0.02F) {
                clicks += quiet_samples > MICROPHONE_HZ / 10;
                quiet_samples = 0;
            }
    }
    assert_between(clicks / 2.0 * 10, 60, 120);
}

TEST(an_impact_is_heard_once_and_a_harder_one_louder)
{
    booth *self = *state;
    self->cues = (sound_cues){.impact_count = 1, .impact_m_s = 0.5};
    record(self);
    double bump_db = level_db(self, LEFT);
    record_settled(self);
    assert_between(level_db(self, LEFT), -INFINITY, -100);
    self->cues = (sound_cues){.impact_count = 2, .impact_m_s = 10};
    record(self);
    assert_between(level_db(self, LEFT) - bump_db, 6, 20);
}

TEST(everything_at_once_does_not_clip_and_a_pause_is_silent)
{
    booth *self = *state;
    self->car = (scene_car){.speed_m_s = 50, .engine_rpm = 6500, .thing.state.lamps = LAMP_HORN | LAMP_LEFT};
    self->cues = (sound_cues){.throttle = 1, .tyre_slip = 1, .roughness = 0.3};
    self->shown.conditions.rain = 1;
    record(self);
    self->cues.impact_count = 1;
    self->cues.impact_m_s = 30;
    record(self);
    for (size_t i = 0; i < TAKE_SAMPLES; i++)
        assert_between(self->take[i][LEFT], -1, 1);
    self->cues.is_paused = true;
    assert_between(settled_db(self), -INFINITY, -100);
}

TEST(what_is_not_a_number_does_not_spoil_the_sound)
{
    booth *self = *state;
    self->shown.thing_count = 1;
    self->car = (scene_car){.speed_m_s = NAN, .engine_rpm = NAN};
    self->other.state.velocity.x = NAN;
    self->cues = (sound_cues){NAN, NAN, NAN, 1, NAN, false};
    record(self);
    self->car = (scene_car){.engine_rpm = 3000};
    self->cues = (sound_cues){.impact_count = 1};
    assert_between(settled_db(self), -45, -12);
    assert_near(strongest_hz(self, 60, 140), 100, 1.5);
}

/* A click is a sudden bend, so the bends across the seam must be like those within. */
TEST(loops_have_no_seam)
{
    for (voice which = 0; which < VOICE_LOOP_COUNT; which++) {
        waveform wave = voice_synthesise(which);
        double within = 0, across = 0;
        for (size_t i = 0; i < wave.count; i++) {
            double bend =
                fabs(wave.samples[i] - 2.0 * wave.samples[(i + 1) % wave.count] + wave.samples[(i + 2) % wave.count]);
            double *largest = i + 2 < wave.count ? &within : &across;
            *largest = fmax(*largest, bend);
        }
        assert_between(across, 0, within);
        g_free(wave.samples);
    }
}

#define IN_BOOTH(test) cmocka_unit_test_setup_teardown(test, open_booth, close_booth)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_BOOTH(a_four_cylinder_engine_fires_twice_a_turn_and_is_silent_when_stalled),
        IN_BOOTH(tyres_and_wind_grow_with_speed_and_a_skid_squeals),
        IN_BOOTH(a_car_is_heard_from_its_side_and_6_db_quieter_at_twice_the_distance),
        IN_BOOTH(the_horn_of_an_oncoming_car_is_raised_as_doppler_says),
        IN_BOOTH(a_horn_is_heard_through_a_crowd_of_nearer_cars),
        IN_BOOTH(the_indicator_clicks_at_a_lawful_rate),
        IN_BOOTH(an_impact_is_heard_once_and_a_harder_one_louder),
        IN_BOOTH(everything_at_once_does_not_clip_and_a_pause_is_silent),
        IN_BOOTH(what_is_not_a_number_does_not_spoil_the_sound),
        cmocka_unit_test(loops_have_no_seam),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
