#include "wizard/finder.h"

#include "base/geometry.h"

#include <string.h>

#define LEAST_TRAVEL 0.08 /* of the axis's range: a load cell under a weak leg gives little */
#define RETURNED 0.25     /* of the travel, as are the next four */
#define CALM 0.05
#define DEAD_ZONE_MARGIN 0.02
#define MOST_DEAD_ZONE 0.3
#define CALM_S 0.3

void finder_start(finder *self, const binding *ignored)
{
    memset(self, 0, sizeof *self);
    self->ignored = *ignored;
}

static double distance(int from, int to)
{
    return fabs((double)to - from);
}

static axis_track track_from(int start, double now_s)
{
    return (axis_track){true, start, start, start, start, now_s};
}

void finder_keep_rests(finder *self, const finder *before, double now_s)
{
    for (size_t device = 0; device < WIRING_MOST_DEVICES; device++)
        for (unsigned axis = 0; axis < ABS_CNT; axis++) {
            const axis_track *track = &before->axes[device][axis];
            bool is_back = distance(track->start, track->calm_low) <= RETURNED * distance(track->start, track->peak);
            if (track->has_start)
                self->axes[device][axis] = track_from(is_back ? track->calm_low : track->start, now_s);
        }
}

static void watch_axis(axis_track *track, int value, double now_s)
{
    if (!track->has_start)
        *track = track_from(value, now_s);
    if (distance(track->start, value) > distance(track->start, track->peak))
        track->peak = value;
    track->calm_low = value < track->calm_low ? value : track->calm_low;
    track->calm_high = value > track->calm_high ? value : track->calm_high;
    if (distance(track->calm_low, track->calm_high) > CALM * distance(track->start, track->peak)) {
        track->calm_low = track->calm_high = value;
        track->calm_since_s = now_s;
    }
}

static void watch_buttons(finder *self, size_t device, const device_state *state)
{
    if (memcmp(self->was_down[device], state->is_down, sizeof state->is_down) == 0)
        return;
    for (unsigned key = 0; key < KEY_CNT && self->knows_device[device]; key++)
        if (state->is_down[key] && !self->was_down[device][key])
            self->button = binding_of_button(device, key);
    memcpy(self->was_down[device], state->is_down, sizeof state->is_down);
}

static bool is_ignored(const finder *self, size_t device, unsigned axis)
{
    return self->ignored.is_bound && self->ignored.device == device && self->ignored.code.number == axis;
}

void finder_watch(finder *self, const seen_devices *seen, double now_s)
{
    for (size_t device = 0; device < seen->count; device++) {
        const device_state *state = seen->states[device];
        if (state == NULL) {
            memset(self->axes[device], 0, sizeof self->axes[device]);
        } else {
            for (unsigned axis = 0; axis < ABS_CNT; axis++)
                if (state->axes[axis].is_heard && !is_ignored(self, device, axis))
                    watch_axis(&self->axes[device][axis], state->axes[axis].value, now_s);
            watch_buttons(self, device, state);
        }
        self->knows_device[device] = state != NULL;
    }
}

binding finder_leader(const finder *self, const seen_devices *seen)
{
    binding leader = {0};
    double longest = LEAST_TRAVEL;
    for (size_t device = 0; device < seen->count; device++)
        for (unsigned axis = 0; axis < ABS_CNT && seen->states[device] != NULL; axis++) {
            const axis_track *track = &self->axes[device][axis];
            const axis_state *state = &seen->states[device]->axes[axis];
            if (track->peak == track->start)
                continue;
            double travel = distance(track->start, track->peak) / fmax(1, distance(state->minimum, state->maximum));
            if (travel > longest) {
                longest = travel;
                leader = binding_of_pedal(device, axis, track->start, track->peak);
            }
        }
    return leader;
}

/* A pedal does not always come back to the same reading, so the dead zone covers all that it has shown at rest. */
static binding settle(binding pedal, const axis_track *track, double now_s)
{
    double travel = distance(track->start, track->peak);
    double low = fmin(track->calm_low, track->start);
    double high = fmax(track->calm_high, track->start);
    pedal.is_bound = high - low <= RETURNED * travel && now_s - track->calm_since_s >= CALM_S;
    pedal.rest = (int)(track->peak > track->start ? low : high);
    pedal.dead_zone = clamp((high - low) / travel + DEAD_ZONE_MARGIN, PEDAL_DEAD_ZONE, MOST_DEAD_ZONE);
    return pedal;
}

binding finder_result(const finder *self, const seen_devices *seen, bool prefers_axis, double now_s)
{
    binding leader = finder_leader(self, seen);
    binding button = self->button;
    if (button.is_bound && !prefers_axis)
        return button;
    if (leader.is_bound)
        return settle(leader, &self->axes[leader.device][leader.code.number], now_s);
    button.is_bound = button.is_bound && !self->was_down[button.device][button.code.number];
    return button;
}
