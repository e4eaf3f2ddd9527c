#include "draw/canvas.h"

#include "base/array.h"
#include "draw/attributes.h"
#include "draw/shader.h"

#include <glib.h>

enum {
    ATLAS_SIZE_PX = 2048,
    TEXT_MARGIN_PX = 3 /* for ink that strays outside the lines */
};

/* The numbers are those of canvas.frag. */
typedef enum shape_kind {
    SHAPE_BOX,
    SHAPE_ARC,
    SHAPE_TEXT
} shape_kind;

typedef struct shape {
    float centre[2], half_size[2];
    float axis[2], kind, thickness; /* no thickness: filled */
    float detail[4];                /* box: corner radius; arc: radius and half sweep; text: its middle in the atlas */
    float colour[4];
} shape;

/* Whole texts are painted once and kept, in rows, in an atlas that is emptied when it is full. */
typedef struct atlas {
    GLuint texture;
    GHashTable *places; /* of a canvas_box for each style and text */
    int next_x, row_y, row_height;
} atlas;

struct canvas {
    GLuint program, vertex_array, buffer;
    typesetter *type;
    atlas texts;
    xy size_px;
    ARRAY(shape) shapes;
};

static void create_buffer(canvas *self)
{
    glGenVertexArrays(1, &self->vertex_array);
    glGenBuffers(1, &self->buffer);
    glBindVertexArray(self->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    attributes_take_vectors(0, sizeof(shape), true);
    glBindVertexArray(0);
}

static atlas create_atlas(void)
{
    atlas texts = {.places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    glGenTextures(1, &texts.texture);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, texts.texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, ATLAS_SIZE_PX, ATLAS_SIZE_PX, 0, GL_RED, GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    return texts;
}

canvas *canvas_create(error *err)
{
    GLuint program = shader_load("canvas", NULL, err);
    if (program == 0)
        return NULL;
    canvas *self = g_new0(canvas, 1);
    self->program = program;
    self->type = typesetter_create();
    self->texts = create_atlas();
    create_buffer(self);
    return self;
}

void canvas_free(canvas *self)
{
    if (self == NULL)
        return;
    glDeleteProgram(self->program);
    glDeleteVertexArrays(1, &self->vertex_array);
    glDeleteBuffers(1, &self->buffer);
    glDeleteTextures(1, &self->texts.texture);
    g_hash_table_unref(self->texts.places);
    typesetter_free(self->type);
    ARRAY_FREE(&self->shapes);
    g_free(self);
}

void canvas_begin(canvas *self, int width_px, int height_px)
{
    self->size_px = (xy){width_px, height_px};
    self->shapes.count = 0;
}

xy canvas_size(const canvas *self)
{
    return self->size_px;
}

void canvas_end(canvas *self)
{
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glUseProgram(self->program);
    glUniform2f(glGetUniformLocation(self->program, "size_px"), (float)self->size_px.x, (float)self->size_px.y);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, self->texts.texture);
    glBindVertexArray(self->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(self->shapes.count * sizeof(shape)), self->shapes.items, GL_STREAM_DRAW);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)self->shapes.count);
    glBindVertexArray(0);
    glDisable(GL_BLEND);
    self->shapes.count = 0;
}

/* Adds an upright shape, for the caller to finish. */
static shape *add_shape(canvas *self, shape_kind kind, xy centre, xy half_size, uint32_t colour)
{
    shape added = {.centre = {(float)centre.x, (float)centre.y},
                   .half_size = {(float)half_size.x, (float)half_size.y},
                   .axis = {1, 0},
                   .kind = (float)kind};
    for (unsigned i = 0; i < 4; i++)
        added.colour[i] = (float)(colour >> (24 - 8 * i) & UINT8_MAX) / UINT8_MAX;
    ARRAY_PUSH(&self->shapes, added);
    return &ARRAY_LAST(&self->shapes);
}

static void turn(shape *turned, double angle_rad)
{
    turned->axis[0] = (float)cos(angle_rad);
    turned->axis[1] = (float)sin(angle_rad);
}

static shape *add_box(canvas *self, xy centre, xy half_size, double corner_radius_px, uint32_t colour)
{
    shape *box = add_shape(self, SHAPE_BOX, centre, half_size, colour);
    box->detail[0] = (float)fmin(corner_radius_px, fmin(half_size.x, half_size.y));
    return box;
}

void canvas_outline(canvas *self, canvas_box box, double corner_radius_px, double thickness_px, uint32_t colour)
{
    if (!(box.width > 0 && box.height > 0))
        return;
    xy half_size = {box.width / 2, box.height / 2};
    add_box(self, xy_add((xy){box.x, box.y}, half_size), half_size, corner_radius_px, colour)->thickness =
        (float)thickness_px;
}

void canvas_fill(canvas *self, canvas_box box, double corner_radius_px, uint32_t colour)
{
    canvas_outline(self, box, corner_radius_px, 0, colour);
}

void canvas_line(canvas *self, xy from, xy to, double thickness_px, uint32_t colour)
{
    xy half_size = {(xy_distance(from, to) + thickness_px) / 2, thickness_px / 2};
    turn(add_box(self, xy_mix(from, to, 0.5), half_size, thickness_px, colour), xy_heading(xy_sub(to, from)));
}

void canvas_disc(canvas *self, xy centre, double radius_px, uint32_t colour)
{
    add_box(self, centre, (xy){radius_px, radius_px}, radius_px, colour);
}

void canvas_arc(canvas *self, xy centre, double radius_px, double from_rad, double to_rad, double thickness_px,
                uint32_t colour)
{
    double reach_px = radius_px + thickness_px / 2;
    shape *arc = add_shape(self, SHAPE_ARC, centre, (xy){reach_px, reach_px}, colour);
    turn(arc, (from_rad + to_rad) / 2);
    arc->thickness = (float)thickness_px;
    arc->detail[0] = (float)radius_px;
    arc->detail[1] = (float)(fabs(to_rad - from_rad) / 2);
}

/* Shapes that wait for the texts in a full atlas are drawn before it is emptied. */
static canvas_box find_room(canvas *self, int width, int height)
{
    atlas *texts = &self->texts;
    if (texts->next_x + width > ATLAS_SIZE_PX) {
        texts->row_y += texts->row_height;
        texts->next_x = texts->row_height = 0;
    }
    if (texts->row_y + height > ATLAS_SIZE_PX) {
        canvas_end(self);
        g_hash_table_remove_all(texts->places);
        texts->next_x = texts->row_y = texts->row_height = 0;
    }
    canvas_box room = {texts->next_x, texts->row_y, width, height};
    texts->next_x += width;
    texts->row_height = MAX(texts->row_height, height);
    return room;
}

static canvas_box paint_into_atlas(canvas *self, text_style style, const char *text)
{
    xy size = typesetter_measure(self->type, style, text);
    int width = (int)fmin(size.x + 2 * TEXT_MARGIN_PX, ATLAS_SIZE_PX);
    int height = (int)fmin(size.y + 2 * TEXT_MARGIN_PX, ATLAS_SIZE_PX);
    canvas_box room = find_room(self, width, height);

    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_A8, width, height);
    cairo_t *painter = cairo_create(image);
    style.colour = UINT32_MAX;
    typesetter_paint(self->type, painter, (xy){TEXT_MARGIN_PX, TEXT_MARGIN_PX}, style, text);
    cairo_destroy(painter);
    cairo_surface_flush(image);

    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, self->texts.texture);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, cairo_image_surface_get_stride(image));
    glTexSubImage2D(GL_TEXTURE_2D, 0, (int)room.x, (int)room.y, width, height, GL_RED, GL_UNSIGNED_BYTE,
                    cairo_image_surface_get_data(image));
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    cairo_surface_destroy(image);
    return room;
}

static canvas_box place_in_atlas(canvas *self, text_style style, const char *text)
{
    g_autofree char *key = g_strdup_printf("%.2f %.1f %d %d %d %.*s", style.size_px, style.wrap_px, style.align,
                                           style.is_bold, style.is_monospaced, TEXT_MOST_BYTES, text);
    const canvas_box *known = g_hash_table_lookup(self->texts.places, key);
    if (known != NULL)
        return *known;
    canvas_box place = paint_into_atlas(self, style, text);
    g_hash_table_insert(self->texts.places, g_steal_pointer(&key), g_memdup2(&place, sizeof place));
    return place;
}

static xy size_of_text(canvas_box place)
{
    return (xy){place.width - 2 * TEXT_MARGIN_PX, place.height - 2 * TEXT_MARGIN_PX};
}

xy canvas_text(canvas *self, xy at, text_style style, const char *text)
{
    static const double share_to_the_left[] = {[TEXT_LEFT] = 0, [TEXT_CENTRE] = 0.5, [TEXT_RIGHT] = 1};
    canvas_box place = place_in_atlas(self, style, text);
    xy size = size_of_text(place);
    xy corner = {round(at.x - size.x * share_to_the_left[style.align]), round(at.y)};
    shape *label = add_shape(self, SHAPE_TEXT, xy_add_scaled(corner, size, 0.5),
                             (xy){place.width / 2, place.height / 2}, style.colour != 0 ? style.colour : UINT32_MAX);
    label->detail[0] = (float)(place.x + place.width / 2);
    label->detail[1] = (float)(place.y + place.height / 2);
    return size;
}

xy canvas_measure(canvas *self, text_style style, const char *text)
{
    return size_of_text(place_in_atlas(self, style, text));
}
