/* A city comes from a peer, so whatever opens must be safe to drive on. */
#include "city/city.h"
#include "city/ground.h"
#include "city/scenery.h"
#include "fuzz/fuzz.h"

#include <glib.h>

enum {
    WALLS = 16
};

static void load_scenery(const city *town)
{
    error err;
    scenery_index index = {0};
    if (!scenery_load_index(town, &index, &err))
        return;
    for (uint32_t sector = 0; sector < index.sectors.count; sector++) {
        scenery_mesh mesh = {0};
        if (scenery_load_mesh(town, sector, 0, &mesh, &err))
            scenery_mesh_free(&mesh);
        scenery_contents contents = {0};
        if (scenery_load_contents(town, sector, &contents, &err))
            scenery_contents_free(&contents);
    }
    scenery_index_free(&index);
}

static void stand_on(const city *town)
{
    error err;
    xyz start = city_start_place(town, 0).at;
    REQUIRE(is_believable_xyz(start));
    ground *land = ground_open(town, &err);
    if (land == NULL)
        return;
    if (ground_load_around(land, (xy){start.x, start.y}, &err)) {
        ground_point under = ground_at(land, start);
        REQUIRE(is_believable(under.height_m) && is_believable_xyz(under.normal));
        ground_wall walls[WALLS];
        REQUIRE(ground_walls_near(land, start, 100, walls, WALLS) <= WALLS);
    }
    ground_free(land);
}

int fuzz_one(const uint8_t *bytes, size_t size)
{
    error err;
    city *town = city_open(fuzz_tampered_database(SAMPLES "version-1.city", (fuzz_input){bytes, size}), &err);
    REQUIRE(town != NULL || size > 0);
    if (town != NULL) {
        load_scenery(town);
        stand_on(town);
    }
    city_close(town);
    return 0;
}
