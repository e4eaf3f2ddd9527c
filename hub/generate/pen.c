#include "generate/pen.h"

#include <glib.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#define BEND_LENGTH_M 260.0
#define STRAIGHT_CENTRE_M 450.0
#define CURVE_STEP_M 12.0
#define STRAIGHT_STEP_M 30.0

enum {
    MOST_TAG_BYTES = 512
};

/* The centre keeps its square grid, as old planned towns do. */
static xy bend(const map_pen *self, xy place)
{
    double strength_m = self->bend_m * smoothstep(xy_length(place) / STRAIGHT_CENTRE_M - 0.5);
    xy wave = {sin(place.y / BEND_LENGTH_M + self->bend_phase_rad),
               sin(place.x / BEND_LENGTH_M + 2 * self->bend_phase_rad)};
    return xy_add_scaled(place, wave, strength_m);
}

static void write_tags(FILE *stream, const char *tags)
{
    while (*tags != '\0') {
        size_t length = strcspn(tags, "|"), key_length = strcspn(tags, "=");
        if (length > 0)
            fprintf(stream, "<tag k=\"%.*s\" v=\"%.*s\"/>", (int)key_length, tags, (int)(length - key_length - 1),
                    tags + key_length + 1);
        tags += length + (tags[length] == '|');
    }
}

int64_t pen_node(map_pen *self, xy place, const char *tags)
{
    self->node_count++;
    if (!self->is_writing_ways) {
        lat_lon globe = projection_to_globe(&self->origin, bend(self, place));
        fprintf(self->stream, "<node id=\"%" PRId64 "\" version=\"1\" lat=\"%.7f\" lon=\"%.7f\">", self->node_count,
                globe.latitude_deg, globe.longitude_deg);
        write_tags(self->stream, tags);
        fputs("</node>\n", self->stream);
    }
    return self->node_count;
}

void pen_join(map_pen *self, int64_t node)
{
    ARRAY_PUSH(&self->way, node);
}

int64_t pen_pass(map_pen *self, xy place, const char *tags)
{
    pen_join(self, pen_node(self, place, tags));
    return self->node_count;
}

void pen_curve(map_pen *self, xy from, xy first_pull, xy second_pull, xy to)
{
    int steps = (int)ceil(
        (xy_distance(from, first_pull) + xy_distance(first_pull, second_pull) + xy_distance(second_pull, to)) /
        CURVE_STEP_M);
    for (int step = 1; step < steps; step++) {
        double share = (double)step / steps;
        xy middle = xy_mix(first_pull, second_pull, share);
        xy early = xy_mix(xy_mix(from, first_pull, share), middle, share);
        xy late = xy_mix(middle, xy_mix(second_pull, to, share), share);
        pen_pass(self, xy_mix(early, late, share), "");
    }
}

void pen_straight(map_pen *self, xy from, xy to)
{
    int steps = (int)ceil(xy_distance(from, to) / STRAIGHT_STEP_M);
    for (int step = 1; step < steps; step++)
        pen_pass(self, xy_mix(from, to, (double)step / steps), "");
}

void pen_way(map_pen *self, const char *tags, ...)
{
    self->way_count++;
    if (self->is_writing_ways) {
        char text[MOST_TAG_BYTES];
        va_list arguments;
        va_start(arguments, tags);
        g_vsnprintf(text, sizeof text, tags, arguments);
        va_end(arguments);

        fprintf(self->stream, "<way id=\"%" PRId64 "\" version=\"1\">", self->way_count);
        for (size_t index = 0; index < self->way.count; index++)
            fprintf(self->stream, "<nd ref=\"%" PRId64 "\"/>", self->way.items[index]);
        write_tags(self->stream, text);
        fputs("</way>\n", self->stream);
    }
    self->way.count = 0;
}

void pen_ring(map_pen *self, const xy *corners, size_t count)
{
    int64_t first = self->node_count + 1;
    for (size_t corner = 0; corner < count; corner++) {
        pen_pass(self, corners[corner], "");
        pen_straight(self, corners[corner], corners[(corner + 1) % count]);
    }
    pen_join(self, first);
}

void pen_outline(map_pen *self, plan_box box)
{
    const xy corners[] = {box_corner(box, 0), box_corner(box, 1), box_corner(box, 2), box_corner(box, 3)};
    pen_ring(self, corners, COUNT_OF(corners));
}
