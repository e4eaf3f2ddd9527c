#include "support/class/scripted_car.h"

#include "city/lookup.h"
#include "cockpit/sampling.h"
#include "support/driving/sketch.h"
#include "support/places.h"

enum {
    SAMPLES_PER_RECORD = 5
};

static const city *town_of(const classroom *room)
{
    return school_stage_at(classroom_school(room), 0)->city->town;
}

static motion_state motion_at(const scripted_car *self, double s)
{
    double surge_rad = SURGE_RAD_S * s, weave_rad = WEAVE_RAD_S * s;
    xy forward = xy_from_heading(self->heading_rad), left = xy_from_heading(self->heading_rad + M_PI_2);
    xy place = xy_add_scaled(xy_add_scaled(self->start, forward, SCRIPTED_M_S * s + self->surge_m * cos(surge_rad)),
                             left, self->weave_m * sin(weave_rad));
    xy velocity = xy_add_scaled(xy_scale(forward, SCRIPTED_M_S - self->surge_m * SURGE_RAD_S * sin(surge_rad)), left,
                                self->weave_m * WEAVE_RAD_S * cos(weave_rad));
    return (motion_state){.t = SCRIPT_BEGINS_T + s,
                          .position = {place.x, place.y, 0.5},
                          .velocity = {velocity.x, velocity.y, 0},
                          .acceleration = xy_scale(forward, -self->surge_m * square(SURGE_RAD_S) * cos(surge_rad)),
                          .heading_rad = self->heading_rad};
}

static const entity_record *step(void *context, double monotonic_s)
{
    scripted_car *self = context;
    double s = self->samples * SAMPLE_PERIOD_S;
    if (SCRIPT_BEGINS_T + s > classroom_hub_t(self->room) + 1e-6 || s > SCRIPT_LASTS_S)
        return NULL;
    cockpit_sample car = {.world_t = SCRIPT_BEGINS_T + s,
                          .motion = motion_at(self, s),
                          .readings = {.is_engine_running = true, .gear = 3},
                          .time_mode = self->mode};
    drive_sample sample = sample_of_car(&car, 0, town_of(self->room));
    if (self->amend != NULL)
        self->amend(s, &sample);
    session_add_sample(self->station->session, &sample, monotonic_s);
    self->record = entity_record_quantise(&(entity_record){.id = 1, .state = sample.motion});
    return self->samples++ % SAMPLES_PER_RECORD == 0 ? &self->record : NULL;
}

static void ignore_news(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const news *item)
{
}

static void count_tellings(void *context, note order)
{
    scripted_car *self = context;
    self->tellings += order.kind == ORDER_SAY;
}

void scripted_car_join(scripted_car *self, classroom *room, const char *name)
{
    self->room = room;
    self->station = classroom_add(room, &(pupil_options){.name = name,
                                                         .quality = {.delay_s = self->delay_s},
                                                         .pilot = {self, ignore_news, step, count_tellings}});
}

void scripted_car_run_to(const scripted_car *self, double s)
{
    classroom_run(self->room, SCRIPT_BEGINS_T + s - classroom_hub_t(self->room));
}

void scripted_car_announce(const scripted_car *self, double s, const char *kind, const char *details)
{
    scripted_car_run_to(self, s);
    school *host = classroom_school(self->room);
    g_autofree char *text = g_strdelimit(g_strdup(details), "'", '"');
    school_announce(host, (happening){.kind = kind,
                                      .seat = school_find_seat(host, scripted_car_id(self)),
                                      .t = SCRIPT_BEGINS_T + s,
                                      .details = json_loads(text, 0, NULL)});
}

uint32_t scripted_car_id(const scripted_car *self)
{
    return session_welcome(self->station->session)->identity.id;
}

const char *straight_map(void)
{
    sketch plan = sketch_begin(IN_GERMANY);
    sketch_way(&plan, "-700,0 700,0", "highway=primary&maxspeed=50&lanes=2&name=Long Road");
    return scratch_file("straight.osm", sketch_to_xml(&plan));
}

xy straight_lane_at(const classroom *room, double x, double *width_m)
{
    const city *town = town_of(room);
    lane_match lane = city_nearest_lane(town, &(lane_query){.forward = {1, 0}});
    if (width_m != NULL)
        *width_m = town->lanes[lane.lane].width_m;
    return (xy){x, lane.foot.pose.at.y};
}
