/* The models' shapes, artwork and logic, with no OpenGL. */
#include "artwork/signs.h"
#include "base/random.h"
#include "models/actors.h"
#include "models/faces.h"
#include "models/wipers.h"
#include "scene/rhythms.h"
#include "shapes/coachwork.h"
#include "shapes/parts.h"
#include "support/testing.h"

#include <string.h>

static mesh build(body_model body, int level)
{
    mesh built = {0};
    error err;
    assert_that(coachwork_of(body) != NULL ? coachwork_build(body, level, false, &built, &err)
                                           : parts_build(body_shape_of(body)->name, level, &built, &err),
                "%s", err.message);
    return built;
}

static xyz corner_of(const mesh *shape, size_t index)
{
    const model_vertex *vertex = &shape->vertices.items[shape->indices.items[index]];
    return xyz_add(xyz_from_floats(vertex->position), xyz_from_floats(vertex->cosine));
}

static double reach_towards(const mesh *shape, xyz way)
{
    double farthest = -INFINITY;
    for (size_t i = 0; i < shape->indices.count; i++)
        farthest = fmax(farthest, xyz_dot(corner_of(shape, i), way));
    return farthest;
}

TEST(what_is_drawn_is_as_large_as_what_collides_at_every_level)
{
    static const body_model bodies[] = {BODY_HATCHBACK, BODY_SALOON, BODY_VAN, BODY_BUS,
                                        BODY_CYCLIST,   BODY_CONE,   BODY_BALL};
    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        for (int level = 0; level < MODEL_LEVELS; level++) {
            const body_shape *shape = body_shape_of(bodies[i]);
            double slack_m = level == 0 ? 0.04 : 0.13;
            mesh built = build(bodies[i], level);
            assert_near(reach_towards(&built, (xyz){1, 0, 0}), shape->nose_m, slack_m);
            assert_near(reach_towards(&built, (xyz){-1, 0, 0}), shape->length_m - shape->nose_m, slack_m);
            assert_near(reach_towards(&built, (xyz){0, 0, 1}), shape->height_m, slack_m);
            assert_near(reach_towards(&built, (xyz){0, 0, -1}), 0, slack_m);
            assert_between(reach_towards(&built, (xyz){0, 1, 0}) - shape->width_m / 2, -slack_m, 0.3); /* mirrors */
            mesh_free(&built);
        }
}

/* Möller and Trumbore's test. 1 when the nearest triangle faces the ray, -1 when it faces away, and 0 for none. */
static int first_face_met(const mesh *shape, xyz from, xyz way)
{
    double nearest_m = INFINITY;
    int facing = 0;
    for (size_t i = 0; i < shape->indices.count; i += 3) {
        xyz corner = corner_of(shape, i), offset = xyz_sub(from, corner);
        xyz first = xyz_sub(corner_of(shape, i + 1), corner), second = xyz_sub(corner_of(shape, i + 2), corner);
        xyz across = xyz_cross(way, second), lift = xyz_cross(offset, first);
        double scale = xyz_dot(first, across);
        double u = xyz_dot(offset, across) / scale, v = xyz_dot(way, lift) / scale,
               along_m = xyz_dot(second, lift) / scale;
        if (u >= 0 && v >= 0 && u + v <= 1 && along_m > 0 && along_m < nearest_m) {
            nearest_m = along_m;
            facing = scale > 0 ? 1 : -1;
        }
    }
    return facing;
}

TEST(a_vehicle_has_no_holes_and_no_panel_inside_out)
{
    random_source dice = {1};
    for (body_model body = 0; body <= BODY_BUS; body++)
        for (int level = 0; level < MODEL_LEVELS; level++) {
            mesh built = build(body, level);
            for (int ray = 0; ray < 200; ray++) {
                xyz aim = {random_between(&dice, -1.2, 1.2), random_between(&dice, -0.5, 0.5), 0.8};
                xyz back = xyz_at(xy_from_heading(random_between(&dice, 0, 2 * M_PI)), random_between(&dice, 0, 1));
                assert_that(first_face_met(&built, xyz_add(aim, xyz_scale(back, 20)), xyz_scale(back, -1)) == 1,
                            "ray %d sees into the %s at level %d", ray, body_shape_of(body)->name, level);
            }
            mesh_free(&built);
        }
}

TEST(the_cabin_leaves_the_road_clear_from_10_m_and_hides_the_ground_below_the_dashboard)
{
    const xyz eye = {0, 0.36, 0};
    const double eye_height_m = 1.18;
    mesh cabin = {0};
    error err;
    assert_true(parts_build("cockpit", 0, &cabin, &err));
    for (int bearing_deg = -50; bearing_deg <= 20; bearing_deg += 5) {
        xy level = xy_from_heading(radians(bearing_deg));
        for (int distance_m = 10; distance_m < 200; distance_m *= 2)
            assert_that(bearing_deg < -44 ||
                            first_face_met(&cabin, eye, xyz_at(level, -eye_height_m / distance_m)) == 0,
                        "the road is hidden at %d degrees and %d m", bearing_deg, distance_m);
        bool is_covered = false;
        for (int step = 0; step < 200; step++) {
            double dip_deg = 7.03 + 0.2 * step;
            int face = first_face_met(&cabin, eye, xyz_at(level, -tan(radians(dip_deg))));
            is_covered = is_covered || face != 0 || dip_deg > 14;
            assert_that(!is_covered || face == 1, "there is a gap at %d degrees, %.1f down", bearing_deg, dip_deg);
        }
    }
    mesh_free(&cabin);
}

TEST(a_missing_model_is_named)
{
    mesh built = {0};
    error err;
    assert_false(parts_build("tractor", 0, &built, &err));
    assert_non_null(strstr(err.message, "models/tractor.csv"));
}

static cairo_t *paint_sign(sign_custom custom, sign_type type, unsigned value)
{
    sign_writer writer;
    error err;
    assert_that(sign_writer_open(&writer, &err), "%s", err.message);
    writer.custom = custom;
    cairo_t *face = sign_writer_paint(&writer, type, value);
    sign_writer_close(&writer);
    return face;
}

/* Its initial: white, black (k), red, yellow or blue, or a space where there is nothing. */
static char ink_of(uint32_t argb)
{
    if (argb >> 24 < 250)
        return ' ';
    unsigned bright = ((argb >> 16 & 0xff) > 150) * 4U + ((argb >> 8 & 0xff) > 150) * 2U + ((argb & 0xff) > 150);
    return "kb??r?yw"[bright];
}

/* `at` runs from -1 to 1, with y down. */
static char ink_at(cairo_t *face, xy at)
{
    return ink_of(artwork_pixels(
        face)[lround((1 + at.y) * SIGN_FACE_PX / 2) * SIGN_FACE_PX + lround((1 + at.x) * SIGN_FACE_PX / 2)]);
}

TEST(signs_have_the_shapes_and_colours_of_their_country)
{
    static const struct {
        sign_custom custom;
        sign_type type;
        xy at;
        char ink;
    } facts[] = {
        {{.style = STYLE_EUROPEAN}, SIGN_SPEED_LIMIT, {0, -0.72}, 'r'}, /* a red ring */
        {{.style = STYLE_BRITISH}, SIGN_SPEED_LIMIT, {0.62, 0.8}, ' '},
        {{.style = STYLE_AMERICAN}, SIGN_SPEED_LIMIT, {0.62, 0.8}, 'w'}, /* a white board */
        {{STYLE_EUROPEAN, DRIVE_ON_RIGHT, "SE"}, SIGN_SPEED_LIMIT, {0, -0.5}, 'y'},
        {{STYLE_EUROPEAN, DRIVE_ON_RIGHT, "DE"}, SIGN_SPEED_LIMIT, {0, -0.5}, 'w'},
        {{.style = STYLE_EUROPEAN}, SIGN_GIVE_WAY, {-0.8, -0.72}, 'r'}, /* it stands on its point */
        {{.style = STYLE_EUROPEAN}, SIGN_GIVE_WAY, {-0.8, 0.72}, ' '},
        {{.style = STYLE_BRITISH}, SIGN_SCHOOL, {-0.8, 0.72}, 'r'},
        {{STYLE_PACIFIC, DRIVE_ON_LEFT, "IE"}, SIGN_SCHOOL, {0.7, 0}, 'y'}, /* a diamond */
        {{.style = STYLE_AMERICAN}, SIGN_CROSSING, {0.7, 0}, 'y'},
        {{.style = STYLE_EUROPEAN}, SIGN_CROSSING, {0.5, -0.5}, 'b'},
        {{.style = STYLE_AMERICAN}, SIGN_STOP, {0, -0.6}, 'r'},
        {{.style = STYLE_BRITISH}, SIGN_NO_ENTRY, {0, 0}, 'w'},
    };
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        cairo_t *face = paint_sign(facts[i].custom, facts[i].type, 30);
        assert_that(ink_at(face, facts[i].at) == facts[i].ink, "fact %zu: found '%c'", i, ink_at(face, facts[i].at));
        artwork_free(face);
    }
}

TEST(every_style_has_every_sign)
{
    for (city_style style = 0; style < STYLE_COUNT; style++)
        for (sign_type type = 0; type < SIGN_TYPE_COUNT; type++) {
            cairo_t *face = paint_sign((sign_custom){.style = style}, type, 50);
            assert_that(ink_at(face, (xy){0, 0}) != ' ', "style %d lacks sign %d", style, type);
            artwork_free(face);
        }
}

TEST(a_limit_is_in_the_middle_of_its_ring_and_clear_of_it)
{
    static const unsigned limits[] = {5, 30, 80, 100, 120};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        cairo_t *face = paint_sign((sign_custom){0}, SIGN_SPEED_LIMIT, limits[i]);
        const uint32_t *pixels = artwork_pixels(face);
        double left = 1, right = -1;
        for (int pixel = 0; pixel < SIGN_FACE_PX * SIGN_FACE_PX; pixel++)
            if (ink_of(pixels[pixel]) == 'k') {
                left = fmin(left, 2.0 * (pixel % SIGN_FACE_PX) / SIGN_FACE_PX - 1);
                right = fmax(right, 2.0 * (pixel % SIGN_FACE_PX) / SIGN_FACE_PX - 1);
            }
        assert_near(left + right, 0, 0.05);
        assert_between(right, 0.15, 0.55);
        artwork_free(face);
    }
}

TEST(a_roundabout_sign_is_mirrored_where_traffic_keeps_left)
{
    cairo_t *right = paint_sign((sign_custom){.side = DRIVE_ON_RIGHT}, SIGN_ROUNDABOUT, 0);
    cairo_t *left = paint_sign((sign_custom){.side = DRIVE_ON_LEFT}, SIGN_ROUNDABOUT, 0);
    random_source dice = {2};
    int unlike = 0, unlike_its_reflection = 0;
    for (int i = 0; i < 2000; i++) {
        xy at = {random_between(&dice, -0.6, 0.6), random_between(&dice, -0.6, 0.6)};
        unlike += ink_at(right, at) != ink_at(left, at);
        unlike_its_reflection += ink_at(right, at) != ink_at(left, (xy){-at.x, at.y});
    }
    assert_between(unlike, 4 * unlike_its_reflection + 100, 2000);
    artwork_free(right);
    artwork_free(left);
}

TEST(a_thing_fades_in_when_it_arrives_and_out_when_it_leaves)
{
    const double frame_s = 0.05;
    actors cast = {0};
    shown_thing things[] = {{.id = 9}, {.id = 4, .state.velocity = {10, 0, 0}}};
    scene shown = {.things = things, .thing_count = 1};
    actors_update(&cast, &shown, (tunnel_floor_list){0});
    assert_near(cast.now.items[0].presence, 1, 0);
    for (int frame = 1; frame <= 29; frame++) {
        shown.t = frame * frame_s;
        shown.thing_count = frame <= 20 ? 2 : 1;
        actors_update(&cast, &shown, (tunnel_floor_list){0});
        assert_int_equal(cast.now.items[0].thing.id, 4);
        assert_near(cast.now.items[0].presence, fmin(fmin(frame, 30 - frame) * frame_s / ACTOR_FADE_S, 1), 1e-9);
    }
    assert_near(cast.now.items[0].thing.state.position.x, 10 * 9 * frame_s, 1e-9);
    shown.t += 2 * frame_s;
    actors_update(&cast, &shown, (tunnel_floor_list){0});
    assert_int_equal(cast.now.count, 1);
    actors_free(&cast);
}

TEST(wheels_turn_back_when_a_car_reverses)
{
    actors cast = {0};
    shown_thing car = {.state.heading_rad = M_PI / 2};
    scene shown = {.things = &car, .thing_count = 1};
    actors_update(&cast, &shown, (tunnel_floor_list){0});
    car.state.position = (xyz){0.5, -3, 0};
    actors_update(&cast, &shown, (tunnel_floor_list){0});
    assert_near(cast.now.items[0].travelled_m, -3, 1e-9);
    actors_free(&cast);
}

TEST(wipers_never_jump_however_they_are_switched_and_park_when_off)
{
    const double frame_s = 0.01, fastest_rad_s = 4;
    random_source dice = {3};
    wipers blades = {0};
    const double parked_rad = wipers_angle_rad(&blades);
    double angle_rad = parked_rad, highest_rad = 0;
    bool is_on = false;
    for (int frame = 0; frame < 60200; frame++) {
        is_on = frame < 59800 && is_on != random_chance(&dice, 0.006);
        wipers_update(&blades, is_on, frame * frame_s);
        assert_near(wipers_angle_rad(&blades), angle_rad, fastest_rad_s * frame_s);
        angle_rad = wipers_angle_rad(&blades);
        highest_rad = fmax(highest_rad, angle_rad);
    }
    assert_near(angle_rad, parked_rad, 0);
    assert_between(degrees(highest_rad), 80, 110);
}

static int drops_before_the_driver(bool has_wipers_on)
{
    wipers blades = {0};
    wipers_update(&blades, has_wipers_on, 40 * WIPER_PERIOD_S);
    int count = 0;
    for (size_t i = 0; i < MOST_DROPS; i++) {
        drop fallen = wipers_drop(&blades, i);
        count += fallen.strength > 0 && xy_distance(fallen.at, (xy){-0.33, 0.3}) < 0.2;
    }
    return count;
}

TEST(wipers_clear_the_glass_in_front_of_the_driver)
{
    assert_between(drops_before_the_driver(false), 50, MOST_DROPS);
    assert_between(drops_before_the_driver(true), 0, drops_before_the_driver(false) / 5.0);
}

TEST(a_face_in_sight_is_never_painted_over)
{
    faces kept = {0};
    for (int layer = 0; layer < FACE_LAYERS; layer++) {
        kept.layers[layer].key = 100 + (uint64_t)layer;
        kept.layers[layer].last_frame = 7;
    }
    assert_int_equal(faces_spare_layer(&kept, 7), -1);
    assert_int_equal(faces_find(&kept, 100, 8), 0);
    assert_int_equal(faces_find(&kept, 99, 8), -1);
    assert_int_equal(faces_spare_layer(&kept, 8), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_drawn_is_as_large_as_what_collides_at_every_level),
        cmocka_unit_test(a_vehicle_has_no_holes_and_no_panel_inside_out),
        cmocka_unit_test(the_cabin_leaves_the_road_clear_from_10_m_and_hides_the_ground_below_the_dashboard),
        cmocka_unit_test(a_missing_model_is_named),
        cmocka_unit_test(signs_have_the_shapes_and_colours_of_their_country),
        cmocka_unit_test(every_style_has_every_sign),
        cmocka_unit_test(a_limit_is_in_the_middle_of_its_ring_and_clear_of_it),
        cmocka_unit_test(a_roundabout_sign_is_mirrored_where_traffic_keeps_left),
        cmocka_unit_test(a_thing_fades_in_when_it_arrives_and_out_when_it_leaves),
        cmocka_unit_test(wheels_turn_back_when_a_car_reverses),
        cmocka_unit_test(wipers_never_jump_however_they_are_switched_and_park_when_off),
        cmocka_unit_test(wipers_clear_the_glass_in_front_of_the_driver),
        cmocka_unit_test(a_face_in_sight_is_never_painted_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
