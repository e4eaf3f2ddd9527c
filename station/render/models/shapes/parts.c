#include "shapes/parts.h"

#include "shapes/drawing.h"

#include <glib.h>
#include <string.h>

#define SLAB_SQUARENESS 0.35 /* the power of a superellipse: 1 is round, 0 is square */
#define NEARLY_PARALLEL 0.95

enum {
    USUAL_SIDES = 8,
    FEWEST_SIDES = 3,
    MOST_SIDES = 64,
    MOST_STEPS = 8,
    HEX_COLOUR_LETTERS = 6
};

typedef enum part_form {
    FORM_TUBE,
    FORM_ROD,
    FORM_SLAB,
    FORM_BOX,
    FORM_SHEET,
    FORM_COUNT
} part_form;

typedef struct part {
    part_form form;
    size_t sides;
    int steps;
    bool is_paired;
    grid spine; /* a tube's points keep their two radii where the normal will be */
} part;

typedef struct finish {
    const char *name;
    float gloss;
    vertex_role role;
} finish;

static void read_finish(drawing *file, size_t row, model_vertex *surface)
{
    static const finish finishes[] = {
        {"", 0, ROLE_NONE},
        {"satin", 0.35F, ROLE_NONE},
        {"gloss", 1, ROLE_NONE},
        {"cabin", 0, ROLE_CABIN},
        {"red lamp", 0, ROLE_RED_LAMP},
        {"amber lamp", 0, ROLE_AMBER_LAMP},
        {"green lamp", 0, ROLE_GREEN_LAMP},
        {"white lamp", 0, ROLE_WHITE_LAMP},
    };
    for (size_t i = 0; i < COUNT_OF(finishes); i++)
        if (strcmp(drawing_text(file, row, "finish"), finishes[i].name) == 0) {
            surface->gloss = finishes[i].gloss;
            surface->role = (float)finishes[i].role;
            return;
        }
    drawing_refuse(file, row, "finish");
}

/* An empty cell keeps the colour of the row before. */
static void read_colour(drawing *file, size_t row, model_vertex *surface)
{
    static const char *const dyes[] = {
        [DYE_PAINT] = "paint", [DYE_TROUSERS] = "trousers", [DYE_SKIN] = "skin", [DYE_HAIR] = "hair"};
    const char *text = drawing_text(file, row, "colour");
    if (*text == '\0')
        return;
    surface->dye = DYE_NONE;
    for (size_t dye = DYE_PAINT; dye < COUNT_OF(dyes); dye++)
        if (strcmp(text, dyes[dye]) == 0)
            surface->dye = (float)dye;

    guint64 rgb = UINT32_MAX;
    if (surface->dye == DYE_NONE && (text[0] != '#' || strlen(text + 1) != HEX_COLOUR_LETTERS ||
                                     !g_ascii_string_to_unsigned(text + 1, 16, 0, UINT32_MAX, &rgb, NULL)))
        drawing_refuse(file, row, "colour");
    colour_to_floats((uint32_t)rgb, surface->colour);
}

static void read_point(drawing *file, size_t row, model_vertex *point)
{
    double wide_m = drawing_metres(file, row, "wide");
    double deep_m = drawing_number(file, row, "deep", wide_m / M_PER_CM) * M_PER_CM;
    xyz_to_floats((xyz){drawing_metres(file, row, "x"), drawing_metres(file, row, "y"), drawing_metres(file, row, "z")},
                  point->position);
    xyz_to_floats((xyz){wide_m, deep_m, 0}, point->normal);
    xyz_to_floats((xyz){drawing_metres(file, row, "cos_x"), 0, drawing_metres(file, row, "cos_z")}, point->cosine);
    xyz_to_floats((xyz){drawing_metres(file, row, "sin_x"), 0, drawing_metres(file, row, "sin_z")}, point->sine);
    read_colour(file, row, point);
}

static part_form read_form(drawing *file, size_t row)
{
    static const char *const names[FORM_COUNT] = {"tube", "rod", "slab", "box", "sheet"};
    for (part_form form = 0; form < FORM_COUNT; form++)
        if (strcmp(drawing_text(file, row, "form"), names[form]) == 0)
            return form;
    drawing_refuse(file, row, "form");
    return FORM_TUBE;
}

static part read_part(drawing *file, size_t first, size_t end, int level)
{
    part read = {.form = read_form(file, first), .is_paired = *drawing_text(file, first, "pair") != '\0'};
    double sides = clamp(drawing_number(file, first, "sides", USUAL_SIDES), 2, MOST_SIDES);
    read.sides = read.form == FORM_BOX ? 4 : (size_t)fmax(round(sides / (1 + level)), FEWEST_SIDES);
    read.steps = level == 0 ? (int)clamp(drawing_number(file, first, "steps", 1), 1, MOST_STEPS) : 1;
    read.spine.columns = read.form == FORM_SHEET ? (size_t)sides : 1;

    model_vertex point = {0};
    read_finish(file, first, &point);
    for (size_t row = first; row < end; row++) {
        read_point(file, row, &point);
        if (drawing_has_at_level(file, row, level))
            ARRAY_PUSH(&read.spine.points, point);
    }
    if (grid_rows(&read.spine) < 2 || read.spine.points.count % read.spine.columns != 0)
        drawing_refuse(file, first, "part");
    return read;
}

static xyz spine_place(const part *self, size_t index)
{
    return xyz_from_floats(self->spine.points.items[index].position);
}

/* A spine that ends where it began is a ring. */
static xyz direction_at(const part *self, size_t index)
{
    size_t last = self->spine.points.count - 1;
    bool is_ring = xyz_length(xyz_sub(spine_place(self, 0), spine_place(self, last))) == 0;
    xyz here = spine_place(self, index);
    xyz before = spine_place(self, index > 0 ? index - 1 : (is_ring ? last - 1 : 0));
    xyz after = spine_place(self, index < last ? index + 1 : (is_ring ? 1 : last));
    return xyz_unit(xyz_add(xyz_unit(xyz_sub(here, before)), xyz_unit(xyz_sub(after, here))));
}

static xy outline_at(const part *self, size_t side)
{
    xy round = xy_from_heading(2 * M_PI * ((double)(side % self->sides) + 0.5) / (double)self->sides);
    if (self->form == FORM_TUBE || self->form == FORM_ROD)
        return round;
    double power = self->form == FORM_SLAB ? SLAB_SQUARENESS : 0;
    return (xy){copysign(pow(fabs(round.x), power), round.x), copysign(pow(fabs(round.y), power), round.y)};
}

/* `wide` is along y, or along x for a part that itself starts along y, and is carried along without twisting. */
static grid sweep(const part *self)
{
    grid skin = {.columns = self->sides + 1};
    xyz wide = fabs(direction_at(self, 0).y) > NEARLY_PARALLEL ? (xyz){1, 0, 0} : (xyz){0, 1, 0};
    for (size_t i = 0; i < self->spine.points.count; i++) {
        xyz along = direction_at(self, i);
        xyz deep = xyz_unit(xyz_cross(along, wide));
        wide = xyz_cross(deep, along);
        for (size_t side = 0; side <= self->sides; side++) {
            model_vertex point = self->spine.points.items[i];
            xy outline = outline_at(self, side);
            xyz out =
                xyz_add(xyz_scale(wide, outline.x * point.normal[0]), xyz_scale(deep, outline.y * point.normal[1]));
            xyz_to_floats(xyz_add(spine_place(self, i), out), point.position);
            ARRAY_PUSH(&skin.points, point);
        }
    }
    return skin;
}

static void add_cap(mesh *built, const grid *skin, size_t row)
{
    const model_vertex *ring = grid_at(skin, row, 0);
    for (size_t side = 1; side + 2 < skin->columns; side++) {
        const model_vertex *first = &ring[row == 0 ? side + 1 : side], *second = &ring[row == 0 ? side : side + 1];
        mesh_add_flat_quad(built, (model_vertex[]){ring[0], *first, *second, *second});
    }
}

static void add_tube(mesh *built, const part *self)
{
    grid skin = sweep(self);
    grid_find_normals(&skin);
    mesh_add_grid(built, &skin, self->form == FORM_BOX);
    if (self->form != FORM_TUBE) {
        add_cap(built, &skin, 0);
        add_cap(built, &skin, grid_rows(&skin) - 1);
    }
    ARRAY_FREE(&skin.points);
}

/* A sheet has one face, and turns it to the origin where it comes nearest. */
static void add_sheet(mesh *built, part *self)
{
    grid *sheet = &self->spine;
    grid_transpose(sheet);
    grid_refine_rows(sheet, self->steps);
    grid_find_normals(sheet);
    size_t nearest = 0;
    for (size_t i = 0; i < sheet->points.count; i++)
        if (xyz_length(spine_place(self, i)) < xyz_length(spine_place(self, nearest)))
            nearest = i;
    if (xyz_dot(spine_place(self, nearest), xyz_from_floats(sheet->points.items[nearest].normal)) > 0) {
        grid_transpose(sheet);
        grid_find_normals(sheet);
    }
    mesh_add_grid(built, sheet, false);
}

static void add_part(mesh *built, part *self)
{
    mesh one = {0};
    grid_refine_rows(&self->spine, self->steps);
    if (self->form == FORM_SHEET)
        add_sheet(&one, self);
    else
        add_tube(&one, self);
    mesh_add_mesh(built, &one);
    if (self->is_paired)
        mesh_add_reflection(built, &one, true);
    mesh_free(&one);
}

bool parts_build(const char *name, int level, mesh *built, error *err)
{
    drawing file;
    if (!drawing_open(&file, name, err))
        return false;
    size_t row_count = table_row_count(file.cells);
    for (size_t first = 0, end = 1; first < row_count; first = end++) {
        while (end < row_count && *drawing_text(&file, end, "part") == '\0')
            end++;
        if (!drawing_has_at_level(&file, first, level))
            continue;
        part read = read_part(&file, first, end, level);
        if (!file.is_faulty)
            add_part(built, &read);
        ARRAY_FREE(&read.spine.points);
    }
    return drawing_close(&file);
}
