#include "models/roadside.h"

#include "city/signals.h"
#include "models/fixture_set.h"
#include "models/texture.h"

#include <string.h>

#define TREE_STEP_ERROR_M 0.12
#define USUAL_TREE_M 9.0 /* the height of tree that the error is for */
#define POLE_MODEL_HEIGHT_M 3.0
#define POLE_RADIUS_M 0.04
#define SIGN_SIZE_M 1.1 /* of the square that a design is drawn in: a disc is 0.9 m across */
#define SIGN_MIDDLE_M 2.6
#define NAME_WIDTH_M 1.6
#define NAME_MIDDLE_M 2.65
#define NAME_HEIGHT_M (NAME_WIDTH_M * NAME_FACE_HEIGHT_PX / NAME_FACE_WIDTH_PX)
#define SIGNAL_LENS_GAP_M 0.34 /* these two are as in signal.csv and beacon.csv */
#define BEACON_GLOBE_M 2.72
#define TUNNEL_LAMP_RADIUS_M 1.0
#define BEACON_PERIOD_S 1.5

enum {
    STREET_LAMP_COLOUR = 0xffe2b0,
    RED_LIGHT = 0xff2814,
    AMBER_LIGHT = 0xffa010,
    GREEN_LIGHT = 0x18ffa0,
    WHITE_BORDER = 0xeeeeea,
    YELLOW_BORDER = 0xf0c020
};

/* One fixture in one view. */
typedef struct sighting {
    const fixture *seen;
    const view *seen_by;
    double distance_m;
    sprites *glows;
} sighting;

/* Upright, facing along x. A vertex's `side` is 1 where the face is read, and 0 on a bare back. */
static mesh build_plate(xy size_m, double middle_m, double standing_off_m, bool has_two_faces)
{
    static const xy corners[] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    mesh plate = {0};
    for (int way = 1; way >= -1; way -= 2) {
        model_vertex quad[COUNT_OF(corners)];
        for (size_t i = 0; i < COUNT_OF(corners); i++) {
            double across = has_two_faces ? corners[i].x : way * corners[i].x;
            quad[i] = (model_vertex){.side = (float)(way > 0 || has_two_faces),
                                     .uv = {(float)(1 + across) / 2, (float)(1 - corners[i].y) / 2}};
            xyz_to_floats(
                (xyz){standing_off_m, way * corners[i].x * size_m.x / 2, middle_m + corners[i].y * size_m.y / 2},
                quad[i].position);
        }
        mesh_add_flat_quad(&plate, quad);
    }
    return plate;
}

static void build_plates(roadside *self)
{
    mesh sign = build_plate((xy){SIGN_SIZE_M, SIGN_SIZE_M}, SIGN_MIDDLE_M, 2 * POLE_RADIUS_M, false);
    mesh name = build_plate((xy){NAME_WIDTH_M, NAME_HEIGHT_M}, NAME_MIDDLE_M, 0, true);
    model_add_level(&self->sign_plate, &sign, 0.9);
    model_add_level(&self->name_plate, &name, 0.35);
    faces_open(&self->sign_faces, SIGN_FACE_PX, SIGN_FACE_PX);
    faces_open(&self->name_faces, NAME_FACE_WIDTH_PX, NAME_FACE_HEIGHT_PX);
}

static void grow_trees(roadside *self)
{
    for (species kind = 0; kind < SPECIES_COUNT; kind++)
        for (int level = 0; level < FOLIAGE_LEVELS; level++) {
            mesh tree = foliage_build(kind, level);
            model_add_level(&self->trees[kind], &tree, level == 0 ? TREE_STEP_ERROR_M : INFINITY);
        }
    cairo_t *leaves = foliage_paint();
    self->foliage = texture_create(leaves);
    artwork_free(leaves);
}

bool roadside_open(roadside *self, error *err)
{
    static const struct {
        const char *name;
        double step_errors_m[MODEL_LEVELS];
    } kinds[FURNITURE_COUNT] = {[FURNITURE_LAMP] = {"lamp", {0.07, 0.2, 0.6}},
                                [FURNITURE_TUNNEL_LAMP] = {"tunnel-lamp", {0.1, 0.6}},
                                [FURNITURE_POLE] = {"pole", {0.03, 0.35}},
                                [FURNITURE_SIGNAL] = {"signal", {0.08, 0.3, 0.9}},
                                [FURNITURE_BEACON] = {"beacon", {0.06, 0.5}}};
    for (furniture kind = 0; kind < FURNITURE_COUNT; kind++)
        if (!model_load_parts(&self->furniture[kind], kinds[kind].name, kinds[kind].step_errors_m, err))
            return false;
    build_plates(self);
    grow_trees(self);
    return sign_writer_open(&self->writer, err) && view_shader_open(&self->tree_shader, "tree", err) &&
           view_shader_open(&self->plate_shader, "plate", err);
}

void roadside_close(roadside *self)
{
    for (species kind = 0; kind < SPECIES_COUNT; kind++)
        model_release(&self->trees[kind]);
    for (furniture kind = 0; kind < FURNITURE_COUNT; kind++)
        model_release(&self->furniture[kind]);
    model_release(&self->sign_plate);
    model_release(&self->name_plate);
    glDeleteTextures(1, &self->foliage);
    sign_writer_close(&self->writer);
    faces_close(&self->sign_faces);
    faces_close(&self->name_faces);
    view_shader_close(&self->tree_shader);
    view_shader_close(&self->plate_shader);
}

void roadside_set_city(roadside *self, const city *town)
{
    self->town = town;
    self->writer.custom = (sign_custom){0};
    if (town != NULL) {
        self->writer.custom = (sign_custom){.style = town->style, .side = town->side};
        g_strlcpy(self->writer.custom.country, town->country, sizeof town->country);
    }
    faces_forget(&self->sign_faces);
    faces_forget(&self->name_faces);
}

void roadside_begin_frame(roadside *self)
{
    self->frame++;
}

static instance stand(const sighting *one, xy facing, double width, double height)
{
    pose place = {one->seen->foot,
                  xyz_at(xy_scale(facing, width), 0),
                  xyz_at(xy_scale(xy_left(facing), width), 0),
                  {0, 0, height}};
    instance copy = instance_at(one->seen_by, &place);
    copy.variety = (float)one->seen->variety;
    return copy;
}

static void gather_tree(roadside *self, const sighting *one, species kind)
{
    double height_m = one->seen->height_m;
    instance copy = stand(one, one->seen->facing, height_m * mix(0.9, 1.15, one->seen->variety), height_m);
    model_gather(&self->trees[kind], one->seen_by, one->distance_m * USUAL_TREE_M / height_m, &copy);
}

static void gather_lamp(roadside *self, const sighting *one)
{
    double scale = one->seen->height_m / LAMP_MODEL_HEIGHT_M;
    instance copy = stand(one, one->seen->facing, scale, scale);
    copy.white = (float)one->seen_by->darkness;
    model_gather(&self->furniture[FURNITURE_LAMP], one->seen_by, one->distance_m, &copy);
    if (copy.white > 0)
        glows_add_halo(one->glows, one->seen_by,
                       &(halo){.at = fixture_lantern(one->seen),
                               .colour = STREET_LAMP_COLOUR,
                               .strength = copy.white,
                               .radius_m = 1.1});
}

static void gather_tunnel_lamp(roadside *self, const sighting *one)
{
    instance copy = stand(one, one->seen->facing, 1, 1);
    copy.white = copy.indoors = 1;
    model_gather(&self->furniture[FURNITURE_TUNNEL_LAMP], one->seen_by, one->distance_m, &copy);
}

static void gather_pole(roadside *self, const sighting *one, double height_m)
{
    instance copy = stand(one, one->seen->facing, 1, height_m / POLE_MODEL_HEIGHT_M);
    model_gather(&self->furniture[FURNITURE_POLE], one->seen_by, one->distance_m, &copy);
}

/* -1 when more different faces are in sight than can be kept. */
static int layer_of(roadside *self, const fixture *seen)
{
    bool is_name = seen->stored.kind == FIXTURE_STREET_NAME;
    faces *kept = is_name ? &self->name_faces : &self->sign_faces;
    int layer = faces_find(kept, seen->face_key, self->frame);
    if (layer >= 0)
        return layer;
    layer = faces_spare_layer(kept, self->frame);
    if (layer >= 0)
        faces_put(kept, layer, seen->face_key, self->frame,
                  is_name ? sign_writer_paint_name(&self->writer, seen->name)
                          : sign_writer_paint(&self->writer, seen->stored.sign, seen->stored.value));
    return layer;
}

static void gather_plate(roadside *self, const sighting *one, model *plate)
{
    if (model_presence(plate, one->seen_by, one->distance_m) == 0)
        return;
    instance copy = stand(one, one->seen->facing, 1, 1);
    copy.variety = (float)layer_of(self, one->seen);
    if (copy.variety >= 0)
        model_gather(plate, one->seen_by, one->distance_m, &copy);
}

/* In Britain and Ireland a zebra crossing has flashing globes, and no sign. */
static bool is_beacon(const roadside *self, const fixture *seen)
{
    const sign_custom *custom = &self->writer.custom;
    return seen->stored.sign == SIGN_CROSSING && (custom->style == STYLE_BRITISH || strcmp(custom->country, "IE") == 0);
}

static void gather_beacon(roadside *self, const sighting *one)
{
    instance copy = stand(one, one->seen->facing, 1, 1);
    copy.left_amber = (float)smoothstep(0.5 + 3 * sin(2 * M_PI * one->seen_by->t / BEACON_PERIOD_S));
    model_gather(&self->furniture[FURNITURE_BEACON], one->seen_by, one->distance_m, &copy);
    glows_add_halo(one->glows, one->seen_by,
                   &(halo){.at = xyz_add(one->seen->foot, (xyz){0, 0, BEACON_GLOBE_M}),
                           .colour = AMBER_LIGHT,
                           .strength = copy.left_amber * mix(0.2, 0.9, one->seen_by->darkness),
                           .radius_m = 0.6});
}

static void light_signal(const roadside *self, const scene *shown, const fixture *seen, instance *copy)
{
    uint32_t movement = seen->stored.movement;
    if (self->town == NULL || movement >= self->town->lane_count ||
        self->town->lanes[movement].signal_group == CITY_NONE)
        return;
    double world_t =
        shown->world_t_at != NULL ? shown->world_t_at(shown->world_t_context, xy_of(seen->foot)) : shown->t;
    signal_aspect aspect = city_signal_at(self->town, self->town->lanes[movement].signal_group, world_t).aspect;
    copy->red = (float)(aspect == SIGNAL_RED || aspect == SIGNAL_RED_AMBER);
    copy->left_amber = (float)(aspect == SIGNAL_AMBER || aspect == SIGNAL_RED_AMBER);
    copy->green = (float)(aspect == SIGNAL_GREEN);
}

static void gather_signal(roadside *self, const scene *shown, const sighting *one)
{
    instance copy = stand(one, one->seen->facing, 1, 1);
    colour_to_floats(self->writer.custom.style == STYLE_AMERICAN ? YELLOW_BORDER : WHITE_BORDER, copy.tint);
    light_signal(self, shown, one->seen, &copy);
    model_gather(&self->furniture[FURNITURE_SIGNAL], one->seen_by, one->distance_m, &copy);

    const uint32_t colours[] = {GREEN_LIGHT, AMBER_LIGHT, RED_LIGHT};
    const double levels[] = {copy.green, copy.left_amber, copy.red};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        xyz bulb = xyz_add(fixture_signal_head(one->seen), (xyz){0, 0, ((double)i - 1) * SIGNAL_LENS_GAP_M});
        glows_add_halo(one->glows, one->seen_by,
                       &(halo){bulb, xyz_at(one->seen->facing, 0), colours[i],
                               levels[i] * mix(0.7, 1.1, one->seen_by->darkness),
                               mix(0.3, 0.6, one->seen_by->darkness)});
    }
}

static void gather_one(roadside *self, const scene *shown, const sighting *one)
{
    switch ((fixture_kind)one->seen->stored.kind) {
    case FIXTURE_TREE:
        gather_tree(self, one, SPECIES_BROADLEAF);
        break;
    case FIXTURE_CONIFER:
        gather_tree(self, one, SPECIES_CONIFER);
        break;
    case FIXTURE_LAMP:
        gather_lamp(self, one);
        break;
    case FIXTURE_TUNNEL_LAMP:
        gather_tunnel_lamp(self, one);
        break;
    case FIXTURE_SIGN:
        if (is_beacon(self, one->seen)) {
            gather_beacon(self, one);
            break;
        }
        gather_pole(self, one, SIGN_MIDDLE_M + SIGN_SIZE_M / 4);
        gather_plate(self, one, &self->sign_plate);
        break;
    case FIXTURE_STREET_NAME:
        gather_pole(self, one, NAME_MIDDLE_M - NAME_HEIGHT_M / 2);
        gather_plate(self, one, &self->name_plate);
        break;
    case FIXTURE_SIGNAL:
        gather_signal(self, shown, one);
        break;
    case FIXTURE_KIND_COUNT:
        break;
    }
}

void roadside_gather(roadside *self, const scene *shown, const view *seen_by, const fixture_set *fixtures,
                     sprites *glows)
{
    bool is_shadow_map = seen_by->kind == VIEW_SHADOW;
    for (size_t i = 0; i < fixtures->all.count; i++) {
        const fixture *seen = &fixtures->all.items[i];
        /* A pole is thinner than a texel of a shadow map, and its shadow would flicker. */
        if (is_shadow_map && seen->stored.kind != FIXTURE_TREE && seen->stored.kind != FIXTURE_CONIFER)
            continue;
        xyz middle = xyz_add(seen->foot, (xyz){0, 0, seen->height_m / 2});
        if (seen->stored.kind == FIXTURE_TUNNEL_LAMP ? view_sees_in_tunnel(seen_by, seen->foot, TUNNEL_LAMP_RADIUS_M)
                                                     : view_sees(seen_by, middle, seen->height_m * 0.62))
            gather_one(self, shown, &(sighting){seen, seen_by, xyz_length(xyz_sub(middle, seen_by->eye)), glows});
    }
}

void roadside_draw(roadside *self, const view *seen_by, view_shader *plain_shader)
{
    for (furniture kind = 0; kind < FURNITURE_COUNT; kind++)
        model_draw(&self->furniture[kind], seen_by, plain_shader);

    if (seen_by->quality > QUALITY_LOW)
        glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    texture_bind(0, GL_TEXTURE_2D_ARRAY, self->sign_faces.texture);
    model_draw(&self->sign_plate, seen_by, &self->plate_shader);
    texture_bind(0, GL_TEXTURE_2D_ARRAY, self->name_faces.texture);
    model_draw(&self->name_plate, seen_by, &self->plate_shader);
    texture_bind(0, GL_TEXTURE_2D, self->foliage);
    glDisable(GL_CULL_FACE); /* half of the trees are flipped */
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    seen_by->quality == QUALITY_LOW ? GL_LINEAR_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR);
    for (species kind = 0; kind < SPECIES_COUNT; kind++)
        model_draw(&self->trees[kind], seen_by, &self->tree_shader);
    glEnable(GL_CULL_FACE);
    glDisable(GL_SAMPLE_ALPHA_TO_COVERAGE);
}
