#include "logs/rows.h"

#include "base/array.h"
#include "base/table.h"
#include "city/lookup.h"

#include <inttypes.h>

static void write_lane_offset(FILE *file, const motion_state *motion, const city *town)
{
    /* A wide search is slow, and is needed only far from any road. */
    static const double reaches_m[] = {20, 200, 2000};
    for (size_t index = 0; index < COUNT_OF(reaches_m); index++) {
        lane_match match = city_nearest_lane(town, &(lane_query){.at = motion->position, .forward = xy_from_heading(motion->heading_rad), .reach_m = reaches_m[index]});
        if (match.lane != CITY_NONE) {
            fprintf(file, "%.3f", match.foot.offset_m);
            return;
        }
    }
}

void telemetry_write_row(FILE *file, const cockpit_sample *sample, double force, const city *town)
{
    const motion_state *motion = &sample->motion;
    const controls *applied = &sample->applied;
    fprintf(file, "%.6f,%.6f,%u,%.6f,", motion->t, sample->world_t, sample->attempt, sample->monotonic_s);
    fprintf(file, "%.4f,%.4f,%.4f,%.5f,", motion->position.x, motion->position.y, motion->position.z, angle_wrap(motion->heading_rad));
    fprintf(file, "%.4f,%.4f,%.4f,", xy_length(xy_of(motion->velocity)), motion->velocity.x, motion->velocity.y);
    fprintf(file, "%.4f,%.4f,%.5f,", motion->acceleration.x, motion->acceleration.y, motion->yaw_rate_rad_s);
    fprintf(file, "%.3f,%.5f,", applied->steer_deg, sample->readings.road_wheel_rad);
    fprintf(file, "%.4f,%.4f,%.4f,%d,%.4f,", applied->throttle, applied->brake, applied->clutch, sample->readings.gear, force);
    write_lane_offset(file, motion, town);
    fputc('\n', file);
}

static const char *kind_of(const shown_thing *thing)
{
    if (thing->is_driver)
        return "driver";
    if (thing->model <= BODY_BUS)
        return "vehicle";
    if (thing->model == BODY_CYCLIST)
        return "cyclist";
    return thing->model == BODY_PEDESTRIAN ? "pedestrian" : "prop";
}

void observed_write_row(FILE *file, const shown_thing *thing, double t, double monotonic_s)
{
    const motion_state *shown = &thing->state;
    fprintf(file, "%.6f,%.6f,%" PRIu32 ",", t, monotonic_s, thing->id);
    table_write_text(file, thing->name);
    fprintf(file, ",%s,%.6f,%.4f,%.4f,%.4f,%.5f\n", kind_of(thing), shown->t, shown->position.x, shown->position.y, shown->position.z, angle_wrap(shown->heading_rad));
}
