#include "artwork/signs.h"

#include "base/array.h"

#include <string.h>

#define DESIGNS "models/signs.svg"
#define FIGURE_WIDTH 29.2 /* of a speed limit, in the designs' units */
#define NAME_BORDER_PX 7.0

static parsed_svg *parse_designs(const sign_writer *self, unsigned value, error *err)
{
    g_autoptr(GString) svg = g_string_new(self->designs);
    g_autofree char *number = g_strdup_printf("%u", value);
    g_autofree char *left = g_strdup_printf("%.1f", -FIGURE_WIDTH * (double)strlen(number) / 2);
    g_string_replace(svg, "{left}", left, 0);
    g_string_replace(svg, "{value}", number, 0);
    g_string_replace(svg, "{narrowing}", value < 100 ? "1" : "0.76", 0);
    g_string_replace(svg, "{hand}", self->custom.side == DRIVE_ON_LEFT ? "-1" : "1", 0);
    return artwork_parse(svg->str, DESIGNS, err);
}

bool sign_writer_open(sign_writer *self, error *err)
{
    *self = (sign_writer){.designs = artwork_read(DESIGNS, err)};
    g_autoptr(parsed_svg) trial = self->designs != NULL ? parse_designs(self, 0, err) : NULL;
    if (trial == NULL) {
        g_clear_pointer(&self->designs, g_free);
        return false;
    }
    self->type = typesetter_create();
    return true;
}

void sign_writer_close(sign_writer *self)
{
    g_free(self->designs);
    typesetter_free(self->type);
}

cairo_t *sign_writer_paint(const sign_writer *self, sign_type type, unsigned value)
{
    static const char *const types[SIGN_TYPE_COUNT] = {
        [SIGN_SPEED_LIMIT] = "limit", [SIGN_STOP] = "stop",       [SIGN_GIVE_WAY] = "give-way",
        [SIGN_NO_ENTRY] = "no-entry", [SIGN_ONE_WAY] = "one-way", [SIGN_ROUNDABOUT] = "roundabout",
        [SIGN_CROSSING] = "crossing", [SIGN_SCHOOL] = "school",   [SIGN_DEAD_END] = "dead-end"};
    static const char *const styles[STYLE_COUNT] = {[STYLE_EUROPEAN] = "european",
                                                    [STYLE_BRITISH] = "british",
                                                    [STYLE_AMERICAN] = "american",
                                                    [STYLE_PACIFIC] = "pacific"};
    const char *owners[] = {self->custom.country, styles[self->custom.style], styles[STYLE_EUROPEAN]};

    cairo_t *face = artwork_create(SIGN_FACE_PX, SIGN_FACE_PX);
    error unexpected; /* the designs were parsed once already */
    g_autoptr(parsed_svg) designs = parse_designs(self, value, &unexpected);
    for (size_t i = 0; designs != NULL && i < COUNT_OF(owners); i++) {
        g_autofree char *id = g_strdup_printf("#%.8s-%s", owners[i], types[type]);
        if (rsvg_handle_has_sub(designs, id)) {
            artwork_paint(face, designs, id);
            break;
        }
    }
    return face;
}

cairo_t *sign_writer_paint_name(const sign_writer *self, const char *name)
{
    static const struct {
        uint32_t ground, letters;
        bool is_in_capitals;
    } plates[STYLE_COUNT] = {[STYLE_EUROPEAN] = {0x143c8c, 0xffffff, false},
                             [STYLE_BRITISH] = {0xf6f6f0, 0x111111, true},
                             [STYLE_AMERICAN] = {0x00693f, 0xffffff, false},
                             [STYLE_PACIFIC] = {0x1552a0, 0xffffff, false}};
    city_style style = self->custom.style;
    xy size = {NAME_FACE_WIDTH_PX, NAME_FACE_HEIGHT_PX};
    cairo_t *face = artwork_create(NAME_FACE_WIDTH_PX, NAME_FACE_HEIGHT_PX);
    artwork_set_colour(face, plates[style].ground);
    cairo_paint(face);
    artwork_set_colour(face, plates[style].letters);
    cairo_rectangle(face, NAME_BORDER_PX, NAME_BORDER_PX, size.x - 2 * NAME_BORDER_PX, size.y - 2 * NAME_BORDER_PX);
    cairo_set_line_width(face, NAME_BORDER_PX / 2);
    cairo_set_line_join(face, CAIRO_LINE_JOIN_ROUND);
    cairo_stroke(face);

    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *letters = plates[style].is_in_capitals ? g_utf8_strup(valid, -1) : g_strdup(valid);
    text_style type = {.size_px = size.y * 0.6, .colour = plates[style].letters << 8 | UINT8_MAX, .is_bold = true};
    typesetter_paint_fitted(self->type, face, xy_scale(size, 0.5), size.x - 6 * NAME_BORDER_PX, type, letters);
    return face;
}
