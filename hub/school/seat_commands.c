/* The commands that reach one station, or all of them. */
#include "city/ground.h"
#include "city/lookup.h"
#include "school/state.h"

#define FURTHEST_M 100e3
#define LANE_REACH_M 30.0
#define BELOW_ALL_GROUND_M (-1e4)
#define LONGEST_ADDED_DELAY_MS 1000.0

enum {
    LONGEST_PROFILE_BYTES = 8192
};

/* The one that "station" names, or those of "world", or else everybody. */
static void for_each_seat(command_call *call, void (*act)(command_call *call, seat *who))
{
    const seat *named = command_has(call, "station") ? command_any_seat(call, "station") : NULL;
    const stage *where = command_has(call, "world") ? command_stage(call) : NULL;
    for (size_t index = 0; index < call->school->seats.count && !call->has_failed; index++) {
        seat *who = call->school->seats.items[index];
        if ((named == NULL || who == named) && (where == NULL || who->state->home == where))
            act(call, who);
    }
}

static void say_to(command_call *call, seat *who)
{
    bool is_spoken = command_flag(call, "speak", false);
    bool is_shown = command_flag(call, "show", true);
    if (!call->has_failed)
        seat_say(who, command_text(call, "text", NULL), is_spoken, is_shown);
}

static void run_say(__attribute__((unused)) void *context, command_call *call)
{
    command_text(call, "text", NULL);
    for_each_seat(call, say_to);
}

static void switch_force(command_call *call, seat *who)
{
    who->state->is_force_cut = !command_flag(call, "on", false);
    seat_order_settings(who);
}

static void run_force(__attribute__((unused)) void *context, command_call *call)
{
    bool is_on = command_flag(call, "on", false);
    for_each_seat(call, switch_force);
    /* So that a wheel which joins later is not the only one that moves. */
    if (!call->has_failed && !command_has(call, "station") && !command_has(call, "world"))
        call->school->is_force_cut = !is_on;
}

static double added_delay_s(command_call *call)
{
    return command_number(call, "ms", 0, LONGEST_ADDED_DELAY_MS, NAN) / MS_PER_S;
}

static void add_delay(command_call *call, seat *who)
{
    who->state->added_delay_s = added_delay_s(call);
    seat_order_settings(who);
}

static void run_delay(__attribute__((unused)) void *context, command_call *call)
{
    added_delay_s(call);
    for_each_seat(call, add_delay);
}

static seat *command_driver(command_call *call)
{
    seat *who = command_seat(call, "station");
    if (who != NULL && !who->identity.is_driver)
        command_fail(call, "%s is a spectator, and has no car", who->name);
    return call->has_failed ? NULL : who;
}

/* Gives the place the height of the ground, at the level of the nearest lane if there is one. */
static bool find_footing(const city *town, city_place *place, bool takes_lane, error *err)
{
    ground *land = ground_open(town, err);
    bool is_loaded = land != NULL && ground_load_around(land, xy_of(place->at), err);
    if (is_loaded) {
        place->at.z = ground_at(land, xyz_at(xy_of(place->at), BELOW_ALL_GROUND_M)).height_m;
        lane_match match = city_nearest_lane(town, &(lane_query){.at = place->at, .reach_m = LANE_REACH_M});
        if (match.lane != CITY_NONE && takes_lane)
            *place = (city_place){match.foot.pose.at, xy_heading(match.foot.pose.forward)};
        else if (match.lane != CITY_NONE)
            place->at.z = ground_at(land, xyz_at(xy_of(place->at), match.foot.pose.at.z)).height_m;
    }
    g_clear_pointer(&land, ground_free);
    return is_loaded;
}

/* With no heading the car goes onto the nearest lane, facing along it. With one it goes exactly there. */
static void run_move(__attribute__((unused)) void *context, command_call *call)
{
    seat *who = command_driver(call);
    city_place place = {0};
    place.at.x = command_number(call, "x", -FURTHEST_M, FURTHEST_M, NAN);
    place.at.y = command_number(call, "y", -FURTHEST_M, FURTHEST_M, NAN);
    place.heading_rad = command_number(call, "heading", -2 * M_PI, 2 * M_PI, 0);
    double speed_m_s = command_number(call, "speed", 0, FASTEST_PLACING_M_S, 0);
    if (who == NULL || call->has_failed)
        return;

    if (!find_footing(who->stage->city->town, &place, !command_has(call, "heading"), call->err)) {
        call->has_failed = true;
        return;
    }
    seat_place(who, place, speed_m_s);
    json_object_update_new(call->reply,
                           json_pack("{sf sf sf}", "x", place.at.x, "y", place.at.y, "heading", place.heading_rad));
}

static void run_reset(__attribute__((unused)) void *context, command_call *call)
{
    bool is_to_start = command_flag(call, "to_start", false);
    seat *who = command_driver(call);
    if (who == NULL)
        return;
    const place_order *start = &who->state->start;
    if (is_to_start)
        seat_place(who, (city_place){start->at, start->heading_rad}, start->speed_m_s);
    else
        seat_order(who, ORDER_RECOVER, NULL, 0);
}

static char *copy_unless_empty(const char *text)
{
    return text != NULL && text[0] != '\0' ? g_strdup(text) : NULL;
}

static void give_seat(seat *who, const char *pupil, const char *name, const char *profile)
{
    if (who->stage != NULL)
        TELL_PARTS(who->school, unseated, who);
    g_free(who->pupil);
    g_free(who->name);
    g_free(who->state->profile);
    who->pupil = copy_unless_empty(pupil);
    who->name = g_strdup(name[0] != '\0' ? name : who->identity.name);
    who->state->profile = copy_unless_empty(profile);
    seat_order_settings(who);
    if (who->stage != NULL)
        seat_begin_afresh(who);
}

/* The pupil leaves any station that has lost its link. */
static void run_seat(__attribute__((unused)) void *context, command_call *call)
{
    seat *who = command_any_seat(call, "station");
    const char *pupil = command_text(call, "pupil", "");
    const char *name = command_text(call, "name", "");
    const json_t *profile = json_object_get(call->request, "profile");
    if (command_has(call, "profile") &&
        (!json_is_string(profile) || json_string_length(profile) > LONGEST_PROFILE_BYTES))
        command_fail(call, "\"profile\" must be the text of a profile, of at most %d bytes", LONGEST_PROFILE_BYTES);
    if (who == NULL || call->has_failed)
        return;

    give_seat(who, pupil, name, json_string_value(profile));
    for (size_t index = 0; who->pupil != NULL && index < call->school->seats.count; index++) {
        seat *other = call->school->seats.items[index];
        if (other != who && !other->is_connected && g_strcmp0(other->pupil, who->pupil) == 0)
            give_seat(other, "", "", NULL);
    }
}

static void run_remove(__attribute__((unused)) void *context, command_call *call)
{
    const seat *who = command_any_seat(call, "station");
    if (who != NULL)
        exchange_remove(call->school->exchange, who->state->slot, call->school->now_t);
}

static void run_picture(__attribute__((unused)) void *context, command_call *call)
{
    seat *who = command_any_seat(call, "station");
    if (who != NULL)
        seat_order_json(who, ORDER_PICTURE, json_object());
}

void add_seat_commands(school *self)
{
    const school_command_kind kinds[] = {
        {"say", "station world text speak show", run_say, NULL},
        {"force", "station world on", run_force, NULL},
        {"delay", "station world ms", run_delay, NULL},
        {"move", "station x y heading speed", run_move, NULL},
        {"reset", "station to_start", run_reset, NULL},
        {"seat", "station pupil name profile", run_seat, NULL},
        {"remove", "station", run_remove, NULL},
        {"picture", "station", run_picture, NULL},
    };
    for (size_t index = 0; index < COUNT_OF(kinds); index++)
        school_add_command(self, kinds[index]);
}
