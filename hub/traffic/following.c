/* How fast each vehicle goes: the Intelligent Driver Model (Treiber, Hennecke and Helbing) towards whatever is most
 * pressing, be it a vehicle, an obstacle, a signal, a zone or its gate. */

#include "traffic/state.h"

#include "city/signals.h"

#define LINE_GAP_M 0.3 /* a vehicle stands this far short of a line */
#define LINE_TIME_GAP_S 0.7
#define OUTSIDER_GAP_M 6.0 /* room to pull out round one who has stopped */
#define PLANNED_BRAKING_M_S2 6.5
#define LAST_GAP_M 0.1
#define BEND_BRAKING_M_S2 1.1
#define AMBER_BRAKING_M_S2 3.0
#define AMBER_MARGIN_S 0.7
#define EAGER_GAP_SHARE 0.5
#define EAGERNESS_S 45.0
#define QUEUEING_M_S 1.0
#define GIVE_UP_AFTER_S 3.0
#define TAIL_LINGERS_M 3.0    /* as far as a zone can reach beyond the end of its lane */
#define CYCLIST_YIELDS_M 14.0 /* short of where its overtaker must be back in lane */

typedef struct pressure {
    double interaction; /* the greatest of IDM's (wanted gap / gap) squared */
    double safe_m_s;    /* after this step, to be able to stop whatever happens ahead */
    double speed_m_s, time_gap_s, closing_s2_m, step_s;
} pressure;

static pressure pressure_on(const traffic_vehicle *self, double step_s)
{
    return (pressure){.safe_m_s = INFINITY,
                      .speed_m_s = self->speed_m_s,
                      .time_gap_s = self->temperament.time_gap_s * mix(1, EAGER_GAP_SHARE, self->eagerness),
                      .closing_s2_m = 0.5 / sqrt(self->temperament.acceleration_m_s2 * COMFORTABLE_BRAKING_M_S2),
                      .step_s = step_s};
}

static inline void feel(pressure *self, double gap_m, double ahead_m_s, double standing_gap_m, double time_gap_s)
{
    double speed = self->speed_m_s, moving_m = speed * (time_gap_s + (speed - ahead_m_s) * self->closing_s2_m);
    double interaction = square((standing_gap_m + greater(moving_m, 0)) / greater(gap_m, LAST_GAP_M));
    self->interaction = greater(interaction, self->interaction);

    double lag_m_s = PLANNED_BRAKING_M_S2 * self->step_s / 2;
    double room = square(lag_m_s) + square(ahead_m_s) * (PLANNED_BRAKING_M_S2 / HARDEST_BRAKING_M_S2) +
                  2 * PLANNED_BRAKING_M_S2 * (gap_m - LAST_GAP_M - speed * self->step_s / 2);
    if (room < square(self->safe_m_s + lag_m_s))
        self->safe_m_s = room > square(lag_m_s) ? sqrt(room) - lag_m_s : 0;
}

static void feel_line(pressure *self, double distance_m)
{
    feel(self, distance_m, 0, LINE_GAP_M, LINE_TIME_GAP_S);
}

static double acceleration_under(const pressure *felt, const traffic_vehicle *self, double wanted_m_s)
{
    /* Above the wanted speed IDM's own term is too abrupt. */
    double open_road = 1 - square(square(self->speed_m_s / wanted_m_s)),
           most_m_s2 = self->temperament.acceleration_m_s2;
    open_road = greater(open_road, -COMFORTABLE_BRAKING_M_S2 / most_m_s2);
    return most_m_s2 * (open_road - felt->interaction);
}

double following_acceleration(const traffic_vehicle *self, double wanted_m_s, double gap_m, double ahead_m_s)
{
    pressure felt = pressure_on(self, 0);
    feel(&felt, gap_m, ahead_m_s, STANDING_GAP_M, felt.time_gap_s);
    return acceleration_under(&felt, self, wanted_m_s);
}

static double squared_speed_before(double speed_m_s, double distance_m)
{
    return square(speed_m_s) + 2 * BEND_BRAKING_M_S2 * distance_m;
}

double following_wanted_speed(const traffic_vehicle *self)
{
    double squared = lesser(squared_speed_before(self->bend.speed_m_s, self->bend.at_m - self->odometer_m),
                            square(self->bend.limit_m_s));
    for (uint32_t count = self->front_leg + 1; count < self->planned_end; count++) {
        const leg *later = leg_at(self, count);
        squared = lesser(squared_speed_before(later->entry_m_s, later->start_m - self->odometer_m), squared);
    }
    return lesser(sqrt(squared) * self->temperament.speed_share, self->temperament.top_speed_m_s);
}

static bool has_parted(const traffic *all, const traffic_vehicle *other, const leg *theirs)
{
    double beyond_m = other->odometer_m - other->length_m - theirs->start_m - lane_of(all, theirs)->length_m;
    return beyond_m > STANDING_GAP_M &&
           beyond_m > all->roads.lanes[leg_at(other, (uint32_t)(theirs - other->legs) + 1)->lane].parting_m;
}

static void feel_queue(const traffic *all, const traffic_vehicle *self, const leg *own, pressure *felt)
{
    for (uint32_t id = own->ahead; id != CITY_NONE; id = leg_of(all, id)->ahead) {
        const traffic_vehicle *other = owner_of(all, id);
        double gap_m = front_on_lane_m(all, id) - other->length_m - (self->odometer_m - own->start_m);
        if (has_parted(all, other, leg_of(all, id)))
            return;
        /* One who is held up on another way to this lane is waited for at the zone, and may be behind us until then. */
        bool is_held_up = gap_m < 0 || other->speed_m_s < QUEUEING_M_S;
        if (is_held_up && own->start_m > self->odometer_m && front_on_lane_m(all, id) < 0)
            continue;
        bool is_beside =
            self->overtaken_by == vehicle_index(all, other) || other->overtaken_by == vehicle_index(all, self);
        if (!is_beside)
            feel(felt, gap_m, other->speed_m_s, STANDING_GAP_M, felt->time_gap_s);
        /* One that is overtaking or changing lane hides what it will leave us with. */
        if (!is_beside && !other->overtaking.is_on && other->overtaken_by == CITY_NONE && !is_changing_lane(other))
            return;
    }
}

static void feel_obstacles(const traffic *all, const traffic_vehicle *self, const leg *own, pressure *felt)
{
    double along_m = self->odometer_m - own->start_m;
    for (uint32_t index = all->lanes[own->lane].obstacles; index != CITY_NONE;
         index = all->obstacles.items[index].next) {
        const obstacle *met = &all->obstacles.items[index];
        bool is_being_passed =
            self->overtaking.is_on && met->outsider_id != 0 && met->outsider_id == self->overtaking.outsider_id;
        /* One who is level with the bonnet or further back is not helped by braking. */
        if (is_being_passed || met->to_m < along_m || (met->outsider_id == 0 && met->from_m < along_m))
            continue;
        /* Nor is one whose path we would only come to rest in. */
        if (met->is_foreseen && met->from_m - along_m < stopping_distance_m(self->speed_m_s, HARDEST_BRAKING_M_S2))
            continue;
        feel(felt, met->from_m - along_m, fmax(0, met->speed_m_s),
             met->outsider_id != 0 && met->speed_m_s < QUEUEING_M_S ? OUTSIDER_GAP_M : STANDING_GAP_M,
             felt->time_gap_s);
    }
}

/* A driver who would wait at a gate short of the line judges the stop by that. */
static bool must_stop_for(signal_state shown, double to_line_m, double to_wait_m, double speed_m_s)
{
    if (shown.aspect != SIGNAL_AMBER)
        return shown.aspect != SIGNAL_GREEN;
    if (to_line_m < speed_m_s * (shown.remaining_s - AMBER_MARGIN_S))
        return to_wait_m >= stopping_distance_m(speed_m_s, AMBER_BRAKING_M_S2);
    return to_line_m >= stopping_distance_m(speed_m_s, HARDEST_BRAKING_M_S2);
}

static void feel_signals(traffic *all, traffic_vehicle *self, pressure *felt)
{
    self->red_line_m = INFINITY;
    uint32_t berth = CITY_NONE; /* the last, until a signal has come after it */
    for (uint32_t count = self->tail_leg + 1; count < self->granted_end; count++) {
        const leg *approach = leg_at(self, count - 1);
        berth = approach->is_berth ? count - 1 : berth;
        if (!leg_at(self, count)->has_signal)
            continue;
        const city_lane *movement = lane_of(all, leg_at(self, count));
        uint32_t before = berth;
        berth = CITY_NONE;
        double line_m = approach->start_m + lane_of(all, approach)->stop_m;
        double gate_m = before != CITY_NONE ? gate_of_m(all, leg_at(self, before)) : -INFINITY;
        bool is_at_gate = line_m - gate_m < SIGNAL_AT_GATE_M;
        if (line_m < self->odometer_m ||
            !must_stop_for(city_signal_at(all->roads.town, movement->signal_group, all->world_t),
                           line_m - self->odometer_m, (is_at_gate ? gate_m : line_m) - self->odometer_m,
                           self->speed_m_s))
            continue;
        if (is_at_gate)
            passage_give_up(all, self, before);
        self->red_line_m = count < self->granted_end && self->speed_m_s < QUEUEING_M_S ? line_m : INFINITY;
        feel_line(felt, line_m - self->odometer_m);
        return;
    }
}

static void feel_blockers(const traffic *all, traffic_vehicle *self, pressure *felt)
{
    for (uint32_t index = self->blocker_count; index-- > 0;) {
        const blocker *awaited = &self->blockers[index];
        const traffic_vehicle *other = owner_of(all, awaited->leg);
        double rest_m = awaited->clear_m - (other->odometer_m - other->length_m),
               distance_m = awaited->stop_m - self->odometer_m;
        if (rest_m <= 0 || leg_of(all, awaited->leg)->grant != awaited->grant) {
            self->blockers[index] = self->blockers[--self->blocker_count];
            continue;
        }
        /* Only a driver who can see that it will be gone, with time to brake if it is not, keeps going. */
        double spare_m = distance_m - stopping_distance_m(self->speed_m_s, AMBER_BRAKING_M_S2) - STANDING_GAP_M;
        if (rest_m * self->speed_m_s >= spare_m * other->speed_m_s)
            feel_line(felt, distance_m);
    }
}

static bool is_held_by_outsider(const traffic *all, const traffic_vehicle *self)
{
    const leg *own = leg_at(self, self->front_leg);
    const obstacle *met = obstacle_after(all, own->lane, self->odometer_m - own->start_m, 0);
    return met != NULL && met->outsider_id != 0 && met->speed_m_s < STANDING_M_S;
}

static bool is_held_by_anothers_red(const traffic *all, const traffic_vehicle *self)
{
    for (uint32_t index = 0; index < self->blocker_count; index++)
        if (isfinite(owner_of(all, self->blockers[index].leg)->red_line_m))
            return true;
    return false;
}

void following_decide(traffic *all, traffic_vehicle *self)
{
    pressure felt = pressure_on(self, all->step_s);
    if (self->stood_s > GIVE_UP_AFTER_S && self->granted_end > self->front_leg + 1 &&
        (is_held_by_outsider(all, self) || is_held_by_anothers_red(all, self)))
        passage_give_up(all, self, self->front_leg);
    feel_signals(all, self, &felt);
    for (uint32_t count = self->tail_leg; count < self->granted_end; count++) {
        const leg *own = leg_at(self, count);
        feel_queue(all, self, own, &felt);
        if (count >= self->front_leg && all->obstacles.count > 0)
            feel_obstacles(all, self, own, &felt);
    }
    if (is_changing_lane(self))
        feel_queue(all, self, &self->legs[LEFT_BEHIND_LEG], &felt);
    if (self->overtaken_by != CITY_NONE) {
        const traffic_vehicle *overtaker = &all->vehicles.items[self->overtaken_by];
        double end_m = overtaker->overtaking.end_m - leg_at(overtaker, overtaker->front_leg)->start_m +
                       leg_at(self, self->front_leg)->start_m;
        feel_line(&felt, end_m - CYCLIST_YIELDS_M - overtaker->length_m - self->odometer_m);
    }
    feel_blockers(all, self, &felt);
    if (!self->is_leaving || !population_lets_go(all, self))
        feel_line(&felt, self->gate_m - self->odometer_m);

    double acceleration = acceleration_under(&felt, self, following_wanted_speed(self));
    double safe_m_s2 = felt.safe_m_s > 0 ? (felt.safe_m_s - self->speed_m_s) / all->step_s : -HARDEST_BRAKING_M_S2;
    self->acceleration_m_s2 = greater(lesser(acceleration, safe_m_s2), -HARDEST_BRAKING_M_S2);
}

static void advance_legs(traffic *all, traffic_vehicle *self)
{
    for (;;) {
        leg *front = leg_at(self, self->front_leg);
        if (front->is_booked && self->odometer_m > gate_of_m(all, front) && self->front_leg + 1 < self->granted_end)
            berth_release(all, self, front);
        if (self->front_leg + 1 == self->granted_end || self->odometer_m < leg_at(self, self->front_leg + 1)->start_m)
            break;
        self->front_leg++;
    }
    /* It stays in a lane's queue until it has parted from the other ways out of that lane. */
    while (self->tail_leg < self->front_leg) {
        const leg *next = leg_at(self, self->tail_leg + 1);
        if (self->odometer_m - self->length_m < next->start_m + all->roads.lanes[next->lane].parting_m + TAIL_LINGERS_M)
            break;
        queue_leave(all, self, leg_at(self, self->tail_leg++));
    }
}

void following_move(traffic *all, traffic_vehicle *self)
{
    double step_s = all->step_s, speed_m_s = self->speed_m_s + self->acceleration_m_s2 * step_s;
    if (speed_m_s <= 0) {
        self->odometer_m += self->speed_m_s > 0 ? stopping_distance_m(self->speed_m_s, -self->acceleration_m_s2) : 0;
        self->acceleration_m_s2 = speed_m_s = 0;
    } else {
        self->odometer_m += (self->speed_m_s + speed_m_s) / 2 * step_s;
    }
    self->speed_m_s = speed_m_s;
    self->stood_s = speed_m_s < STANDING_M_S ? self->stood_s + step_s : 0;
    self->eagerness = speed_m_s < QUEUEING_M_S ? 1 : approach(self->eagerness, 0, step_s / EAGERNESS_S);
    advance_legs(all, self);
    pose_advance(all, self);
}
