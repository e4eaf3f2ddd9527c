#include "buildings/roof.h"

#define ON_PLANE_M 1e-6

enum {
    MOST_PLANES = 4
};

/* Its height over the eaves at the frame's middle, and how that changes in plan. */
typedef struct plane {
    double height_m;
    xy slope;
} plane;

/* The part of the ring that one plane covers. Points are from the frame's middle. */
typedef struct facet {
    xy points[MOST_EAR_POINTS];
    bool is_on_wall[MOST_EAR_POINTS]; /* the side that starts at each point */
    size_t count;
    uint8_t indices[3 * MOST_EAR_POINTS];
    size_t index_count;
} facet;

static double height_at(plane surface, xy point)
{
    return surface.height_m + xy_dot(surface.slope, point);
}

static size_t choose_planes(const building_design *design, frame box, plane planes[MOST_PLANES])
{
    if (design->is_ridge_across)
        box = (frame){box.middle, xy_left(box.along), box.half_width_m, box.half_length_m};
    double rise_m = design->roof_rise_m;
    xy side_slope = xy_scale(xy_left(box.along), rise_m / greater(box.half_width_m, ON_PLANE_M));
    if (design->roof == ROOF_FLAT || design->roof == ROOF_LEAN_TO) {
        planes[0] = (plane){rise_m / 2, xy_scale(side_slope, 0.5)};
        return 1;
    }
    double run_m = design->roof == ROOF_PYRAMID ? box.half_length_m : lesser(box.half_width_m, box.half_length_m);
    double pitch = rise_m / greater(run_m, ON_PLANE_M);
    planes[0] = (plane){rise_m, side_slope};
    planes[1] = (plane){rise_m, xy_scale(side_slope, -1)};
    planes[2] = (plane){pitch * box.half_length_m, xy_scale(box.along, pitch)};
    planes[3] = (plane){pitch * box.half_length_m, xy_scale(box.along, -pitch)};
    return design->roof == ROOF_GABLED ? 2 : MOST_PLANES;
}

static bool facet_add(facet *self, xy point, bool is_on_wall)
{
    if (self->count == MOST_EAR_POINTS)
        return false;
    self->points[self->count] = point;
    self->is_on_wall[self->count++] = is_on_wall;
    return true;
}

/* Keeps the part where `own` is below `other`, by Sutherland and Hodgman's method. */
static bool facet_clip(const facet *whole, plane own, plane other, facet *kept)
{
    kept->count = 0;
    for (size_t i = 0; i < whole->count; i++) {
        xy from = whole->points[i];
        xy to = whole->points[i + 1 < whole->count ? i + 1 : 0];
        double from_m = height_at(other, from) - height_at(own, from);
        double to_m = height_at(other, to) - height_at(own, to);
        bool is_from_kept = from_m >= 0;
        if (is_from_kept && !facet_add(kept, from, whole->is_on_wall[i]))
            return false;
        if (is_from_kept != (to_m >= 0) &&
            !facet_add(kept, xy_mix(from, to, from_m / (from_m - to_m)), !is_from_kept && whole->is_on_wall[i]))
            return false;
    }
    return true;
}

static bool cut_facet(facet *self, ring outline, xy middle, const plane *planes, size_t count, size_t own)
{
    /* Each clip goes from one of the two to the other, and the last must end in `self`. */
    facet spare;
    facet *from = count % 2 == 1 ? self : &spare;
    from->count = 0;
    for (size_t i = 0; i < outline.count; i++)
        if (!facet_add(from, xy_sub(outline.points[i], middle), true))
            return false;
    for (size_t other = 0; other < count; other++) {
        if (other == own)
            continue;
        facet *to = from == self ? &spare : self;
        if (!facet_clip(from, planes[own], planes[other], to))
            return false;
        from = to;
    }
    ring part = {from->points, from->count};
    self->index_count = ring_triangulate(part, self->indices);
    return self->index_count > 0 || ring_area_m2(part) < ON_PLANE_M;
}

static void add_facet(mesher *built, const facet *part, plane surface, finish look, xyz middle)
{
    xyz normal = xyz_unit((xyz){-surface.slope.x, -surface.slope.y, 1});
    bool is_flat = look.material == MATERIAL_FLAT_ROOF;
    xy uphill = xy_unit(surface.slope);
    uint32_t first = (uint32_t)built->mesh.vertices.count;
    for (size_t i = 0; i < part->count; i++) {
        xy point = part->points[i];
        xyz at = xyz_add(middle, xyz_at(point, height_at(surface, point)));
        xy uv_m = is_flat ? xy_sub(xy_of(at), built->origin)
                          : (xy){xy_cross(point, uphill), xy_dot(point, uphill) / normal.z};
        mesher_add_vertex(built, look, at, normal, uv_m);
    }
    for (size_t i = 0; i < part->index_count; i += 3)
        mesher_add_triangle(built, RUN_STANDING, first + part->indices[i], first + part->indices[i + 1],
                            first + part->indices[i + 2]);
}

static void add_gables(mesher *built, const facet *part, plane surface, finish look, xyz middle)
{
    look.material = MATERIAL_WALL;
    for (size_t i = 0; i < part->count; i++) {
        xy from = part->points[i];
        xy to = part->points[i + 1 < part->count ? i + 1 : 0];
        if (part->is_on_wall[i])
            mesher_add_upright(built, look,
                               (upright){xy_add(xy_of(middle), from),
                                         xy_add(xy_of(middle), to),
                                         {middle.z, middle.z},
                                         {middle.z + height_at(surface, from), middle.z + height_at(surface, to)}});
    }
}

bool build_roof(mesher *built, ring outline, frame box, const building_design *design, double eaves_z_m)
{
    plane planes[MOST_PLANES];
    facet facets[MOST_PLANES];
    size_t count = choose_planes(design, box, planes);
    for (size_t i = 0; i < count; i++)
        if (!cut_facet(&facets[i], outline, box.middle, planes, count, i))
            return false;
    for (size_t i = 0; i < count; i++) {
        add_facet(built, &facets[i], planes[i], design->roofing, xyz_at(box.middle, eaves_z_m));
        if (design->roof != ROOF_FLAT)
            add_gables(built, &facets[i], planes[i], design->walls, xyz_at(box.middle, eaves_z_m));
    }
    return true;
}
