#include "cockpit/cockpit.h"

#include "cockpit/keepsakes.h"
#include "cockpit/neighbours.h"
#include "cockpit/obedience.h"
#include "cockpit/world_view.h"
#include "motion/driver.h"
#include "motion/recover.h"
#include "sync/ghost.h"

#include <glib.h>

#define STOPPING_BRAKE 0.6
#define EASING_BRAKE 0.25
#define EASING_ABOVE_M_S 1.0
#define STANDING_M_S 0.1
#define PRESSED_PEDAL 0.05

struct cockpit {
    cockpit_options options;
    world_view world;
    vehicle car;
    keepsakes *past;
    driver *autopilot;
    obedience lesson;
    neighbours *others;
    reckoner reckoner;

    road_user near[MOST_WATCHED];
    size_t near_count;
    feel felt;

    double last_impact_m_s;

    uint64_t tick;
    double monotonic_s, driven_s;
    controls applied;
    motion_state motion;
};

static bool is_hands_off(const cockpit_options *options)
{
    return options->script != NULL || options->has_autopilot;
}

/* The seat may be empty, and an automatic would creep off by itself. */
static void park_if_standing(cockpit *self)
{
    self->car.is_parked = !is_hands_off(&self->options) && fabs(vehicle_read(&self->car).speed_m_s) < STANDING_M_S;
}

static bool is_pressing_pedal(const cockpit_input *input)
{
    const controls *feet = &input->person;
    return !input->must_stop && fmax(feet->throttle, fmax(feet->brake, feet->clutch)) > PRESSED_PEDAL;
}

cockpit *cockpit_create(const cockpit_options *options)
{
    cockpit *self = g_new0(cockpit, 1);
    self->options = *options;
    vehicle_init(&self->car, options->spec,
                 &(vehicle_options){.gearbox = is_hands_off(options) ? GEARBOX_AUTOMATIC : options->gearbox});
    vehicle_place(&self->car, options->land, options->start.at, options->start.heading_rad, options->start_speed_m_s);
    park_if_standing(self);
    if (options->has_autopilot)
        self->autopilot = driver_create(options->town, &(driver_options){.seed = options->seed});
    self->felt.land = options->land;
    self->past = keepsakes_create();
    self->others = neighbours_create(&(neighbours_options){.mode = options->time_mode});
    self->reckoner = reckoner_start(&(reckoner_options){.scheme = options->scheme});
    self->motion = vehicle_motion(&self->car, 0);
    return self;
}

void cockpit_free(cockpit *self)
{
    if (self == NULL)
        return;
    driver_free(self->autopilot);
    neighbours_free(self->others);
    keepsakes_free(self->past);
    g_free(self);
}

static void obey(cockpit *self, const small_note *order)
{
    obedience_take(&self->lesson, self->options.town, order, self->autopilot);
    place_order place;
    if (place_order_decode(&place, order))
        keepsakes_obey(self->past, &place, &self->car, self->options.land);
    else if (order->kind == ORDER_RECOVER)
        vehicle_recover(&self->car, self->options.town, self->options.land, self->near, self->near_count);
    else
        return;
    park_if_standing(self);
    self->motion = vehicle_motion(&self->car, self->world.t);
    /* Even if the car has not moved, since a new world has no record of it. */
    reckoner_insist(&self->reckoner);
}

void cockpit_take_news(cockpit *self, const news *item, double monotonic_s)
{
    if (item->kind == NEWS_ORDER)
        obey(self, &item->order);
    world_view_take(&self->world, item);
    neighbours_take(self->others, item, world_view_advance(&self->world, monotonic_s));
    feel_take_news(&self->felt, &self->car, item, self->world.t);
    if (item->kind == NEWS_OWN_ID)
        self->reckoner = reckoner_start(&(reckoner_options){.id = item->id, .scheme = self->options.scheme});
}

static void watch_others(cockpit *self)
{
    self->motion.t = self->world.t;
    shown_things near = neighbours_watch(self->others, &self->motion, self->options.spec->body);
    self->near_count = near.count;
    for (size_t index = 0; index < self->near_count; index++)
        self->near[index] =
            (road_user){.id = near.items[index].id, .model = near.items[index].model, .state = near.items[index].state};
}

static void bring_to_halt(controls *chosen, double least_brake)
{
    chosen->throttle = 0;
    chosen->brake = fmax(chosen->brake, least_brake);
    chosen->clutch = 1;
}

static double world_time(const cockpit *self)
{
    return world_clock_at(&self->world.world_clock, self->world.t);
}

static controls choose_controls(cockpit *self, const cockpit_input *input)
{
    controls chosen = input->person;
    obedience_step(&self->lesson, &self->car, self->autopilot, &chosen, self->world.t, world_time(self));
    if (self->autopilot != NULL) {
        driver_view view = {.world_t = world_time(self),
                            .wetness = self->world.conditions.rain,
                            .is_dark = conditions_call_for_lamps(&self->world.conditions),
                            .others = self->near,
                            .other_count = self->near_count};
        chosen = driver_step(self->autopilot, &self->car, &view);
        chosen.buttons |= input->person.buttons & 1U << BUTTON_RECOVER;
    } else if (self->options.script != NULL) {
        chosen = control_script_at(self->options.script, self->driven_s);
    }
    coupling_override(&self->felt.coupling, &chosen);
    if (obedience_holds_car(&self->lesson))
        bring_to_halt(&chosen, vehicle_read(&self->car).speed_m_s > EASING_ABOVE_M_S ? EASING_BRAKE : STOPPING_BRAKE);
    if (input->must_stop)
        bring_to_halt(&chosen, STOPPING_BRAKE);
    return chosen;
}

static void drive(cockpit *self, const cockpit_input *input)
{
    controls chosen = choose_controls(self, input);
    if (controls_hold(&chosen, BUTTON_RECOVER) && !controls_hold(&self->applied, BUTTON_RECOVER))
        vehicle_recover(&self->car, self->options.town, self->options.land, self->near, self->near_count);
    self->applied = chosen;
    if (is_pressing_pedal(input) || self->felt.coupling.role != ROLE_NONE)
        self->car.is_parked = false;

    uint32_t wall_hits = vehicle_read(&self->car).wall_hits;
    vehicle_step(&self->car, &chosen, self->options.land, self->world.conditions.rain);
    vehicle_readings readings = vehicle_read(&self->car);
    if (readings.wall_hits != wall_hits)
        self->last_impact_m_s = readings.impact_m_s;
    uint32_t jolts = self->felt.bumps.felt_count;
    feel_others(&self->felt, &self->car, self->near, self->near_count, self->world.t);
    if (self->felt.bumps.felt_count != jolts)
        self->last_impact_m_s = self->felt.bumps.last_closing_m_s;
    self->driven_s += VEHICLE_STEP_S;
}

/* An instructor goes wherever the learner's car is shown, while their own car waits where they left it. */
static motion_state riding_motion(const cockpit *self, uint32_t learner_id)
{
    const entity_record *record = neighbours_newest_record(self->others, learner_id);
    motion_state motion = record != NULL ? ghost_at(record, self->world.t) : self->motion;
    for (size_t index = 0; index < self->near_count; index++)
        if (self->near[index].id == learner_id)
            motion = self->near[index].state;
    motion.t = self->world.t;
    return motion;
}

static bool is_update_due(cockpit *self)
{
    if (self->felt.is_close_call && !self->world.world_clock.is_paused && feel_riding_with(&self->felt) == 0)
        reckoner_urge(&self->reckoner, self->world.t);
    bool must_be_fine = self->world.wants_fine_updates || self->felt.coupling.role != ROLE_NONE;
    return reckoner_step(&self->reckoner, &self->motion,
                         must_be_fine ? INTEREST_SENSITIVE : neighbours_own_level(self->others));
}

cockpit_output cockpit_step(cockpit *self, const cockpit_input *input, double monotonic_s)
{
    self->tick++;
    self->monotonic_s = monotonic_s;
    double t = world_view_advance(&self->world, monotonic_s);
    watch_others(self);

    bool is_paused = self->world.world_clock.is_paused;
    uint32_t learner_id = feel_riding_with(&self->felt);
    if (!is_paused && learner_id == 0)
        drive(self, input);
    keepsakes_keep_up(self->past, &self->car, world_time(self));
    double torque_nm = is_paused ? 0 : feel_hands(&self->felt, &input->person);
    if (is_paused) {
        motion_stand_still(&self->motion);
    } else if (learner_id != 0) {
        self->motion = riding_motion(self, learner_id);
        self->applied = input->person;
    } else {
        self->motion = vehicle_motion(&self->car, t);
        torque_nm += vehicle_steering_torque(&self->car);
    }

    return (cockpit_output){
        .torque_nm = torque_nm, .is_paused = is_paused, .update = is_update_due(self) ? &self->reckoner.sent : NULL};
}

bool cockpit_next_report(cockpit *self, small_note *report)
{
    return mail_take(&self->felt.out, report);
}

cockpit_sample cockpit_read(const cockpit *self)
{
    vehicle_readings readings = vehicle_read(&self->car);
    if (feel_riding_with(&self->felt) != 0)
        readings.speed_m_s = xy_dot(xy_of(self->motion.velocity), xy_from_heading(self->motion.heading_rad));
    return (cockpit_sample){.tick = self->tick,
                            .monotonic_s = self->monotonic_s,
                            .world_t = world_time(self),
                            .stage = self->world.world_clock.stage,
                            .attempt = self->world.world_clock.attempt,
                            .is_paused = self->world.world_clock.is_paused,
                            .time_mode = self->options.time_mode,
                            .motion = self->motion,
                            .readings = readings,
                            .applied = self->applied,
                            .is_hands_off = is_hands_off(&self->options),
                            .collisions = readings.wall_hits + self->felt.bumps.upheld_count,
                            .jolts = readings.wall_hits + self->felt.bumps.felt_count,
                            .felt = feel_read(&self->felt),
                            .presses = self->lesson.presses,
                            .pressed_t = self->lesson.pressed_t,
                            .last_impact_m_s = self->last_impact_m_s};
}
