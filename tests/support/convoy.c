#include "support/convoy.h"

#include "base/clock.h"
#include "city/ground.h"
#include "cockpit/cockpit.h"
#include "import/resolve.h"
#include "link/link.h"
#include "support/classroom.h"
#include "support/convoy_player.h"
#include "support/hubs.h"
#include "support/proxy.h"
#include "support/testing.h"

#include <glib.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define JITTER_SHARE 0.1

/* Slower than a real control thread, so that a hundred stations fit on two cores. */
#define PLAYED_TICK_S (1.0 / 120)

#define JOINING_GAP_S 0.06
#define JOINING_POLL_S 0.1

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
        classroom_add(room, &(pupil_options){.name = players[i].player.name,
                                             .quality = {plan->delay_s / 2, JITTER_SHARE * plan->delay_s / 2, 0},
                                             .pilot = {&players[i], take_simulated, step_simulated}});
    }
    classroom_run(room, CONVOY_LEAD_IN_S + plan->duration_s);
    classroom_free(room);
    for (size_t i = 0; i < count; i++)
        convoy_player_end(&players[i].player);
    return score;
}

/* In memory that the processes share. */
typedef struct stage {
    _Atomic size_t joined_count;
    _Atomic double began_s; /* 0 until all have joined or failed to */
    convoy_score scores[];
} stage;

static double wait_for_the_others(stage *shared, size_t count)
{
    if (++shared->joined_count == count)
        shared->began_s = clock_now_s();
    while (shared->began_s == 0)
        clock_sleep(JOINING_POLL_S);
    return shared->began_s;
}

static int play_part(const convoy *plan, size_t number, const char *address, stage *shared)
{
    convoy_player player;
    convoy_player_start(&player, plan, number, &shared->scores[number]);
    clock_sleep(JOINING_GAP_S * (double)number);
    error err;
    hub_link *link = link_open(&(link_options){.hub = address, .name = player.name, .model = BODY_SALOON}, &err);
    double began_s = wait_for_the_others(shared, plan->stretch_count * CONVOY_TROUPE_SIZE);
    if (link == NULL) {
        fprintf(stderr, "%s\n", err.message);
        return EXIT_FAILURE;
    }
    for (double true_s = 0; true_s < CONVOY_LEAD_IN_S + plan->duration_s;) {
        clock_sleep_until(began_s + (floor(true_s / PLAYED_TICK_S) + 1) * PLAYED_TICK_S);
        news item;
        while (link_next_news(link, LINK_READER_CONTROL, &item))
            convoy_player_take(&player, &item);
        double now_s = clock_now_s();
        true_s = now_s - began_s;
        const entity_record *record = convoy_player_step(&player, now_s, true_s);
        if (record != NULL)
            link_publish(link, record);
    }
    /* The others may have a frame yet to score. */
    clock_sleep(0.5);
    link_close(link);
    return EXIT_SUCCESS;
}

static pid_t start_part(const convoy *plan, size_t number, const char *address, stage *shared)
{
    pid_t child = fork();
    assert_that(child >= 0, "cannot start a station");
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        _exit(play_part(plan, number, address, shared));
    }
    return child;
}

convoy_score convoy_play(const convoy *plan, const char *const *addresses)
{
    size_t count = plan->stretch_count * CONVOY_TROUPE_SIZE;
    size_t size = sizeof(stage) + count * sizeof(convoy_score);
    stage *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_that(shared != MAP_FAILED, "cannot share the scores");
    pid_t *children = g_new0(pid_t, count);
    const char *const *address = addresses;
    for (size_t i = 0; i < count; i++) {
        shared->scores[i] = convoy_score_empty();
        children[i] = start_part(plan, i, *address, shared);
        address = address[1] != NULL ? address + 1 : addresses;
    }
    convoy_score score = convoy_score_empty();
    for (size_t i = 0; i < count; i++) {
        int status = 0;
        assert_that(waitpid(children[i], &status, 0) == children[i] && status == 0, "station %zu failed", i);
        convoy_score_add(&score, &shared->scores[i]);
    }
    g_free(children);
    munmap(shared, size);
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
