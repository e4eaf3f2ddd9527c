#include "shapes/coachwork.h"

#include "shapes/drawing.h"

#define ARCH_GAP_M 0.045      /* between a tyre and its arch */
#define WHEEL_PICTURE_CM 60.0 /* the radius at which the skin shows a wheel */
#define SKIN_MARGIN_CM 10.0   /* from the skin's left edge to the tail */
#define SWATCH_INSET_CM 12.0  /* from the skin's right edge to the middle of the plain swatches */
#define HIGH_LAMP_SHARE 0.72  /* of the height: a white lamp above this at the rear is the third brake lamp */
#define END_NARROWING 0.6     /* of the section between the last one and the centre line */

enum {
    ARCH_SEGMENTS = 6
};

/* Round the left half of a cross-section, from the bottom. */
typedef enum section_point {
    POINT_SILL,
    POINT_HIP,
    POINT_SHOULDER,
    POINT_BELT,
    POINT_GUTTER,
    POINT_EAVE,
    POINT_CAMBER,
    POINT_RIDGE,
    POINT_COUNT
} section_point;

typedef struct section {
    double x_m, floor_m, belt_m, top_m, half_width_m, half_roof_m;
    double bow_m; /* how far its middle stands ahead of its sides */
} section;

/* Up the right edge of the skin's second row. */
typedef enum swatch {
    SWATCH_BLACK,
    SWATCH_GLASS,
    SWATCH_PAINT,
    SWATCH_COUNT
} swatch;

typedef struct coachbuilder {
    body_model body;
    const body_shape *shape;
    const coachwork *spec;
    int level;
    double tail_m; /* the mesh's x there */
    double axles_m[2];
} coachbuilder;

const coachwork *coachwork_of(body_model body)
{
    static const coachwork specs[] = {
        [BODY_HATCHBACK] =
            {31, 20, {282, 90, 100}, {9, 17, 11}, {417, 58, 69}, {6, 62, 88}, {410, 72, 70}, {8, 66, 80}, 540, 160, 2},
        [BODY_SALOON] =
            {31, 20, {292, 87, 98}, {9, 17, 11}, {441, 55, 66}, {4, 58, 84}, {434, 70, 67}, {6, 62, 76}, 540, 160, 2},
        [BODY_VAN] = {33,
                      21,
                      {345, 101, 128},
                      {9, 17, 24},
                      {446, 66, 88},
                      {1, 81, 112},
                      {438, 80, 92},
                      {1, 81, 92},
                      600,
                      210,
                      2},
        [BODY_BUS] = {48,
                      30,
                      {1092, 140, 235},
                      {10, 22, 42},
                      {1097, 92, 72},
                      {1, 106, 112},
                      {1094, 112, 72},
                      {1, 106, 140},
                      1140,
                      330,
                      3},
    };
    return (size_t)body < COUNT_OF(specs) ? &specs[body] : NULL;
}

xyz coachwork_place(body_model body, xyz place_cm)
{
    const body_shape *shape = body_shape_of(body);
    return xyz_add(xyz_scale(place_cm, M_PER_CM), (xyz){shape->nose_m - shape->length_m, 0, 0});
}

/* y and z. Over the bonnet and the boot there is next to no height above the belt, and the roof's curve flattens. */
static xy outline_at(const section *cut, section_point point)
{
    double rounding_m = fmin(0.09, (cut->top_m - cut->belt_m) * 0.7);
    const xy outline[POINT_COUNT] = {
        [POINT_SILL] = {cut->half_width_m * 0.96, cut->floor_m},
        [POINT_HIP] = {cut->half_width_m, mix(cut->floor_m, cut->belt_m, 0.45)},
        [POINT_SHOULDER] = {cut->half_width_m * 0.997, mix(cut->floor_m, cut->belt_m, 0.85)},
        [POINT_BELT] = {cut->half_width_m * 0.96, cut->belt_m},
        [POINT_GUTTER] = {cut->half_roof_m, cut->top_m - rounding_m},
        [POINT_EAVE] = {cut->half_roof_m * 0.86, cut->top_m - rounding_m * 0.4},
        [POINT_CAMBER] = {cut->half_roof_m * 0.45, cut->top_m - rounding_m * 0.08},
        [POINT_RIDGE] = {0, cut->top_m},
    };
    return outline[point];
}

static bool keeps_point(int level, section_point point)
{
    static const int coarsest[POINT_COUNT] = {2, 1, 0, 2, 2, 1, 0, 2};
    return level <= coarsest[point];
}

static void add_section(grid *half, const coachbuilder *self, const section *cut, double narrowing)
{
    half->columns = 0;
    for (section_point point = 0; point < POINT_COUNT; point++) {
        if (!keeps_point(self->level, point))
            continue;
        xy outline = outline_at(cut, point);
        double y_m = outline.x * narrowing;
        double x_m = self->tail_m + cut->x_m + cut->bow_m * (1 - square(y_m / cut->half_width_m));
        model_vertex vertex = {.side = 1};
        xyz_to_floats((xyz){x_m, y_m, outline.y}, vertex.position);
        ARRAY_PUSH(&half->points, vertex);
        half->columns++;
    }
}

static section read_section(drawing *file, size_t row)
{
    return (section){drawing_metres(file, row, "x"),          drawing_metres(file, row, "floor"),
                     drawing_metres(file, row, "belt"),       drawing_metres(file, row, "top"),
                     drawing_metres(file, row, "half_width"), drawing_metres(file, row, "half_roof"),
                     drawing_metres(file, row, "bow")};
}

/* The left half, with its rows from tail to nose, and closed at both ends by sections that narrow to nothing. */
static grid loft(const coachbuilder *self, drawing *file)
{
    grid half = {0};
    size_t count = table_row_count(file->cells);
    section tail = read_section(file, 0), nose = read_section(file, count - 1);
    add_section(&half, self, &tail, 0);
    if (self->level == 0)
        add_section(&half, self, &tail, END_NARROWING);
    for (size_t row = 0; row < count; row++) {
        section cut = read_section(file, row);
        if (drawing_has_at_level(file, row, self->level))
            add_section(&half, self, &cut, 1);
    }
    if (self->level == 0)
        add_section(&half, self, &nose, END_NARROWING);
    add_section(&half, self, &nose, 0);

    grid_find_normals(&half);
    for (size_t i = 0; i < half.points.count; i++)
        if (half.points.items[i].position[1] == 0)
            half.points.items[i].normal[1] = 0;
    return half;
}

/* Adds a row where the sill passes `x_m`, without changing the surface. */
static void split_at(grid *half, double x_m)
{
    vertex_array split = {0};
    for (size_t row = 0; row < grid_rows(half); row++) {
        double from_m = grid_at(half, row > 0 ? row - 1 : 0, 0)->position[0], to_m = grid_at(half, row, 0)->position[0];
        for (size_t column = 0; from_m < x_m && x_m < to_m && column < half->columns; column++)
            ARRAY_PUSH(&split, vertex_mix(grid_at(half, row - 1, column), grid_at(half, row, column),
                                          (x_m - from_m) / (to_m - from_m)));
        for (size_t column = 0; column < half->columns; column++)
            ARRAY_PUSH(&split, *grid_at(half, row, column));
    }
    ARRAY_FREE(&half->points);
    half->points = split;
}

/* Slides the points that are below `z_m` up the section to it. */
static void raise_to(model_vertex *points, double z_m)
{
    size_t above = 0;
    while (above < POINT_BELT && points[above].position[2] < z_m)
        above++;
    if (above == 0)
        return;
    const model_vertex *low = &points[above - 1], *high = &points[above];
    model_vertex edge =
        vertex_mix(low, high, fmin((z_m - low->position[2]) / (high->position[2] - low->position[2]), 1));
    for (size_t i = 0; i < above; i++)
        points[i] = edge;
}

static void cut_arch(grid *half, const coachbuilder *self, double axle_m)
{
    double hub_m = self->spec->wheel_radius_cm * M_PER_CM, radius_m = hub_m + ARCH_GAP_M;
    for (int i = 0; i <= ARCH_SEGMENTS; i++)
        split_at(half, axle_m + radius_m * cos(M_PI * i / ARCH_SEGMENTS));
    for (size_t row = 0; row < grid_rows(half); row++) {
        double rise_squared = square(radius_m) - square(grid_at(half, row, 0)->position[0] - axle_m);
        if (rise_squared > square(ARCH_GAP_M))
            raise_to(grid_at(half, row, 0), hub_m + sqrt(rise_squared));
    }
}

/* `place_cm` is to the right from the skin's edge, and up from the bottom of the row. */
static void map_to_skin(const coachbuilder *self, model_vertex *vertex, int row, xy place_cm)
{
    vertex->uv[0] = (float)(place_cm.x / self->spec->skin_width_cm);
    vertex->uv[1] = (float)((row + 1 - place_cm.y / self->spec->skin_row_cm) / self->spec->skin_rows);
}

static model_vertex plain_surface(const coachbuilder *self, swatch which)
{
    model_vertex surface = {.side = 1};
    double height_cm = self->spec->skin_row_cm * ((double)which + 0.5) / SWATCH_COUNT;
    map_to_skin(self, &surface, 1, (xy){self->spec->skin_width_cm - SWATCH_INSET_CM, height_cm});
    return surface;
}

/* A quad takes its picture from the flank, or else from the end that it belongs to. */
static void map_quad(const coachbuilder *self, model_vertex corners[4], bool is_roof, int flank_row)
{
    xyz facing = xyz_cross(xyz_sub(xyz_from_floats(corners[2].position), xyz_from_floats(corners[0].position)),
                           xyz_sub(xyz_from_floats(corners[3].position), xyz_from_floats(corners[1].position)));
    xyz middle = xyz_mix(xyz_from_floats(corners[0].position), xyz_from_floats(corners[2].position), 0.5);
    bool is_flank = !is_roof && fabs(facing.y) > fabs(facing.x), is_front = middle.x > 0;
    bool is_high = middle.z > self->shape->height_m * HIGH_LAMP_SHARE;
    double end_cm = self->spec->skin_width_cm * (is_front ? 1 : 3) / 6;
    for (size_t i = 0; i < 4; i++) {
        xyz place_cm =
            xyz_scale(xyz_sub(xyz_from_floats(corners[i].position), (xyz){self->tail_m, 0, 0}), 1 / M_PER_CM);
        map_to_skin(self, &corners[i], is_flank ? flank_row : 1,
                    (xy){is_flank ? place_cm.x + SKIN_MARGIN_CM : end_cm + place_cm.y, place_cm.z});
        corners[i].role = (float)(is_front ? ROLE_WHITE_LAMP : (is_high ? ROLE_BRAKE_LAMP : ROLE_REVERSING_LAMP));
    }
}

static void add_panels(mesh *side, const coachbuilder *self, const grid *half, int flank_row)
{
    size_t first_roof_column = 0;
    for (section_point point = 0; point < POINT_GUTTER; point++)
        first_roof_column += keeps_point(self->level, point);
    for (size_t row = 0; row + 1 < grid_rows(half); row++)
        for (size_t column = 0; column + 1 < half->columns; column++) {
            model_vertex corners[4];
            grid_read_quad(half, row, column, corners);
            map_quad(self, corners, column >= first_roof_column, flank_row);
            mesh_add_quad(side, corners);
        }
}

/* Black linings, so that there is no daylight through the arches. */
static void add_wheel_wells(mesh *side, const coachbuilder *self, const grid *half)
{
    model_vertex black = plain_surface(self, SWATCH_BLACK);
    double hub_m = self->spec->wheel_radius_cm * M_PER_CM, reach_m = hub_m + ARCH_GAP_M;
    double inner_m = self->shape->width_m / 2 - 1.5 * self->spec->tyre_width_cm * M_PER_CM;
    for (size_t row = 0; row + 1 < grid_rows(half); row++) {
        const model_vertex *from = grid_at(half, row, 0), *to = grid_at(half, row + 1, 0);
        if (fmaxf(from->position[2], to->position[2]) < hub_m || fminf(from->position[1], to->position[1]) < inner_m)
            continue;
        model_vertex corners[4] = {black, black, black, black};
        for (size_t i = 0; i < COUNT_OF(corners); i++)
            xyz_to_floats(xyz_from_floats((i < 2 ? from : to)->position), corners[i].position);
        corners[0].position[1] = corners[3].position[1] = (float)inner_m;
        mesh_add_flat_quad(side, corners);
    }
    mesh_add_box(side, (xyz){self->axles_m[0] - reach_m, 0, hub_m * 0.6},
                 (xyz){self->axles_m[1] + reach_m, inner_m, hub_m + reach_m}, &black);
}

/* A ring of a wheel is a share of its radius, and a share of its width in from the outer face. */
static model_vertex wheel_vertex(const coachbuilder *self, xyz hub, xy ring, double angle_rad, bool is_steered)
{
    xy spoke = xy_scale(xy_from_heading(angle_rad), ring.x);
    double width_m = self->spec->tyre_width_cm * M_PER_CM;
    model_vertex vertex = {.side = 1, .role = ROLE_WHEEL};
    xyz_to_floats((xyz){hub.x, hub.y - ring.y * width_m, hub.z}, vertex.position);
    xyz_to_floats(xyz_unit((xyz){0, 1, 0.3}), vertex.normal);
    xyz_to_floats(xyz_scale((xyz){spoke.x, 0, spoke.y}, hub.z), vertex.cosine);
    xyz_to_floats(xyz_scale((xyz){spoke.y, 0, -spoke.x}, hub.z), vertex.sine);
    xy picture_cm = {self->spec->skin_width_cm * 5 / 6 - SWATCH_INSET_CM, self->spec->skin_row_cm / 2};
    map_to_skin(self, &vertex, 1, xy_add_scaled(picture_cm, spoke, WHEEL_PICTURE_CM));
    if (is_steered) {
        vertex.swivel[0] = (float)hub.x;
        vertex.swivel[1] = (float)(hub.y - width_m / 2);
    }
    return vertex;
}

/* With no arch cut for it, a wheel stands just proud of the flank, on which its arch is painted. */
static void add_wheel(mesh *side, const coachbuilder *self, double axle_m, bool is_steered)
{
    static const struct {
        size_t sides, ring_count;
        xy rings[4];
    } wheels[MODEL_LEVELS] = {{16, 4, {{0, 0.05}, {1, 0}, {1, 1}, {0, 1}}},
                              {9, 3, {{0, 0}, {1.02, 0}, {1.02, 1}}},
                              {5, 3, {{0, 0}, {1.1, 0}, {1.1, 1}}}};
    double proud_m = self->level == 0 ? -0.005 : 0.012;
    xyz hub = {axle_m, self->shape->width_m / 2 + proud_m, self->spec->wheel_radius_cm * M_PER_CM};
    size_t sides = wheels[self->level].sides;
    grid wheel = {.columns = sides + 1};
    for (size_t ring = 0; ring < wheels[self->level].ring_count; ring++)
        for (size_t i = 0; i <= sides; i++)
            ARRAY_PUSH(&wheel.points,
                       wheel_vertex(self, hub, wheels[self->level].rings[ring],
                                    2 * M_PI * (double)(i % sides) / (double)sides, is_steered && self->level == 0));
    mesh_add_grid(side, &wheel, false);
    ARRAY_FREE(&wheel.points);
}

/* Rings of a rounded oblong, from the middle of the glass to the front of the shell. */
static void add_mirror_rings(mesh *side, const coachbuilder *self, swatch which, const xy *rings, size_t ring_count)
{
    static const xy outline[] = {{1, -0.45}, {1, 0.55},  {0.7, 1},   {-0.8, 0.85},
                                 {-1, 0.4},  {-1, -0.6}, {-0.7, -1}, {0.65, -0.9}};
    xyz centre = coachwork_place(self->body, self->spec->mirror_cm);
    xyz half = xyz_scale(self->spec->mirror_size_cm, M_PER_CM / 2);
    size_t step = self->level == 0 ? 1 : 2;
    grid shell = {.columns = COUNT_OF(outline) / step + 1};
    for (size_t ring = 0; ring < ring_count; ring++)
        for (size_t i = 0; i <= COUNT_OF(outline); i += step) {
            xy out = xy_scale(outline[i % COUNT_OF(outline)], rings[ring].y);
            model_vertex point = plain_surface(self, which);
            xyz_to_floats(xyz_add(centre, (xyz){rings[ring].x * half.x, out.x * half.y, out.y * half.z}),
                          point.position);
            ARRAY_PUSH(&shell.points, point);
        }
    grid_find_normals(&shell);
    mesh_add_grid(side, &shell, false);
    ARRAY_FREE(&shell.points);
}

static void add_door_mirror(mesh *side, const coachbuilder *self)
{
    add_mirror_rings(side, self, SWATCH_GLASS, (xy[]){{-1, 0}, {-1, 1}}, 2);
    add_mirror_rings(side, self, SWATCH_PAINT, (xy[]){{-1, 1}, {0.3, 0.9}, {1.2, 0}}, 3);
    if (self->level > 0)
        return;
    xyz centre = coachwork_place(self->body, self->spec->mirror_cm);
    xyz half = xyz_scale(self->spec->mirror_size_cm, M_PER_CM / 2);
    model_vertex black = plain_surface(self, SWATCH_BLACK);
    mesh_add_box(side, xyz_sub(centre, (xyz){half.x / 2, half.y * 2.2, half.z}),
                 xyz_add(centre, (xyz){half.x / 2, 0, -half.z * 0.6}), &black);
}

/* Built as the left side. */
static mesh build_side(const coachbuilder *self, const grid *half, bool is_at_kerb)
{
    mesh side = {0};
    add_panels(&side, self, half, is_at_kerb && self->spec->skin_rows > 2 ? 2 : 0);
    add_wheel(&side, self, self->axles_m[0], false);
    add_wheel(&side, self, self->axles_m[1], true);
    if (self->level == 0)
        add_wheel_wells(&side, self, half);
    if (self->level < MODEL_LEVELS - 1)
        add_door_mirror(&side, self);
    return side;
}

bool coachwork_build(body_model body, int level, bool has_kerb_on_left, mesh *built, error *err)
{
    const body_shape *shape = body_shape_of(body);
    coachbuilder self = {body,
                         shape,
                         coachwork_of(body),
                         level,
                         shape->nose_m - shape->length_m,
                         {-shape->rear_axle_m, shape->front_axle_m}};
    drawing file;
    if (!drawing_open(&file, shape->name, err))
        return false;
    if (table_row_count(file.cells) < 2) {
        error_set(err, "%s: needs a cross-section at each end; install Causeway again", file.path);
        drawing_close(&file);
        return false;
    }
    grid half = loft(&self, &file);
    for (size_t axle = 0; level == 0 && axle < COUNT_OF(self.axles_m); axle++)
        cut_arch(&half, &self, self.axles_m[axle]);

    *built = build_side(&self, &half, has_kerb_on_left);
    mesh right = build_side(&self, &half, !has_kerb_on_left);
    mesh_add_reflection(built, &right, false);
    mesh_free(&right);
    ARRAY_FREE(&half.points);
    return drawing_close(&file);
}
