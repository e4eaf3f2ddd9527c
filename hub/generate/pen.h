/* Writes a map's nodes and ways as OpenStreetMap XML.
 *
 * A town is drawn on a square plan, and the pen bends the whole plan gently, so that streets curve while things
 * that were side by side stay so. Nodes must come before ways, so a town is drawn twice, once for each, and takes
 * no memory in proportion to its size.
 *
 * Tags are written "key=value|key=value", and need no escaping. */
#pragma once

#include "base/array.h"
#include "city/box.h"
#include "city/projection.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct map_pen {
    FILE *stream;
    projection origin;
    double bend_m, bend_phase_rad;
    bool is_writing_ways;
    int64_t node_count, way_count;
    ARRAY(int64_t) way; /* the nodes of the way in hand */
} map_pen;

int64_t pen_node(map_pen *self, xy place, const char *tags);

/* Each adds to the way in hand. */
void pen_join(map_pen *self, int64_t node);
int64_t pen_pass(map_pen *self, xy place, const char *tags);

/* Passes through points along a cubic Bezier curve, but not through its ends. */
void pen_curve(map_pen *self, xy from, xy first_pull, xy second_pull, xy to);

/* Passes through points along a straight of the plan, so that it bends with it, but not through its ends. */
void pen_straight(map_pen *self, xy from, xy to);

/* Ends the way in hand. */
void pen_way(map_pen *self, const char *tags, ...) __attribute__((format(printf, 2, 3)));

/* Each adds a closed outline to the way in hand. */
void pen_ring(map_pen *self, const xy *corners, size_t count);
void pen_outline(map_pen *self, plan_box box);
