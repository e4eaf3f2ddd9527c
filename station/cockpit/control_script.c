#include "cockpit/control_script.h"

#include "base/geometry.h"

controls control_script_at(const control_script *self, double since_start_s)
{
    size_t next = BISECT(cue, self->count, self->items[cue].since_start_s <= since_start_s);
    const control_cue *from = &self->items[next > 0 ? next - 1 : 0];
    const control_cue *to = next < self->count ? &self->items[next] : from;
    double span_s = to->since_start_s - from->since_start_s;
    double share = span_s > 0 ? clamp((since_start_s - from->since_start_s) / span_s, 0, 1) : 0;
    return (controls){.steer_deg = mix(from->steer_deg, to->steer_deg, share),
                      .throttle = mix(from->throttle, to->throttle, share),
                      .brake = mix(from->brake, to->brake, share)};
}
