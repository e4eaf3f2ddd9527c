#include "generate/town.h"

#include "generate/parts.h"

#include <glib.h>

#define DEFAULT_SIZE_KM 1.6
#define KM_PER_LINE (2 * BLOCK_M / 1000) /* each line outwards adds a block on both sides */
#define BEND_M 30.0
#define PAD_HALF_M 1060.0
#define PAD_ROAD_RADIUS_M 1030.0

/* Both lie at sea, off coasts that drive on that side, so that no town stands on a real one. */
#define RIGHT_HAND_PLACE ((lat_lon){54.25, 11.35})
#define LEFT_HAND_PLACE ((lat_lon){50.50, -3.10})

enum {
    PAD_ROAD_POINTS = 180
};

static const char *side_of(const town_options *options)
{
    return options->drives_on_left ? "left" : "right";
}

static void draw_pad(map_pen *pen, const town_options *options)
{
    pen_node(pen, (xy){0, 0}, "causeway:start=0");
    pen_outline(pen, (plan_box){{-PAD_HALF_M, -PAD_HALF_M}, {PAD_HALF_M, PAD_HALF_M}});
    pen_way(pen, "amenity=parking|surface=asphalt|markings=no|name=Proving Ground");

    xy rim[PAD_ROAD_POINTS];
    for (int point = 0; point < PAD_ROAD_POINTS; point++)
        rim[point] = xy_scale(xy_from_heading(2 * M_PI * point / PAD_ROAD_POINTS), PAD_ROAD_RADIUS_M);
    pen_ring(pen, rim, COUNT_OF(rim));
    pen_way(pen, "highway=unclassified|lanes=2|sidewalk=no|lit=no|maxspeed=100|name=Ring|driving_side=%s",
            side_of(options));
}

static void draw_town(map_pen *pen, const town_options *options)
{
    double size_km = options->size_km > 0 ? options->size_km : DEFAULT_SIZE_KM;
    town_plan plan = {.pen = pen,
                      .random = {options->seed},
                      .seed = options->seed,
                      .reach = (int)lround(size_km / KM_PER_LINE),
                      .drives_on_left = options->drives_on_left};
    size_t lines = 2 * (size_t)plan.reach + 1;
    plan.crossings = g_new0(plan_crossing, lines * lines);
    pen->bend_m = BEND_M;
    pen->bend_phase_rad = random_between(&plan.random, 0, 2 * M_PI);

    lay_streets(&plan);
    fill_blocks(&plan);
    lay_highways(&plan);
    shape_landscape(&plan);

    /* On the main street, with the centre's lights ahead. */
    xy start = {plan_point(&plan, (grid_place){-1, 0}).x / 2, options->drives_on_left ? 5 : -5};
    pen_node(pen, start, "causeway:start=0");
    g_free(plan.crossings);
}

void generate_town(const town_options *options, FILE *stream)
{
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<osm version=\"0.6\" generator=\"Causeway\" upload=\"never\">\n",
          stream);
    for (int pass = 0; pass < 2; pass++) {
        map_pen pen = {.stream = stream,
                       .origin = projection_at(options->drives_on_left ? LEFT_HAND_PLACE : RIGHT_HAND_PLACE),
                       .is_writing_ways = pass == 1};
        (options->is_pad ? draw_pad : draw_town)(&pen, options);
        ARRAY_FREE(&pen.way);
    }
    fputs("</osm>\n", stream);
}
