/* convoy_station STAGE NUMBER HOST:PORT plays one part of a convoy over the product's own link. convoy_play starts it.
 */
#include "base/cli.h"
#include "base/clock.h"
#include "link/link.h"
#include "support/network/convoy_player.h"
#include "support/network/convoy_stage.h"

#include <stdlib.h>

/* Slower than a real control thread, so that fifty stations fit on two cores. */
#define TICK_S (1.0 / 120)

#define JOINING_POLL_S 0.1
#define SETTLED_S 1.0

/* The others may have a frame yet to score. */
#define LINGER_S 0.5

static double wait_for_the_others(convoy_stage *shared)
{
    if (++shared->joined_count == shared->stretch_count * CONVOY_TROUPE_SIZE)
        shared->began_s = clock_now_s();
    while (shared->began_s == 0)
        clock_sleep(JOINING_POLL_S);
    return shared->began_s;
}

static void play(convoy_player *player, hub_link *link, double began_s)
{
    double true_s = 0;
    while (true_s < CONVOY_LEAD_IN_S + player->plan->duration_s) {
        double due_s = began_s + (floor(true_s / TICK_S) + 1) * TICK_S;
        clock_sleep_until(due_s);
        if (true_s > SETTLED_S)
            player->score->latest_tick_s = fmax(player->score->latest_tick_s, clock_now_s() - due_s);
        news item;
        while (link_next_news(link, LINK_READER_CONTROL, &item))
            convoy_player_take(player, &item);
        double now_s = clock_now_s();
        true_s = now_s - began_s;
        const entity_record *record = convoy_player_step(player, now_s, true_s);
        if (record != NULL)
            link_publish(link, record);
    }
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return EXIT_USAGE;
    staged_plan staged;
    convoy_stage *shared = convoy_stage_open(argv[1], &staged);
    size_t number = strtoul(argv[2], NULL, 10);
    shared->scores[number] = convoy_score_empty();
    convoy_player player;
    convoy_player_start(&player, &staged.plan, number, &shared->scores[number]);

    error err;
    hub_link *link = link_open(&(link_options){.hub = argv[3], .name = player.name, .model = BODY_SALOON}, &err);
    bool has_joined = link != NULL;
    double began_s = wait_for_the_others(shared);
    if (has_joined) {
        play(&player, link, began_s);
        clock_sleep(LINGER_S);
        link_close(link);
    }
    convoy_player_end(&player);
    convoy_stage_close(shared);
    return has_joined ? EXIT_SUCCESS : cli_fail(&err);
}
