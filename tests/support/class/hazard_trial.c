#include "support/class/hazard_trial.h"

#include "base/json_file.h"
#include "support/class/learner_rig.h"
#include "support/driving/sketch.h"
#include "support/places.h"

#define AVENUE_M 5000
#define BLOCK_M 250

const char *const HAZARD_TRIAL_NAMES[HAZARD_TRIAL_KINDS] = {
    "child", "braking_leader", "red_light_runner", "pulling_out", "door", "cyclist", "ambulance", "tyre_burst"};

static const char *draw_avenue(const char *name, const char *parking)
{
    const char *path = scratch_path(name);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return path;
    sketch map = sketch_begin(IN_GERMANY);
    g_autoptr(GString) avenue = g_string_new("-2500,0");
    for (int block = 1; block * BLOCK_M < AVENUE_M; block++) {
        int x = block * BLOCK_M - AVENUE_M / 2;
        if (block % 2 == 0)
            sketch_node(&map, text_of("%d,0", x), "highway=traffic_signals");
        sketch_way(&map, text_of("%d,-150 %d,0 %d,150", x, x, x),
                   text_of("highway=residential&sidewalk=both&name=Street %d", block));
        g_string_append_printf(avenue, " %d,0", x);
    }
    sketch_way(&map, g_string_append(avenue, " 2500,0")->str,
               text_of("highway=primary&lanes=2&maxspeed=70&sidewalk=both&name=The Avenue&parking:both=%s", parking));
    return scratch_file(name, sketch_to_xml(&map));
}

const char *avenue_map(void)
{
    return draw_avenue("avenue.osm", "no");
}

const char *avenue_with_bays_map(void)
{
    return draw_avenue("avenue-with-bays.osm", "lane");
}

/* The avenue runs east, so all is judged by x and y alone, with none of the station's own geometry. */
typedef struct witness {
    const char *kind;
    const city_road *avenue;
    double avenue_y, van_inner_y, van_front_x;
    double seen_s;
} witness;

static bool is_child_in_view(const witness *self, const motion_state *own, const motion_state *child)
{
    double eye_y = own->position.y + 0.35, outwards = copysign(1, self->van_inner_y - self->avenue_y);
    double share = (self->van_front_x - own->position.x) / (child->position.x - own->position.x);
    return outwards * (mix(eye_y, child->position.y - outwards * body_shape_of(BODY_CHILD)->nose_m, share) -
                       self->van_inner_y) <
           0;
}

/* How far the nearest part is behind the centre, or NAN while the thing is no hazard. */
static double showing_m(witness *self, const motion_state *own, const shown_thing *thing)
{
    const body_shape *shape = body_shape_of(thing->model);
    const motion_state *state = &thing->state;
    double tail_m = shape->length_m - shape->nose_m;
    if (thing->model == BODY_VAN && strcmp(self->kind, "child") == 0) {
        self->van_inner_y = state->position.y - copysign(shape->width_m / 2, state->position.y - self->avenue_y);
        self->van_front_x = state->position.x + shape->nose_m;
        return NAN;
    }
    if (thing->model == BODY_CHILD)
        return is_child_in_view(self, own, state) ? shape->width_m / 2 : NAN;
    if (thing->model == BODY_DOOR)
        return fabs(state->heading_rad) > 0.2 ? tail_m : NAN;
    if (thing->model == BODY_CYCLIST) {
        return fabs(state->heading_rad) > 0.1 && xyz_length(state->velocity) > 1 ? tail_m : NAN;
    }
    if (strcmp(self->kind, "braking_leader") == 0 || strcmp(self->kind, "pulling_out") == 0)
        return state->lamps & (self->kind[0] == 'b' ? LAMP_BRAKE : LAMP_LEFT) ? tail_m : NAN;
    double nose_y = state->position.y + sin(state->heading_rad) * shape->nose_m - self->avenue_y;
    bool is_crossing = fabs(sin(state->heading_rad)) > 0.9 && state->position.x > own->position.x;
    return is_crossing && fabs(nose_y) < self->avenue->half_width_m + self->avenue->left_pavement_m ? shape->width_m / 2
                                                                                                    : NAN;
}

static void watch(void *context, const tutor_frame *frame, const tutor_display *shown)
{
    (void)shown;
    witness *self = context;
    for (const shown_thing *thing = frame->things; isnan(self->seen_s) && thing < frame->things + frame->thing_count;
         thing++)
        self->seen_s = (thing->state.position.x - showing_m(self, &frame->own, thing) - frame->own.position.x -
                        body_shape_of(frame->model)->nose_m) /
                       frame->own.velocity.x;
}

hazard_trial hazard_trial_run(const char *kind, const char *side, double arrival_s, double speed_kmh, double delay_s)
{
    const char *path = scenario_written(
        text_of("{'version':1,'title':'Trial','examiner':'off','seats':[{'start':{'x':-2400,'y':-2,'towards':'east'}}],"
                "'events':[{'when':{'time_s':3},'do':[{'do':'hazard','kind':'%s','side':'%s','arrival_s':%g}]}]}",
                kind, side, arrival_s));
    lesson_room *trial = lesson_room_open(avenue_map(), 0.005, "{'lesson':'%s'}", path);
    const city *town = school_stage_at(classroom_school(trial->room), 0)->city->town;
    witness seen = {.kind = kind, .avenue = town->roads, .seen_s = NAN};
    while (seen.avenue->class != ROAD_PRIMARY)
        seen.avenue++;
    seen.avenue_y = town->points[seen.avenue->line.first].at.y;
    lesson_room_add(trial,
                    &(learner_rig_options){
                        .delay_s = delay_s, .steady_m_s = speed_kmh / KMH_PER_M_S, .watch = watch, .context = &seen});
    lesson_room_await(trial, "hazard_shown", 1, 4500 / (speed_kmh / KMH_PER_M_S));
    classroom_run(trial->room, 0.5);
    const json_t *report = lesson_room_find(trial, "hazard_shown", 0);
    hazard_trial result = {seen.seen_s, json_number_or(report, "arrival_s", NAN),
                           g_intern_string(json_text_or(report, "side", ""))};
    lesson_room_close(trial);
    return result;
}
