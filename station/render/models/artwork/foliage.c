#include "artwork/foliage.h"

#include "base/random.h"

#define CROWN_BASE 0.2 /* below this a far tree is only its trunk */
#define FAR_HALF_WIDTH 0.5
#define LIMB_HALF_WIDTH 0.022
#define BARK 0x4d4136

enum {
    CELL_PX = 512, /* a column for each species: its clump above, and its whole tree below */
    LEAF_COUNT = 1500,
    MOST_LIMBS = 8,
    LEAVES_ON_A_TWIG = 25,
    BOUGH_COUNT = 150,
    NEEDLES_ON_A_BOUGH = 14,
    BARK_PX = 40 /* a patch at the top left of the whole broadleaf tree, outside what its mesh shows */
};

typedef struct clump {
    xyz centre;
    xy half_size;
} clump;

typedef struct crown {
    const clump *clumps;
    size_t count;
    double half_width;
} crown;

/* From the back to the front, or from the bottom up, which is the order in which they are painted. */
static crown crown_of(species kind)
{
    static const clump broadleaf[] = {
        {{0.08, 0.19, 0.68}, {0.19, 0.18}},   {{-0.13, 0.17, 0.50}, {0.19, 0.18}},  {{0.15, 0.14, 0.45}, {0.18, 0.17}},
        {{-0.12, 0.06, 0.79}, {0.17, 0.16}},  {{0.23, 0.01, 0.60}, {0.18, 0.17}},   {{0.05, 0.00, 0.84}, {0.17, 0.16}},
        {{-0.23, -0.02, 0.61}, {0.18, 0.17}}, {{-0.17, -0.10, 0.43}, {0.17, 0.16}}, {{0.13, -0.12, 0.73}, {0.17, 0.16}},
        {{0.13, -0.18, 0.47}, {0.18, 0.17}},  {{-0.07, -0.20, 0.64}, {0.19, 0.18}},
    };
    static const clump conifer[] = {
        {{0, 0, 0.30}, {0.25, 0.19}},     {{0.01, 0.02, 0.45}, {0.21, 0.18}}, {{-0.02, 0, 0.60}, {0.17, 0.16}},
        {{0, -0.01, 0.74}, {0.12, 0.14}}, {{0, 0, 0.88}, {0.07, 0.12}},
    };
    return kind == SPECIES_CONIFER ? (crown){conifer, COUNT_OF(conifer), 0.25}
                                   : (crown){broadleaf, COUNT_OF(broadleaf), 0.41};
}

static void set_green(cairo_t *painter, xyz dark, xyz light, double brightness)
{
    xyz green = xyz_mix(dark, light, clamp(brightness, 0, 1));
    cairo_set_source_rgb(painter, green.x, green.y, green.z);
}

static void paint_leaf(cairo_t *painter, xy stalk, xy to_tip)
{
    xy middle = xy_add_scaled(stalk, to_tip, 0.45), out = xy_scale(xy_left(to_tip), 0.32);
    cairo_move_to(painter, stalk.x, stalk.y);
    cairo_line_to(painter, middle.x + out.x, middle.y + out.y);
    cairo_line_to(painter, stalk.x + to_tip.x, stalk.y + to_tip.y);
    cairo_line_to(painter, middle.x - out.x, middle.y - out.y);
    cairo_fill(painter);
}

/* Clumps are painted from -1 to 1, with y up. Later leaves are outermost, and the upper ones catch the sky. */
static void paint_leaves(cairo_t *painter, random_source *dice)
{
    const xyz dark = {0.09, 0.17, 0.07}, light = {0.44, 0.58, 0.22};
    xy twig = {0};
    for (int i = 0; i < LEAF_COUNT; i++) {
        double outwardness = (double)i / LEAF_COUNT;
        if (i % LEAVES_ON_A_TWIG == 0)
            twig = xy_scale(xy_from_heading(random_between(dice, 0, 2 * M_PI)),
                            0.74 * pow(random_between(dice, 0, 1), 0.4));
        xy out = xy_scale(xy_from_heading(random_between(dice, 0, 2 * M_PI)), random_between(dice, 0.02, 0.16));
        set_green(painter, dark, light,
                  0.2 + 0.42 * outwardness + 0.2 * twig.y + 1.1 * out.y + random_between(dice, -0.14, 0.14));
        xy to_tip = xy_from_heading(xy_heading(out) + random_between(dice, -1, 1));
        paint_leaf(painter, xy_add(twig, out), xy_scale(to_tip, random_between(dice, 0.07, 0.1)));
    }
}

static void paint_boughs(cairo_t *painter, random_source *dice)
{
    const xyz dark = {0.05, 0.12, 0.08}, light = {0.24, 0.40, 0.22};
    for (int i = 0; i < BOUGH_COUNT; i++) {
        double height = (double)i / BOUGH_COUNT;
        xy root = {0, mix(-0.2, 0.95, height)};
        xy bough = {random_between(dice, -0.86, 0.86) * (1 - height), -0.5 * (1.1 - height)};
        for (int needle = 1; needle <= NEEDLES_ON_A_BOUGH; needle++) {
            double along = (double)needle / NEEDLES_ON_A_BOUGH;
            xy to_tip = xy_from_heading(xy_heading(bough) + random_between(dice, -0.9, 0.9));
            set_green(painter, dark, light, 0.75 * square(along) + random_between(dice, -0.1, 0.25));
            paint_leaf(painter, xy_add_scaled(root, bough, along), xy_scale(to_tip, 0.14));
        }
    }
}

static cairo_t *paint_clump(species kind)
{
    random_source dice = {kind + 1};
    cairo_t *painter = artwork_create(CELL_PX, CELL_PX);
    cairo_set_antialias(painter, CAIRO_ANTIALIAS_FAST);
    cairo_translate(painter, CELL_PX / 2.0, CELL_PX / 2.0);
    cairo_scale(painter, CELL_PX / 2.0, -CELL_PX / 2.0);
    (kind == SPECIES_CONIFER ? paint_boughs : paint_leaves)(painter, &dice);
    return painter;
}

/* Every other clump is flipped, so that they do not look alike. */
static double flip_of(size_t index)
{
    return index % 2 == 0 ? 1 : -1;
}

typedef struct limb {
    xyz from, to;
    double from_half_width, to_half_width;
} limb;

/* The first is the trunk, and a broadleaf tree has one more for every third clump. */
static size_t list_limbs(species kind, limb limbs[])
{
    crown top = crown_of(kind);
    size_t count = 0;
    limbs[count++] = (limb){{0, 0, -0.03}, {0, 0, 0.55}, LIMB_HALF_WIDTH, LIMB_HALF_WIDTH / 3};
    for (size_t i = 1; kind == SPECIES_BROADLEAF && i < top.count; i += 3)
        limbs[count++] = (limb){
            {0, 0, CROWN_BASE + 0.01 * (double)i}, top.clumps[i].centre, LIMB_HALF_WIDTH / 2, LIMB_HALF_WIDTH / 5};
    return count;
}

static void paint_whole_tree(cairo_t *painter, species kind, cairo_t *leaves)
{
    cairo_save(painter);
    cairo_translate(painter, ((double)kind + FAR_HALF_WIDTH) * CELL_PX, 2 * CELL_PX);
    cairo_scale(painter, CELL_PX, -CELL_PX);
    limb limbs[MOST_LIMBS];
    artwork_set_colour(painter, BARK);
    for (size_t i = list_limbs(kind, limbs); i-- > 0;) {
        cairo_move_to(painter, limbs[i].from.x - limbs[i].from_half_width, limbs[i].from.z);
        cairo_rel_line_to(painter, 2 * limbs[i].from_half_width, 0);
        cairo_line_to(painter, limbs[i].to.x + limbs[i].to_half_width, limbs[i].to.z);
        cairo_rel_line_to(painter, -2 * limbs[i].to_half_width, 0);
        cairo_fill(painter);
    }
    crown top = crown_of(kind);
    cairo_t *small = artwork_halve(leaves);
    for (size_t i = 0; i < top.count; i++) {
        const clump *next = &top.clumps[i];
        cairo_save(painter);
        cairo_translate(painter, next->centre.x, next->centre.z);
        cairo_scale(painter, flip_of(i) * next->half_size.x * 4 / CELL_PX, -next->half_size.y * 4 / CELL_PX);
        cairo_set_source_surface(painter, cairo_get_target(small), -CELL_PX / 4.0, -CELL_PX / 4.0);
        cairo_pattern_set_filter(cairo_get_source(painter), CAIRO_FILTER_BILINEAR);
        cairo_paint(painter);
        cairo_restore(painter);
    }
    artwork_free(small);
    cairo_restore(painter);
}

/* Furrowed, and lighter on one side, so that a flat strip of it looks round. */
static void paint_bark(cairo_t *painter)
{
    random_source dice = {0};
    artwork_set_colour(painter, BARK);
    cairo_rectangle(painter, 0, CELL_PX, BARK_PX, CELL_PX / 2.0);
    cairo_fill(painter);
    for (int i = 0; i < CELL_PX; i++) {
        double across = random_between(&dice, 0, 1), grey = random_between(&dice, 0.1, 0.5) * (0.4 + sin(across * 2.4));
        cairo_set_source_rgba(painter, grey, grey * 0.88, grey * 0.74, 0.7);
        cairo_rectangle(painter, across * (BARK_PX - 2), CELL_PX * random_between(&dice, 1, 1.47), 2, 12);
        cairo_fill(painter);
    }
}

cairo_t *foliage_paint(void)
{
    cairo_t *painter = artwork_create(SPECIES_COUNT * CELL_PX, 2 * CELL_PX);
    for (species kind = 0; kind < SPECIES_COUNT; kind++) {
        cairo_t *leaves = paint_clump(kind);
        cairo_set_source_surface(painter, cairo_get_target(leaves), (double)kind * CELL_PX, 0);
        cairo_paint(painter);
        paint_whole_tree(painter, kind, leaves);
        artwork_free(leaves);
    }
    paint_bark(painter);
    return painter;
}

/* `cell` is in cells of the picture, from its top left. */
static model_vertex card_corner(xyz pivot, xy way, xy cell)
{
    model_vertex corner = {.uv = {(float)(cell.x / SPECIES_COUNT), (float)(cell.y / 2)}};
    xyz_to_floats(pivot, corner.position);
    xyz_to_floats((xyz){way.x, way.y, 0}, corner.cosine);
    return corner;
}

/* An octagon wastes fewer pixels than a square on a round clump. */
static void add_clump(mesh *tree, species kind, const clump *leaves, double flip)
{
    static const xy round[] = {{1, -0.41}, {1, 0.41},   {0.41, 1},   {-0.41, 1},
                               {-1, 0.41}, {-1, -0.41}, {-0.41, -1}, {0.41, -1}};
    static const xy pointed[] = {{1, -1}, {1, -0.6}, {0.1, 1}, {-0.1, 1}, {-1, -0.6}, {-1, -1}};
    const xy *outline = kind == SPECIES_CONIFER ? pointed : round;
    size_t count = kind == SPECIES_CONIFER ? COUNT_OF(pointed) : COUNT_OF(round);
    model_vertex corners[COUNT_OF(round)];
    for (size_t i = 0; i < count; i++)
        corners[i] =
            card_corner(leaves->centre, (xy){outline[i].x * leaves->half_size.x, outline[i].y * leaves->half_size.y},
                        (xy){(double)kind + (1 + flip * outline[i].x) / 2, (1 - outline[i].y) / 2});
    for (size_t i = 1; i + 1 < count; i++)
        mesh_add_triangle(tree, &corners[0], &corners[i], &corners[i + 1]);
}

static void add_limb(mesh *tree, const limb *wood)
{
    double left = 0.1 * BARK_PX / CELL_PX, right = 0.9 * BARK_PX / CELL_PX;
    mesh_add_quad(tree, (model_vertex[]){card_corner(wood->from, (xy){-wood->from_half_width, 0}, (xy){left, 1.48}),
                                         card_corner(wood->from, (xy){wood->from_half_width, 0}, (xy){right, 1.48}),
                                         card_corner(wood->to, (xy){wood->to_half_width, 0}, (xy){right, 1.02}),
                                         card_corner(wood->to, (xy){-wood->to_half_width, 0}, (xy){left, 1.02})});
}

static model_vertex far_corner(species kind, double pivot_z, xy place)
{
    return card_corner((xyz){0, 0, pivot_z}, (xy){place.x, place.y - pivot_z},
                       (xy){(double)kind + FAR_HALF_WIDTH + place.x, 2 - place.y});
}

/* The crown turns about its middle, and the trunk leans to meet it, so that the foot stays where it stands. */
static void add_far_tree(mesh *tree, species kind)
{
    const double middle_z = 0.6, base_z = kind == SPECIES_CONIFER ? CROWN_BASE / 2 : CROWN_BASE;
    double wide = crown_of(kind).half_width, narrow = kind == SPECIES_CONIFER ? wide / 5 : wide;
    double trunk = 2 * LIMB_HALF_WIDTH;
    mesh_add_quad(tree, (model_vertex[]){far_corner(kind, middle_z, (xy){-wide, base_z}),
                                         far_corner(kind, middle_z, (xy){wide, base_z}),
                                         far_corner(kind, middle_z, (xy){narrow, 1}),
                                         far_corner(kind, middle_z, (xy){-narrow, 1})});
    mesh_add_quad(tree, (model_vertex[]){far_corner(kind, 0, (xy){-trunk, 0}), far_corner(kind, 0, (xy){trunk, 0}),
                                         far_corner(kind, middle_z, (xy){trunk, base_z}),
                                         far_corner(kind, middle_z, (xy){-trunk, base_z})});
}

mesh foliage_build(species kind, int level)
{
    mesh tree = {0};
    if (level > 0) {
        add_far_tree(&tree, kind);
        return tree;
    }
    crown top = crown_of(kind);
    limb limbs[MOST_LIMBS];
    for (size_t i = top.count; i-- > 0;) /* the front first, which spares shading what it covers */
        add_clump(&tree, kind, &top.clumps[i], flip_of(i));
    for (size_t i = list_limbs(kind, limbs); i-- > 0;)
        add_limb(&tree, &limbs[i]);
    return tree;
}
