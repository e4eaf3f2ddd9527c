#include "telemetry/formats.h"

#include "motion/body.h"
#include "protocol/message.h"
#include "sync/time_mode.h"

#define FURTHEST_M 262144.0
#define HIGHEST_M 8192.0
#define FASTEST_M_S 128.0
#define LATEST_KEPT_S 1e9

#define REAL(member, steps, least, most)                                                                               \
    {                                                                                                                  \
        offsetof(ROW, member), COLUMN_REAL, steps, least, most                                                         \
    }
#define SIGNED(member, steps, most) REAL(member, steps, -(most), most)
#define TIME(member) REAL(member, TIME_STEPS_PER_S, 0, LATEST_KEPT_S)
#define WHOLE(member, most)                                                                                            \
    {                                                                                                                  \
        offsetof(ROW, member), COLUMN_U32, 1, 0, most                                                                  \
    }
#define SMALL(member, most)                                                                                            \
    {                                                                                                                  \
        offsetof(ROW, member), COLUMN_U8, 1, 0, most                                                                   \
    }

#define ROW drive_sample
static const column sample_columns[] = {
    WHOLE(number, UINT32_MAX),
    WHOLE(attempt, UINT16_MAX),
    TIME(motion.t),
    SIGNED(world_t, TIME_STEPS_PER_S, LATEST_KEPT_S),
    TIME(monotonic_s),
    SIGNED(motion.position.x, 1e3, FURTHEST_M),
    SIGNED(motion.position.y, 1e3, FURTHEST_M),
    SIGNED(motion.position.z, 1e3, HIGHEST_M),
    SIGNED(motion.velocity.x, 1e3, FASTEST_M_S),
    SIGNED(motion.velocity.y, 1e3, FASTEST_M_S),
    SIGNED(motion.velocity.z, 1e2, FASTEST_M_S),
    SIGNED(motion.acceleration.x, 1e2, 1e4),
    SIGNED(motion.acceleration.y, 1e2, 1e4),
    SIGNED(motion.heading_rad, 1e4, 4),
    SIGNED(motion.yaw_rate_rad_s, 1e4, 100),
    SIGNED(motion.pitch_rad, 1e3, 4),
    SIGNED(motion.roll_rad, 1e3, 4),
    SMALL(motion.lamps, UINT8_MAX),
    SIGNED(steer_deg, 1e2, 3600),
    REAL(throttle, 1e3, 0, 1),
    REAL(brake, 1e3, 0, 1),
    REAL(clutch, 1e3, 0, 1),
    REAL(handbrake, 1e3, 0, 1),
    WHOLE(buttons, UINT32_MAX),
    {offsetof(ROW, gear), COLUMN_I32, 1, GEAR_REVERSE, 32},
    SIGNED(road_wheel_rad, 1e4, 2),
    REAL(engine_rpm, 0.1, 0, 1e5),
    SIGNED(force, 1e3, 1),
    WHOLE(lane, UINT32_MAX),
    SIGNED(lane_along_m, 1e2, FURTHEST_M),
    SIGNED(lane_offset_m, 1e3, FURTHEST_M),
    WHOLE(kerb_hits, UINT32_MAX),
    WHOLE(stalls, UINT32_MAX),
    WHOLE(collisions, UINT32_MAX),
    SMALL(wheels_off_road, 4),
    SMALL(is_engine_running, 1),
    SMALL(is_automatic, 1),
    SMALL(is_hands_off, 1),
    SMALL(is_paused, 1),
    SMALL(time_mode, TIME_MODE_COUNT - 1),
    REAL(hub_delay_s, 1e3, 0, LONGEST_DELAY_S),
    REAL(unheard_s, 1e2, 0, LATEST_KEPT_S),
    WHOLE(stage, UINT32_MAX),
};
#undef ROW

#define ROW track_point
static const column track_columns[] = {
    WHOLE(record.id, UINT32_MAX),
    SMALL(model, BODY_COUNT - 1),
    WHOLE(record.colour, 0xFFFFFF),
    SMALL(is_driver, 1),
    SMALL(is_gone, 1),
    WHOLE(record.path, PATH_PARABOLA),
    WHOLE(record.onset, ONSET_PLACED),
    REAL(record.state.t, 1e3, 0, LATEST_KEPT_S),
    SIGNED(age_s, 1e3, LONGEST_DELAY_S),
    REAL(delay_s, 1e3, 0, LONGEST_DELAY_S),
    SIGNED(record.state.position.x, 256, FURTHEST_M),
    SIGNED(record.state.position.y, 256, FURTHEST_M),
    SIGNED(record.state.position.z, 128, HIGHEST_M),
    SIGNED(record.state.velocity.x, 256, FASTEST_M_S),
    SIGNED(record.state.velocity.y, 256, FASTEST_M_S),
    SIGNED(record.state.velocity.z, 128, FASTEST_M_S),
    SIGNED(record.state.acceleration.x, 128, 64),
    SIGNED(record.state.acceleration.y, 128, 64),
    SIGNED(record.state.heading_rad, 4096 / M_PI, M_PI),
    SIGNED(record.state.yaw_rate_rad_s, 512, 16),
    SIGNED(record.state.pitch_rad, 1024 / M_PI, M_PI),
    SIGNED(record.state.roll_rad, 1024 / M_PI, M_PI),
    SMALL(record.state.lamps, UINT8_MAX),
};

const row_format sample_format = {sample_columns, COUNT_OF(sample_columns), sizeof(drive_sample),
                                  MOST_SAMPLES_IN_BLOCK};
const row_format track_format = {track_columns, COUNT_OF(track_columns), sizeof(track_point), MOST_POINTS_IN_BLOCK};
