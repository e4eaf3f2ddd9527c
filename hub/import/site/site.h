/* One sector while it is being built: what has been made so far, and questions about the roads in it. Each worker has
 * a site of its own, and uses it for one sector after another. */
#pragma once

#include "mosaic/mosaic.h"
#include "site/mesher.h"
#include "site/sieve.h"
#include "survey/survey.h"

enum {
    GROUND_SHEET = 0,
    NO_SHEET = -1
};

/* A piece of road, and the sheet that holds it. The ground is one sheet; roads over and under it lie on others. */
typedef struct placed_piece {
    const piece *piece;
    int sheet;
} placed_piece;

typedef ARRAY(placed_piece) placed_pieces;

/* A stretch of a face that is left out for a road. */
typedef struct opening {
    upright face;
    const piece *road;
} opening;

typedef struct site {
    const survey *all;
    const city *town;
    const plot *plot;
    plan_box box;
    bool is_flat;
    placed_pieces pieces;
    sieve piece_sieve, building_sieve; /* of `pieces`, and of the features that are buildings */
    ARRAY(const feature *) features[FEATURE_KIND_COUNT];

    mesher levels[SCENERY_LEVELS];
    scenery_contents contents;

    mosaic sheet;
    point_list outline; /* for any step to use while it runs */
    placed_pieces nearby;
    ARRAY(upright) parts;
    ARRAY(opening) openings;
} site;

/* How far each level of detail may stray from the finest. */
extern const double level_errors_m[SCENERY_LEVELS];

void site_begin(site *self, const survey *all, const plot *land);
void site_free(site *self);

/* Fills `nearby` with the pieces whose boxes meet this one, even far outside the sector. */
void site_gather(site *self, plan_box box);

/* The height of a sheet. The ground is the terrain, shaped to meet the roads on it. */
double site_height(const site *self, int sheet, xy point);

/* Fills `parts` with what is left of a face where no road passes through it, and `openings` with the rest. The roads
 * of `own_sheet` do not count. With `opens_to_verges`, the face also stops where a road or its verge carries on level
 * with its foot. */
void site_clear_parts(site *self, upright face, int own_sheet, bool opens_to_verges);

/* Whether a driver on any of the sector's roads would pass through the face. */
bool site_has_road_across(const site *self, upright face);

/* Paints the site's `outline`, which is that of the piece, on its mosaic. */
void site_paint_piece(site *self, const piece *part, int layer);

/* Makes a face stop cars. */
void site_add_solid(site *self, upright face);

/* A wall with a top and two sides, to the right of `face` and clear of all roads but those of `own_sheet`. */
void site_add_low_wall(site *self, int level, finish look, upright face, double thickness_m, int own_sheet);

/* Whether the point is inside one of the sector's buildings. */
bool site_is_built_on(const site *self, xy point);

/* One sector builds each thing: the one that holds the middle of its box. */
static inline bool site_owns(const site *self, plan_box box)
{
    return plot_holds(self->plot, box_middle(box));
}

/* Rounded as the mesh is, which also compresses better. */
static inline void site_set_place(const site *self, float place[2], xy point)
{
    place[0] = (float)(rint((point.x - self->box.low.x) / MOSAIC_STEP_M) * MOSAIC_STEP_M);
    place[1] = (float)(rint((point.y - self->box.low.y) / MOSAIC_STEP_M) * MOSAIC_STEP_M);
}
