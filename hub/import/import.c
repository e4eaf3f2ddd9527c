#include "import/import.h"

#include "base/log.h"
#include "base/output.h"
#include "base/parallel.h"
#include "base/stop.h"
#include "base/translate.h"
#include "city/store.h"
#include "lanes/network.h"
#include "scenery/build.h"

#include <string.h>

/* The options that a city remembers, so that its map can be compiled again to the same end. */
typedef struct stored_options {
    osm_box box;
    uint32_t has_box, has_side, side, reserved;
} stored_options;

typedef struct importer {
    import_options options;
    import_summary *summary;
    progress shown;
    stored_options remembered;
    driving_side remembered_side;
    city_part old_map, old_terrain;
    osm_map map;
    customs place;
    correction_list corrections;
    terrain *land;
    city *town;
    city_writer *writer;
} importer;

static bool begin_stage(importer *self, const char *stage, double share_done, error *err)
{
    progress_show(&self->shown, stage, share_done);
    return !stop_is_requested() || error_set(err, "stopped; %s was not written", self->options.city_path);
}

static void recall_options(importer *self, city_part stored)
{
    if (stored.size != sizeof self->remembered)
        return;
    memcpy(&self->remembered, stored.bytes, stored.size);
    self->remembered_side = self->remembered.side == DRIVE_ON_LEFT ? DRIVE_ON_LEFT : DRIVE_ON_RIGHT;
    if (self->remembered.has_box && !self->options.map.box)
        self->options.map.box = &self->remembered.box;
    if (self->remembered.has_side && !self->options.side)
        self->options.side = &self->remembered_side;
}

static bool recall_old_city(importer *self, error *err)
{
    const char *path = self->options.map.path;
    city *old = city_open(path, err);
    city_part stored = {0};
    bool is_loaded = old && city_load_part(old, "map", 0, &self->old_map, err) &&
                     city_load_part(old, "terrain", 0, &self->old_terrain, err) &&
                     city_load_part(old, "options", 0, &stored, err);
    city_close(old);
    recall_options(self, stored);
    g_free(stored.bytes);
    self->options.map.bytes = self->old_map.bytes;
    self->options.map.size = self->old_map.size;
    return is_loaded &&
           (self->old_map.bytes || error_set(err, "%s does not hold its map; import the map itself", path));
}

static bool open_files(importer *self, error *err)
{
    const import_options *options = &self->options;
    for (const char *const *path = options->elevation_paths; path && *path; path++)
        if (!output_spares_input(options->city_path, *path, err))
            return false;
    if (!options->map.bytes && (!output_spares_input(options->city_path, options->map.path, err) ||
                                (path_holds_city(options->map.path) && !recall_old_city(self, err))))
        return false;
    g_autofree char *corrections_path = corrections_path_of(options->city_path);
    if (!corrections_read(&self->corrections, corrections_path, err))
        return false;
    self->writer = city_writer_begin(options->city_path, err);
    return self->writer != NULL;
}

static bool shape_land(importer *self, error *err)
{
    const import_options *options = &self->options;
    self->land = terrain_create(&self->map, options->elevation_paths, err);
    bool has_new_grids = options->elevation_paths && options->elevation_paths[0];
    if (!self->land || has_new_grids || self->old_terrain.size == 0)
        return self->land != NULL;
    if (options->map.box && options->map.box != &self->remembered.box)
        return error_set(err, "%s has hills, so with a new --bbox it needs its --elevation again", options->map.path);
    return terrain_restore_samples(self->land, self->old_terrain.bytes, self->old_terrain.size) ||
           error_set(err, "the hills in %s are damaged; give --elevation", options->map.path);
}

static void keep_sources(void *context)
{
    importer *self = context;
    const import_options *options = &self->options;
    size_t size = 0;
    const void *bytes = g_bytes_get_data(self->map.source, &size);
    city_writer_put(self->writer, "map", 0, bytes, size);
    g_clear_pointer(&self->map.source, g_bytes_unref);
    bytes = terrain_samples(self->land, &size);
    city_writer_put(self->writer, "terrain", 0, bytes, size);
    stored_options stored = {options->map.box ? *options->map.box : (osm_box){0}, options->map.box != NULL,
                             options->side != NULL, options->side ? *options->side : DRIVE_ON_RIGHT, 0};
    city_writer_put(self->writer, "options", 0, &stored, sizeof stored);
}

static void count_lanes(const city *town, import_summary *summary)
{
    for (const city_lane *lane = town->lanes; lane < town->lanes + town->lane_count; lane++) {
        if (lane_is_movement(lane) && lane->turn != TURN_STRAIGHT)
            continue;
        summary->lane_km += lane->length_m / 1000;
        summary->guessed_limit_share += lane->flags & LANE_LIMIT_GUESSED ? lane->length_m / 1000 : 0;
    }
    summary->guessed_limit_share /= summary->lane_km;
    summary->connected_share = network_connected_share(town);
}

static void summarise(const importer *self)
{
    const city *town = self->town;
    import_summary *summary = self->summary;
    summary->side = town->side;
    summary->corrections = self->corrections.count;
    summary->side_reason = self->place.side_reason;
    memcpy(summary->country, town->country, sizeof summary->country);
    summary->uses_mph = town->uses_mph;
    summary->is_flat = terrain_is_flat(self->land);
    summary->road_km = self->map.road_length_m / 1000;
    count_lanes(town, summary);
    for (const city_junction *junction = town->junctions; junction < town->junctions + town->junction_count;
         junction++) {
        summary->junctions += junction->arms.count > 2;
        summary->signalled_junctions += junction->arms.count > 2 && junction->kind == JUNCTION_SIGNALS;
        summary->guessed_priorities += junction->is_guessed;
    }
}

static void build_network(void *context)
{
    importer *self = context;
    self->town = network_build(&self->map, &self->place, self->land, &self->corrections, &self->summary->repaired);
}

static bool lay_roads(importer *self, error *err)
{
    if (!begin_stage(self, TR_LATER("Laying roads"), 0, err))
        return false;
    parallel_both(build_network, keep_sources, self);
    return self->town ||
           error_set(err, "%s has no road long enough to drive on; export a larger area", self->options.map.path);
}

static void keep_network(void *context)
{
    const importer *self = context;
    city_writer_put_network(self->writer, self->town);
    summarise(self);
}

static void build_scenery(void *context)
{
    importer *self = context;
    scenery_summary built =
        scenery_build(self->town, &self->map, self->land, self->writer, &self->summary->repaired, &self->shown);
    self->summary->buildings = built.buildings;
    self->summary->sectors = built.sectors;
}

static bool furnish_and_finish(importer *self, error *err)
{
    parallel_both(build_scenery, keep_network, self);
    return begin_stage(self, TR_LATER("Writing the city"), 1, err) &&
           city_writer_finish(g_steal_pointer(&self->writer), err);
}

static bool compile(importer *self, error *err)
{
    return open_files(self, err) && osm_map_read(&self->map, &self->options.map, &self->summary->repaired, err) &&
           customs_work_out(&self->place, &self->map, self->options.side, err) && shape_land(self, err) &&
           lay_roads(self, err) && furnish_and_finish(self, err);
}

bool import_map(const import_options *options, import_summary *summary, error *err)
{
    *summary = (import_summary){0};
    importer self = {.options = *options, .summary = summary, .shown = progress_begin()};
    self.options.map.shown = &self.shown;
    bool is_compiled = compile(&self, err);
    progress_end(&self.shown);
    g_clear_pointer(&self.writer, city_writer_abandon);
    city_close(self.town);
    terrain_free(self.land);
    customs_free(&self.place);
    ARRAY_FREE(&self.corrections);
    osm_map_free(&self.map);
    g_free(self.old_map.bytes);
    g_free(self.old_terrain.bytes);
    return is_compiled;
}

json_t *import_summary_to_json(import_summary *summary)
{
    json_t *object = json_pack("{ss ss ss ss sb}", "side", summary->side == DRIVE_ON_LEFT ? "left" : "right",
                               "side_from", summary->side_reason, "country", summary->country, "unit",
                               summary->uses_mph ? "mph" : "km/h", "flat", summary->is_flat);
    json_object_set_new(object, "road_km", json_real(summary->road_km));
    json_object_set_new(object, "lane_km", json_real(summary->lane_km));
    json_object_set_new(object, "junctions", json_integer((json_int_t)summary->junctions));
    json_object_set_new(object, "signalled_junctions", json_integer((json_int_t)summary->signalled_junctions));
    json_object_set_new(object, "buildings", json_integer((json_int_t)summary->buildings));
    json_object_set_new(object, "sectors", json_integer((json_int_t)summary->sectors));
    json_object_set_new(object, "connected_share", json_real(summary->connected_share));
    json_object_set_new(object, "guessed_limit_share", json_real(summary->guessed_limit_share));
    json_object_set_new(object, "guessed_priorities", json_integer((json_int_t)summary->guessed_priorities));
    json_object_set_new(object, "corrections", json_integer((json_int_t)summary->corrections));
    json_object_set_new(object, "repairs", repairs_to_json(&summary->repaired));
    return object;
}
