#include "models/fixture_set.h"

#include "base/random.h"

#include <glib.h>
#include <string.h>

#define FURNITURE_HEIGHT_M 3.5 /* no sign or signal is taller */
#define LAMP_REACH_HEIGHTS 2.6

static fixture prepare(const scenery_fixture *stored, xy sector_origin, const char *name)
{
    xyz foot = {sector_origin.x + stored->position[0], sector_origin.y + stored->position[1], stored->position[2]};
    const uint16_t sign[] = {stored->sign, stored->value};
    random_source dice = {hash_bytes(0, stored->position, sizeof stored->position)};
    return (fixture){.stored = *stored,
                     .foot = foot,
                     .facing = xy_from_heading(stored->heading_rad),
                     .height_m = stored->height_m > 0 ? stored->height_m : FURNITURE_HEIGHT_M,
                     .variety = random_between(&dice, 0, 1),
                     .face_key = hash_bytes(hash_bytes(0, sign, sizeof sign), name, strlen(name)),
                     .name = name};
}

fixture_set *fixture_set_create(const scenery_contents *contents, xy sector_origin)
{
    fixture_set *self = g_new0(fixture_set, 1);
    self->text = g_memdup2(contents->text.items, contents->text.count);
    for (size_t i = 0; i < contents->fixtures.count; i++) {
        const scenery_fixture *stored = &contents->fixtures.items[i];
        bool is_named = stored->kind == FIXTURE_STREET_NAME && stored->text < contents->text.count;
        ARRAY_PUSH(&self->all, prepare(stored, sector_origin, is_named ? self->text + stored->text : ""));
    }
    return self;
}

void fixture_set_free(fixture_set *self)
{
    if (self == NULL)
        return;
    ARRAY_FREE(&self->all);
    g_free(self->text);
    g_free(self);
}

xyz fixture_lantern(const fixture *post)
{
    const xy bowl_m = {1.64, 7.92}; /* out and up, in lamp.csv */
    xy scaled = xy_scale(bowl_m, post->height_m / LAMP_MODEL_HEIGHT_M);
    return xyz_add(post->foot, xyz_at(xy_scale(post->facing, scaled.x), scaled.y));
}

xyz fixture_signal_head(const fixture *post)
{
    const double height_m = 2.85; /* in signal.csv */
    return xyz_add(post->foot, (xyz){0, 0, height_m});
}

void fixture_set_add_lights(const fixture_set *self, light_pool_array *pools)
{
    for (size_t i = 0; i < self->all.count; i++) {
        const fixture *post = &self->all.items[i];
        if (post->stored.kind == FIXTURE_LAMP)
            ARRAY_PUSH(pools, (light_pool){.source = fixture_lantern(post),
                                           .reach_m = LAMP_REACH_HEIGHTS * post->height_m,
                                           .colour = {1, 0.85F, 0.62F}});
    }
}
