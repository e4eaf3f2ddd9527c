#include "reckon/tally.h"

#include "sync/ghost.h"

static double mean_moving_speed_m_s(const recorded_drive *drive)
{
    double sum_m_s = 0;
    size_t count = 0;
    for (size_t i = 0; i < drive->count; i++) {
        double speed_m_s = xy_length(xy_of(drive->samples[i].velocity));
        if (speed_m_s >= RECKONER_STANDING_M_S) {
            sum_m_s += speed_m_s;
            count++;
        }
    }
    return count > 0 ? sum_m_s / (double)count : 0;
}

tally tally_drive(const recorded_drive *drive, reckoning_scheme scheme, double threshold_m)
{
    reckoner owner =
        reckoner_start(&(reckoner_options){.id = 1, .scheme = scheme, .fixed_speed_m_s = mean_moving_speed_m_s(drive)});
    entity_record received = {0};
    tally sum = {0};
    for (size_t i = 0; i < drive->count; i++) {
        const motion_state *truth = &drive->samples[i];
        if (reckoner_step_within(&owner, truth, threshold_m)) {
            uint8_t bytes[ENTITY_RECORD_MOST_BYTES];
            sum.bytes += entity_record_decode(bytes, entity_record_encode(&owner.sent, bytes), truth->t, &received);
            sum.updates++;
        }
        xy ghost = xy_of(ghost_at(&received, truth->t).position);
        sum.max_error_m = fmax(sum.max_error_m, xy_distance(ghost, xy_of(truth->position)));
    }
    sum.updates_per_s = (double)sum.updates / recorded_drive_duration_s(drive);
    return sum;
}
