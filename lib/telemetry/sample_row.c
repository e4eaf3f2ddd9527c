#include "telemetry/sample_row.h"

#include "base/digits.h"
#include "city/city.h"
#include "sync/time_mode.h"

static void add_real(GString *row, double value, int decimals)
{
    append_real(row, ',', value, decimals);
}

static void add_whole(GString *row, int64_t value)
{
    append_decimal(row, ',', value, 0);
}

static void add_motion(GString *row, const drive_sample *sample)
{
    const motion_state *motion = &sample->motion;
    add_real(row, motion->t, 6);
    add_real(row, sample->world_t, 6);
    add_whole(row, sample->attempt);
    add_real(row, sample->monotonic_s, 6);
    add_real(row, motion->position.x, 3);
    add_real(row, motion->position.y, 3);
    add_real(row, motion->position.z, 3);
    add_real(row, motion->heading_rad, 4);
    add_real(row, sample_speed_m_s(sample), 3);
    add_real(row, motion->velocity.x, 3);
    add_real(row, motion->velocity.y, 3);
    add_real(row, motion->acceleration.x, 2);
    add_real(row, motion->acceleration.y, 2);
    add_real(row, motion->yaw_rate_rad_s, 4);
}

static void add_driving(GString *row, const drive_sample *sample)
{
    add_real(row, sample->steer_deg, 2);
    add_real(row, sample->road_wheel_rad, 4);
    add_real(row, sample->throttle, 3);
    add_real(row, sample->brake, 3);
    add_real(row, sample->clutch, 3);
    add_whole(row, sample->gear);
    add_real(row, sample->force, 3);
    if (sample->lane != CITY_NONE) {
        add_real(row, sample->lane_offset_m, 3);
        add_whole(row, sample->lane);
    } else {
        g_string_append(row, ",,");
    }
    add_real(row, sample->handbrake, 3);
    add_real(row, sample->engine_rpm, 0);
}

static void add_states(GString *row, const drive_sample *sample)
{
    unsigned lamps = sample->motion.lamps;
    add_whole(row, ((lamps & LAMP_LEFT) != 0) - ((lamps & LAMP_RIGHT) != 0));
    add_whole(row, (lamps & LAMP_HEAD) != 0);
    add_whole(row, (lamps & LAMP_HORN) != 0);
    add_whole(row, sample_holds(sample, BUTTON_LOOK_LEFT) - sample_holds(sample, BUTTON_LOOK_RIGHT));
    add_whole(row, sample_holds(sample, BUTTON_RESPOND));
    add_whole(row, sample->kerb_hits);
    add_whole(row, sample->stalls);
    add_whole(row, sample->collisions);
    add_whole(row, sample->wheels_off_road);
    add_whole(row, sample->is_hands_off);
    add_whole(row, sample->is_paused);
    add_real(row, sample->hub_delay_s, 3);
    add_real(row, sample->unheard_s, 2);
    g_string_append_c(row, ',');
    g_string_append(row, time_mode_names[sample->time_mode]);
    add_whole(row, sample->number);
}

void sample_row_append(GString *row, const drive_sample *sample)
{
    add_motion(row, sample);
    add_driving(row, sample);
    add_states(row, sample);
    g_string_append_c(row, '\n');
}
