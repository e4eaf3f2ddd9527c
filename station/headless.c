#include "station/frames.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/stop.h"
#include "cockpit/camera.h"
#include "station/attendance.h"

#define FRAME_S (1.0 / 60)

bool frames_observe(station *host, drive *journey, frame_stats *stats, error *err)
{
    if (!drive_begin(journey, host->devices, err))
        return false;
    for (double due_s = clock_now_s(); !stop_is_requested(); clock_sleep_until(due_s)) {
        double now_s = clock_now_s();
        if (drive_is_over(journey, now_s) || attendance_needs_change(host, journey))
            break;
        due_s = fmax(due_s + FRAME_S, now_s + FRAME_S / 2);
        station_attend_rig(host, now_s);

        motion_state viewer = {.t = drive_catch_up(journey, now_s), .position = journey->start.at};
        const control_sample *sample = journey->control != NULL ? control_newest(journey->control) : NULL;
        attendance_keep(host, journey, stats, sample, now_s);
        if (sample != NULL)
            viewer = camera_own_car(&sample->car, &journey->world.own, viewer.t).thing.state;
        shown_things things;
        if (!drive_observe(journey, &viewer, now_s, &things, err))
            return false;
        attendance_follow_lesson(host, journey, sample, &viewer, things);
        frame_stats_add(stats, now_s, 0, (draw_counts){0});
    }
    return true;
}
