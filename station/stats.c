#include "station/stats.h"

#include "base/output.h"

#include <jansson.h>

enum {
    JSON_DIGITS = 6
};

void frame_stats_add(frame_stats *self, double shown_s, double input_s, draw_counts drawn)
{
    if (self->frames++ > 0) {
        double frame_ms = (shown_s - self->shown_s) * 1000;
        histogram_add(&self->frame_ms, frame_ms);
        self->slowest_ms = fmax(self->slowest_ms, frame_ms);
    }
    if (input_s > self->input_s)
        histogram_add(&self->input_to_frame_ms, (shown_s - input_s) * 1000);
    self->shown_s = shown_s;
    self->input_s = input_s;
    self->triangles += (double)drawn.triangles;
    self->draw_calls += (double)drawn.draw_calls;
    self->figures.triangles = drawn.triangles;
    self->figures.draw_calls = drawn.draw_calls;
}

static double median_of(const histogram *values)
{
    return values->count > 0 ? histogram_percentile(values, 50) : NAN;
}

const live_figures *frame_stats_live(frame_stats *self, drive *journey, rig *devices)
{
    live_figures *figures = &self->figures;
    figures->is_connected = journey->world.link_state == LINK_CONNECTED;
    double elapsed_s = self->shown_s - self->second_began_s;
    if (elapsed_s < 1)
        return figures;

    link_stats link;
    link_read_stats(journey->link, &link);
    histogram input_to_force_ms = rig_input_to_force_ms(devices);
    double per_s = self->second_began_s > 0 ? 1 / elapsed_s : NAN;
    figures->frame_ms = 1000 / ((double)(self->frames - self->second_first_frame) * per_s);
    figures->slowest_frame_ms = self->slowest_ms;
    figures->input_to_force_ms = median_of(&input_to_force_ms);
    figures->input_to_frame_ms = median_of(&self->input_to_frame_ms);
    figures->rtt_ms = journey->world.hub_delay_s * 2000;
    figures->updates_per_s = (double)(link.updates_sent - self->second_first_update) * per_s;
    figures->received_kb_per_s = (double)(link.bytes_received - self->second_first_byte) / 1000 * per_s;

    self->second_began_s = self->shown_s;
    self->second_first_frame = self->frames;
    self->second_first_update = link.updates_sent;
    self->second_first_byte = link.bytes_received;
    self->slowest_ms = 0;
    return figures;
}

static json_t *spread_of(const histogram *values)
{
    return json_pack("{sfsfsfsI}", "p50", histogram_percentile(values, 50), "p99", histogram_percentile(values, 99),
                     "max", values->max, "count", (json_int_t)values->count);
}

static json_t *gather(const frame_stats *frames, drive *journey, rig *devices)
{
    static const control_timing no_car = {0};
    bool has_car = journey->control != NULL;
    const control_timing *ticks = has_car ? control_timing_of(journey->control) : &no_car;
    histogram input_to_force_ms = rig_input_to_force_ms(devices);
    link_stats link;
    link_read_stats(journey->link, &link);

    json_t *stats = json_object();
    json_object_set_new(stats, "frames", json_integer((json_int_t)frames->frames));
    json_object_set_new(stats, "frame_ms", spread_of(&frames->frame_ms));
    json_object_set_new(stats, "tick_us", spread_of(&ticks->tick_us));
    json_object_set_new(stats, "tick_late_us", spread_of(&ticks->late_us));
    json_object_set_new(stats, "input_to_force_ms", spread_of(&input_to_force_ms));
    json_object_set_new(stats, "input_to_frame_ms", spread_of(&frames->input_to_frame_ms));
    json_object_set_new(stats, "rtt_ms", spread_of(&link.rtt_ms));
    json_object_set_new(stats, "triangles", json_real(frames->triangles / fmax(1, (double)frames->frames)));
    json_object_set_new(stats, "draw_calls", json_real(frames->draw_calls / fmax(1, (double)frames->frames)));
    json_object_set_new(stats, "updates_sent", json_integer((json_int_t)link.updates_sent));
    json_object_set_new(stats, "bytes_sent", json_integer((json_int_t)link.bytes_sent));
    json_object_set_new(stats, "bytes_received", json_integer((json_int_t)link.bytes_received));
    json_object_set_new(stats, "collisions",
                        json_integer(has_car ? control_newest(journey->control)->car.collisions : 0));
    json_object_set_new(stats, "reconnects", json_integer((json_int_t)link.reconnects));
    return stats;
}

bool stats_write(const char *path, const frame_stats *frames, drive *journey, rig *devices, error *err)
{
    output file;
    if (!output_begin(&file, path, 0666, err))
        return false;
    json_t *stats = gather(frames, journey, devices);
    json_dumpf(stats, file.stream, JSON_INDENT(2) | JSON_REAL_PRECISION(JSON_DIGITS));
    fputc('\n', file.stream);
    json_decref(stats);
    return output_finish(&file, err);
}
