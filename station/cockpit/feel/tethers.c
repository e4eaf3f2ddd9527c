#include "feel/tethers.h"

#include "base/array.h"
#include "base/translate.h"

#include <glib.h>

#define FORGOTTEN_AFTER_S 0.6
#define FULL_TENSION_N 6000.0
#define TAUT_N 150.0
#define LOWEST_M 0.36 /* below the eyes, where a slack rope lies on the road */
#define THIN_M 0.012  /* the rope's radius, which swells with its tension so that a wave is seen to pass */
#define SWOLLEN_M 0.035
#define BAR_RADIUS_M 0.035

enum {
    MOST_SEEN_ROPES = 16,
    MOST_NOTICES_WAITING = 8,
    ROPE_PIECES = 24,
    STRANDS = 12
};

typedef struct seen_rope {
    feeling word;
    double heard_t;
} seen_rope;

typedef struct rope {
    xyz ends[2];
    bool is_bar;
    double length_m;
    const float *tensions_n;
    size_t tension_count;
} rope;

struct tethers {
    seen_rope ropes[MOST_SEEN_ROPES];
    GQueue notices; /* of static texts, not yet translated */
    ARRAY(shown_thing) things;
    ARRAY(shown_slice) slices;
    ARRAY(scene_line) lines;
};

tethers *tethers_create(void)
{
    return g_new0(tethers, 1);
}

void tethers_free(tethers *self)
{
    if (self == NULL)
        return;
    g_queue_clear(&self->notices);
    ARRAY_FREE(&self->things);
    ARRAY_FREE(&self->slices);
    ARRAY_FREE(&self->lines);
    g_free(self);
}

static const char *words_for(const feeling *item)
{
    static const char *const roles[ROLE_COUNT] = {
        [ROLE_ROPE_FRONT] = TR_LATER("You are towing with a rope. Take up the slack gently."),
        [ROLE_ROPE_BACK] = TR_LATER("You are being towed with a rope. Steer, and keep it taut with the brake."),
        [ROLE_BAR_FRONT] = TR_LATER("You are towing with a bar."),
        [ROLE_BAR_BACK] = TR_LATER("You are being towed with a bar. Steer to follow."),
        [ROLE_LEARNER] = TR_LATER("Your instructor is beside you, and has a brake."),
        [ROLE_INSTRUCTOR] =
            TR_LATER("You are beside the learner. Your brake overrides; the hitch button links the wheels."),
    };
    static const char *const causes[CAUSE_COUNT] = {
        [CAUSE_UNHITCHED] = TR_LATER("You are uncoupled."),
        [CAUSE_SNAPPED] = TR_LATER("The tow has snapped."),
        [CAUSE_SILENCE] = TR_LATER("Your partner's link was lost, so you are uncoupled."),
        [CAUSE_MOVED] = TR_LATER("A car was moved, so you are uncoupled."),
        [CAUSE_REFUSED] = TR_LATER("To hitch, stop in line with another driver, within 8 m."),
    };
    if (item->kind == FEELING_COUPLING)
        return item->terms.wheel_link > 0 ? TR_LATER("The two steering wheels are linked. Hold yours lightly.")
                                          : roles[item->code];
    if (item->kind == FEELING_TAKEOVER)
        return item->code ? TR_LATER("The instructor has control.") : TR_LATER("The learner has control.");
    return item->kind == FEELING_PARTING ? causes[item->code] : NULL;
}

void tethers_take(tethers *self, const news *item)
{
    feeling word;
    if (!feeling_of_news(&word, item))
        return;
    if (word.kind == FEELING_ROPE)
        self->ropes[word.id % MOST_SEEN_ROPES] = (seen_rope){word, item->received_t};
    const char *words = words_for(&word);
    if (words != NULL && self->notices.length < MOST_NOTICES_WAITING)
        g_queue_push_tail(&self->notices, (char *)words);
}

const char *tethers_next_notice(tethers *self)
{
    const char *text = g_queue_pop_head(&self->notices);
    return text != NULL ? TR(text) : NULL;
}

char *tethers_status(const feel_sample *felt)
{
    if (felt->role == ROLE_NONE)
        return NULL;
    return g_strdup_printf(TR("Coupled across %.0f ms: usable up to %.1f Hz"), felt->delay_s * MS_PER_S,
                           coupling_bandwidth_hz(felt->delay_s));
}

static xyz shifted(xyz point, xyz centre, const thing_shift *moved)
{
    xy arm = xy_to_world(xy_of(xyz_sub(point, centre)), xy_from_heading(moved->turn_rad));
    return xyz_at(xy_add(xy_add(xy_of(centre), moved->offset), arm), point.z);
}

static void shift_thing(tethers *self, shown_thing *thing, const thing_shift *moved)
{
    size_t first = self->slices.count;
    for (size_t index = 0; index < thing->slice_count; index++) {
        shown_slice slice = thing->slices[index];
        slice.centre = shifted(slice.centre, thing->state.position, moved);
        slice.heading_rad += moved->turn_rad;
        self->slices.items[self->slices.count++] = slice;
    }
    thing->slices = thing->slice_count > 0 ? &self->slices.items[first] : NULL;
    thing->state.position = shifted(thing->state.position, thing->state.position, moved);
    thing->state.heading_rad += moved->turn_rad;
}

/* The learner's car is left out for the instructor, who sits in it. */
static void move_things(tethers *self, const feel_sample *felt, scene *frame)
{
    size_t most_slices = 0;
    for (size_t index = 0; index < frame->thing_count; index++)
        most_slices += frame->things[index].slice_count;
    self->slices.count = 0;
    /* A prop may have two shifts, and its slices must not move meanwhile. */
    while (self->slices.count < 2 * most_slices)
        ARRAY_PUSH(&self->slices, (shown_slice){0});
    self->slices.count = self->things.count = 0;
    for (size_t index = 0; index < frame->thing_count; index++) {
        shown_thing thing = frame->things[index];
        for (size_t other = 0; other < felt->shift_count; other++)
            if (felt->shifts[other].id == thing.id)
                shift_thing(self, &thing, &felt->shifts[other]);
        if (felt->role != ROLE_INSTRUCTOR || thing.id != felt->partner_id)
            ARRAY_PUSH(&self->things, thing);
    }
    frame->things = self->things.items;
    frame->thing_count = self->things.count;
}

static double tension_at(const rope *drawn, double share)
{
    double place = share * (double)(drawn->tension_count - 1);
    size_t below = MIN((size_t)place, drawn->tension_count - 2);
    return mix(drawn->tensions_n[below], drawn->tensions_n[below + 1], place - (double)below);
}

/* From white through yellow to red under tension, and to blue in compression. */
static uint32_t colour_of(double tension_n)
{
    double share = sqrt(fmin(1, fabs(tension_n) / FULL_TENSION_N));
    xyz colour =
        tension_n >= 0 ? (xyz){1, fmin(1, 2 - 2 * share), fmax(0, 1 - 2 * share)} : (xyz){1 - share, 1 - share / 2, 1};
    colour = xyz_scale(colour, UINT8_MAX);
    return (uint32_t)colour.x << 24 | (uint32_t)colour.y << 16 | (uint32_t)colour.z << 8 | UINT8_MAX;
}

static xyz strand_point(const rope *drawn, int piece, int strand)
{
    double share = (double)piece / ROPE_PIECES;
    double tension_n = fabs(tension_at(drawn, share));
    xyz along = xyz_sub(drawn->ends[1], drawn->ends[0]);
    double span_m = xyz_length(along);
    /* A parabola that is longer than its chord by e hangs sqrt(3 e chord / 8) below it. */
    double sag_m =
        drawn->is_bar ? 0
                      : sqrt(3 * fmax(0, drawn->length_m - span_m) * span_m / 8) * (1 - smoothstep(tension_n / TAUT_N));
    double radius_m = drawn->is_bar ? BAR_RADIUS_M : mix(THIN_M, SWOLLEN_M, sqrt(fmin(1, tension_n / FULL_TENSION_N)));
    xy round = xy_scale(xy_from_heading(2 * M_PI * strand / STRANDS), radius_m);
    xyz aside = xyz_at(xy_scale(xy_left(xy_unit(xy_of(along))), round.x),
                       round.y - fmin(4 * sag_m * share * (1 - share), LOWEST_M));
    return xyz_add(xyz_mix(drawn->ends[0], drawn->ends[1], share), aside);
}

static void draw_rope(tethers *self, const rope *drawn)
{
    for (int piece = 0; piece < ROPE_PIECES; piece++) {
        uint32_t colour = colour_of(tension_at(drawn, (piece + 0.5) / ROPE_PIECES));
        for (int strand = 0; strand < STRANDS; strand++)
            ARRAY_PUSH(&self->lines, (scene_line){strand_point(drawn, piece, strand),
                                                  strand_point(drawn, piece + 1, strand + 1), colour});
    }
}

static const shown_thing *find_thing(const scene *frame, uint32_t id)
{
    for (size_t index = 0; index < frame->thing_count; index++)
        if (frame->things[index].id == id)
            return &frame->things[index];
    return NULL;
}

static void draw_between(tethers *self, const shown_thing *first, const shown_thing *second, bool is_first_in_front,
                         rope drawn)
{
    if (first == NULL || second == NULL)
        return;
    drawn.ends[0] = tow_eye_in_world(first->model, &first->state, is_first_in_front);
    drawn.ends[1] = tow_eye_in_world(second->model, &second->state, !is_first_in_front);
    draw_rope(self, &drawn);
}

void tethers_draw(tethers *self, const feel_sample *felt, scene *frame)
{
    self->lines.count = 0;
    if (felt != NULL && (felt->shift_count > 0 || felt->role == ROLE_INSTRUCTOR))
        move_things(self, felt, frame);
    if (felt != NULL && frame->car != NULL && role_tows(felt->role))
        draw_between(self, &frame->car->thing, find_thing(frame, felt->partner_id), role_is_in_front(felt->role),
                     (rope){.is_bar = role_has_bar(felt->role),
                            .length_m = felt->rope_length_m,
                            .tensions_n = felt->tensions_n,
                            .tension_count = ROPE_POINTS});
    for (size_t index = 0; index < MOST_SEEN_ROPES; index++) {
        const feeling *word = &self->ropes[index].word;
        const float tensions_n[] = {(float)word->rope.front_n, (float)word->rope.back_n};
        if (word->id != 0 && frame->t - self->ropes[index].heard_t < FORGOTTEN_AFTER_S)
            draw_between(self, find_thing(frame, word->id), find_thing(frame, word->number), true,
                         (rope){.is_bar = role_has_bar(word->code),
                                .length_m = word->rope.length_m,
                                .tensions_n = tensions_n,
                                .tension_count = 2});
    }
    if (self->lines.count == 0)
        return;
    for (size_t index = 0; index < frame->line_count; index++)
        ARRAY_PUSH(&self->lines, frame->lines[index]);
    frame->lines = self->lines.items;
    frame->line_count = self->lines.count;
}
