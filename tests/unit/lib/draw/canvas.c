/* Shapes and text, drawn by real OpenGL and read back. */
#include "draw/canvas.h"
#include "draw/window.h"
#include "support/places.h"
#include "support/testing.h"

#include <epoxy/gl.h>
#include <glib.h>

enum {
    WIDTH_PX = 400,
    HEIGHT_PX = 200
};

typedef struct easel {
    window *output;
    canvas *page;
} easel;

/* How much was drawn, in whole pixels, and where its middle is. */
typedef struct ink {
    double area_px;
    xy middle;
} ink;

static int open_easel(void **state)
{
    error err;
    g_setenv("SDL_VIDEODRIVER", "offscreen", TRUE);
    easel *self = g_new0(easel, 1);
    *state = self;
    self->output = window_open(&(window_options){.width_px = WIDTH_PX, .height_px = HEIGHT_PX}, &err);
    self->page = self->output != NULL ? canvas_create(&err) : NULL;
    assert_that(self->page != NULL, "%s", err.message);
    return 0;
}

static int close_easel(void **state)
{
    easel *self = *state;
    canvas_free(self->page);
    window_close(self->output);
    g_free(self);
    return 0;
}

static canvas *begin(easel *self)
{
    window_begin_frame(self->output);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    canvas_begin(self->page, WIDTH_PX, HEIGHT_PX);
    return self->page;
}

static ink end(easel *self)
{
    canvas_end(self->page);
    picture drawn = window_read_picture(self->output);
    ink found = {0};
    for (int y = 0; y < HEIGHT_PX; y++)
        for (int x = 0; x < WIDTH_PX; x++) {
            double cover = drawn.rgb[(size_t)(y * WIDTH_PX + x) * 3] / 255.0;
            found.area_px += cover;
            found.middle = xy_add_scaled(found.middle, (xy){x + 0.5, y + 0.5}, cover);
        }
    g_free(drawn.rgb);
    found.middle = xy_scale(found.middle, 1 / found.area_px);
    return found;
}

static void assert_ink(ink found, double area_px, xy middle)
{
    assert_near(found.area_px, area_px, area_px * 0.01);
    assert_near(xy_distance(found.middle, middle), 0, 0.3);
}

TEST(shapes_cover_the_areas_that_geometry_gives_them)
{
    const uint32_t white = 0xffffffff;
    canvas_fill(begin(*state), (canvas_box){10, 20, 100, 50}, 10, 0xff000080);
    assert_ink(end(*state), (5000 - (4 - M_PI) * 100) * 128 / 255, (xy){60, 45});
    canvas_outline(begin(*state), (canvas_box){10, 20, 100, 50}, 0, 3, white);
    assert_ink(end(*state), 5000 - 94 * 44, (xy){60, 45});
    canvas_disc(begin(*state), (xy){300.3, 80}, 40, white);
    assert_ink(end(*state), M_PI * 1600, (xy){300.3, 80});
    canvas_line(begin(*state), (xy){20, 30}, (xy){140, 120}, 6, white);
    assert_ink(end(*state), 150 * 6 + M_PI * 9, (xy){80, 75});

    /* The right half of a ring has its middle 2r / pi from the centre; its round ends pull that in a little. */
    canvas_arc(begin(*state), (xy){200, 100}, 80, 0, M_PI, 2, white);
    assert_ink(end(*state), M_PI * 160 + M_PI, (xy){200 + 160 / M_PI * 160 / 161, 100});
}

static ink write_one(easel *self, text_style style, const char *text)
{
    canvas_text(begin(self), (xy){200, 20}, style, text);
    return end(self);
}

TEST(text_is_aligned_and_wrapped)
{
    assert_near(write_one(*state, (text_style){.size_px = 30, .align = TEXT_CENTRE}, "OHO").middle.x, 200, 1.5);
    assert_between(write_one(*state, (text_style){.size_px = 30, .align = TEXT_RIGHT}, "OHO").middle.x, 155, 175);
    canvas *page = begin(*state);
    xy line = canvas_measure(page, (text_style){0}, "Mirror signal manoeuvre");
    xy block = canvas_measure(page, (text_style){.wrap_px = line.x / 2}, "Mirror signal manoeuvre");
    assert_between(block.x, 1, line.x / 2);
    assert_between(block.y / line.y, 1.9, 3.1);
}

TEST(hebrew_runs_from_the_right_and_arabic_letters_join)
{
    /* A heavy letter, and then two light ones. */
    assert_between(write_one(*state, (text_style){.size_px = 40, .align = TEXT_CENTRE}, "ש י י").middle.x, 204, 240);
    canvas *page = begin(*state);
    text_style large = {.size_px = 40};
    assert_between(canvas_measure(page, large, "ببب").x / canvas_measure(page, large, "ب").x, 1.2, 2.2);
}

TEST(text_stays_text_however_odd_or_long)
{
    canvas *page = begin(*state);
    text_style fixed = {.is_monospaced = true};
    assert_near(canvas_measure(page, fixed, "<b>%s&amp;</b>").x, canvas_measure(page, fixed, "fourteen units").x, 0);
    assert_between(write_one(*state, fixed, "caf\xe9").area_px, write_one(*state, fixed, "caf").area_px + 10, INFINITY);
    g_autofree char *endless = g_strnfill(10000000, 'x');
    assert_between(write_one(*state, fixed, endless).area_px, 100, 2000);
}

TEST(text_survives_the_atlas_filling_up_in_the_same_frame)
{
    ink alone = write_one(*state, (text_style){0}, "Stop");
    canvas *page = begin(*state);
    canvas_text(page, (xy){200, 20}, (text_style){0}, "Stop");
    for (int i = 0; i < 60; i++)
        canvas_text(page, (xy){0, 2 * HEIGHT_PX}, (text_style){.size_px = 300}, text_of("%03d", i));
    assert_ink(end(*state), alone.area_px, alone.middle);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_cover_the_areas_that_geometry_gives_them),
        cmocka_unit_test(text_is_aligned_and_wrapped),
        cmocka_unit_test(hebrew_runs_from_the_right_and_arabic_letters_join),
        cmocka_unit_test(text_stays_text_however_odd_or_long),
        cmocka_unit_test(text_survives_the_atlas_filling_up_in_the_same_frame),
    };
    return cmocka_run_group_tests(tests, open_easel, close_easel);
}
