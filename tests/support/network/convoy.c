#include "support/network/convoy.h"

#include "base/array.h"
#include "city/ground.h"
#include "cockpit/cockpit.h"
#include "import/resolve.h"
#include "support/class/classroom.h"
#include "support/hubs.h"
#include "support/network/convoy_player.h"
#include "support/network/convoy_stage.h"
#include "support/network/proxy.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>
#include <signal.h>

#define JITTER_SHARE 0.1
#define PATIENCE_S 60.0

typedef struct simulated_player {
    convoy_player player;
    const classroom *room;
} simulated_player;

static void take_simulated(void *context, const news *item)
{
    convoy_player_take(&((simulated_player *)context)->player, item);
}

static const entity_record *step_simulated(void *context, double monotonic_s)
{
    simulated_player *self = context;
    return convoy_player_step(&self->player, monotonic_s, classroom_hub_t(self->room));
}

convoy_score convoy_simulate(const convoy *plan, double step_s, uint64_t seed)
{
    size_t count = plan->stretch_count * CONVOY_TROUPE_SIZE;
    convoy_score score = convoy_score_empty();
    classroom *room = classroom_create(&(classroom_options){.seed = seed, .step_s = step_s});
    g_autofree simulated_player *players = g_new0(simulated_player, count);
    for (size_t i = 0; i < count; i++) {
        players[i].room = room;
        convoy_player_start(&players[i].player, plan, i, &score);
        classroom_add(
            room, &(pupil_options){.name = players[i].player.name,
                                   .quality = {plan->delay_s / 2, JITTER_SHARE * plan->delay_s / 2, 0},
                                   .pilot = {.context = &players[i], .take = take_simulated, .step = step_simulated}});
    }
    classroom_run(room, CONVOY_LEAD_IN_S + plan->duration_s);
    classroom_free(room);
    for (size_t i = 0; i < count; i++)
        convoy_player_end(&players[i].player);
    return score;
}

convoy_score convoy_play(const convoy *plan, const char *const *addresses)
{
    size_t count = plan->stretch_count * CONVOY_TROUPE_SIZE;
    const char *path = scratch_path("convoy.stage");
    convoy_stage *shared = convoy_stage_create(path, plan);
    process stations[COUNT_OF(shared->scores)];
    const char *const *address = addresses;
    for (size_t i = 0; i < count; i++) {
        stations[i] =
            process_start(COMMAND(program_path("../tests/convoy_station"), path, text_of("%zu", i), *address));
        address = address[1] != NULL ? address + 1 : addresses;
    }
    convoy_score score = convoy_score_empty();
    for (size_t i = 0; i < count; i++) {
        outcome ended = process_wait(&stations[i], plan->duration_s + PATIENCE_S);
        assert_that(ended.status == 0, "station %zu ended with %d: %s", i, ended.status, ended.err);
        convoy_score_add(&score, &shared->scores[i]);
    }
    convoy_stage_close(shared);
    return score;
}

convoy_score convoy_play_through_proxy(const convoy *plan)
{
    running_hub hub = hub_start(COMMAND("--city", "pad"));
    proxy *slow = proxy_start(&(proxy_options){
        .target_port = hub.port, .delay_s = plan->delay_s / 2, .jitter_s = JITTER_SHARE * plan->delay_s / 2});
    convoy_score score = convoy_play(plan, COMMAND(proxy_address(slow)));
    proxy_stop(slow);
    process_stop(&hub.process, SIGTERM);
    return score;
}

recorded_drive convoy_record_autopilot(const char *city_name, double duration_s, uint64_t seed)
{
    error err;
    vehicle_spec spec;
    g_autofree char *path = city_resolve(city_name, &err);
    city *town = path != NULL ? city_open(path, &err) : NULL;
    ground *land = town != NULL ? ground_open(town, &err) : NULL;
    assert_that(land != NULL && vehicle_spec_load(&spec, "saloon", &err), "%s", err.message);
    city_place start = city_start_place(town, 0);
    assert_that(ground_load_around(land, xy_of(start.at), &err), "%s", err.message);
    cockpit *car = cockpit_create(&(cockpit_options){
        .town = town, .land = land, .spec = &spec, .start = start, .has_autopilot = true, .seed = seed});

    cockpit_take_news(car, &(news){.kind = NEWS_CLOCK}, 0);

    size_t count = (size_t)(duration_s / VEHICLE_STEP_S) + 1;
    recorded_drive drive = {g_new(motion_state, count), count};
    for (size_t tick = 0; tick < count; tick++) {
        cockpit_step(car, &(cockpit_input){0}, (double)tick * VEHICLE_STEP_S);
        drive.samples[tick] = cockpit_read(car).motion;
        assert_that(ground_load_around(land, xy_of(drive.samples[tick].position), &err), "%s", err.message);
    }
    cockpit_free(car);
    ground_free(land);
    city_close(town);
    return drive;
}

void convoy_spread(convoy_stretch *stretches, size_t count, const recorded_drive *drive, double duration_s)
{
    double room_s = recorded_drive_duration_s(drive) - CONVOY_LEAD_IN_S - duration_s;
    for (size_t i = 0; i < count; i++)
        stretches[i] = (convoy_stretch){drive, room_s * ((double)i + 0.5) / (double)count};
}
