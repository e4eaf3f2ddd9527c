#include "logs/rows.h"

#include "base/table.h"
#include "city/city.h"

#include <inttypes.h>

void telemetry_write_row(FILE *file, const drive_sample *sample)
{
    const motion_state *motion = &sample->motion;
    fprintf(file, "%.6f,%.6f,%u,%.6f,", motion->t, sample->world_t, sample->attempt, sample->monotonic_s);
    fprintf(file, "%.4f,%.4f,%.4f,%.5f,", motion->position.x, motion->position.y, motion->position.z,
            angle_wrap(motion->heading_rad));
    fprintf(file, "%.4f,%.4f,%.4f,", xy_length(xy_of(motion->velocity)), motion->velocity.x, motion->velocity.y);
    fprintf(file, "%.4f,%.4f,%.5f,", motion->acceleration.x, motion->acceleration.y, motion->yaw_rate_rad_s);
    fprintf(file, "%.3f,%.5f,", sample->steer_deg, sample->road_wheel_rad);
    fprintf(file, "%.4f,%.4f,%.4f,%d,%.4f,", sample->throttle, sample->brake, sample->clutch, sample->gear,
            sample->force);
    if (sample->lane != CITY_NONE)
        fprintf(file, "%.3f", sample->lane_offset_m);
    fputc('\n', file);
}

void observed_write_row(FILE *file, const shown_thing *thing, double t, double monotonic_s)
{
    const motion_state *shown = &thing->state;
    fprintf(file, "%.6f,%.6f,%" PRIu32 ",", t, monotonic_s, thing->id);
    table_write_text(file, thing->name);
    fprintf(file, ",%s,%.6f,%.4f,%.4f,%.4f,%.5f\n", shown_thing_kind(thing), shown->t, shown->position.x,
            shown->position.y, shown->position.z, angle_wrap(shown->heading_rad));
}
