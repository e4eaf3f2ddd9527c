#include "scenery/build.h"

#include "base/parallel.h"
#include "base/stop.h"
#include "base/translate.h"
#include "buildings/buildings.h"
#include "city/scenery_store.h"
#include "furniture/furniture.h"
#include "markings/markings.h"
#include "surfaces/cover.h"
#include "surfaces/sheets.h"
#include "surfaces/surfaces.h"

#define FIXTURE_REACH_M 6.0F /* of a crown or a lamp's arm, and the height of a sign */

typedef struct worker {
    site site;
    repairs report;
} worker;

typedef struct works {
    survey all;
    city_writer *writer;
    progress *shown;
    worker *workers;
    scenery_index index;
} works;

static void include_in_bounds(scenery_sector *sector, const float position[3], float margin_m)
{
    for (int axis = 0; axis < 3; axis++) {
        sector->low[axis] = MIN(sector->low[axis], position[axis] - (axis < 2 ? margin_m : 0));
        sector->high[axis] = MAX(sector->high[axis], position[axis] + margin_m);
    }
}

static void put_sector(works *self, site *built, uint32_t number)
{
    scenery_sector sector = {
        .column = built->plot->column,
        .row = built->plot->row,
        .low = {0, 0, INFINITY},
        .high = {(float)SECTOR_SIZE_M, (float)SECTOR_SIZE_M, -INFINITY},
    };
    for (int level = 0; level < SCENERY_LEVELS; level++) {
        const scenery_mesh *mesh = mesher_end(&built->levels[level]);
        for (size_t i = 0; i < mesh->vertices.count; i++)
            include_in_bounds(&sector, mesh->vertices.items[i].position, 0);
        sector.levels[level] = (scenery_level){(float)level_errors_m[level], (uint32_t)mesh->vertices.count,
                                               (uint32_t)(mesh->indices.count / 3)};
        scenery_put_mesh(self->writer, number, level, mesh);
    }
    for (size_t i = 0; i < built->contents.fixtures.count; i++) {
        const scenery_fixture *fixture = &built->contents.fixtures.items[i];
        include_in_bounds(&sector, fixture->position, FIXTURE_REACH_M);
        sector.high[2] = MAX(sector.high[2], fixture->position[2] + fixture->height_m);
    }
    scenery_put_contents(self->writer, number, &built->contents);
    self->index.sectors.items[number] = sector;
}

static void build_sector(void *context, size_t number, size_t worker_number)
{
    works *self = context;
    if (stop_is_requested())
        return;
    if (worker_number == 0)
        progress_show(self->shown, TR_LATER("Building streets and houses"),
                      (double)number / (double)self->all.plots.count);
    worker *own = &self->workers[worker_number];
    site_begin(&own->site, &self->all, &self->all.plots.items[number]);
    int sheet_count = sheets_assign(&own->site);
    place_signs(&own->site);
    place_lamps(&own->site);
    build_buildings(&own->site, &own->report);
    build_surfaces(&own->site, sheet_count, place_greenery);
    build_markings(&own->site);
    put_sector(self, &own->site, (uint32_t)number);
}

scenery_summary scenery_build(const city *town, const osm_map *map, const terrain *land, city_writer *writer,
                              repairs *report, progress *shown)
{
    works self = {.writer = writer, .shown = shown, .workers = g_new0(worker, parallel_worker_count())};
    survey_make(&self.all, town, map, land);
    scenery_summary summary = {self.all.building_count, self.all.plots.count};

    tint plain = cover_finish(COVER_GRASS).tint;
    self.index =
        (scenery_index){.plain_z_m = (float)self.all.plain_z_m, .plain_tint = {plain.red, plain.green, plain.blue}};
    ARRAY_RESERVE(&self.index.sectors, summary.sectors);
    self.index.sectors.count = summary.sectors;
    parallel_for(summary.sectors, build_sector, &self);
    scenery_put_index(writer, &self.index);

    for (size_t i = 0; i < parallel_worker_count(); i++) {
        site_free(&self.workers[i].site);
        repairs_merge(report, &self.workers[i].report);
    }
    g_free(self.workers);
    scenery_index_free(&self.index);
    survey_free(&self.all);
    return summary;
}
