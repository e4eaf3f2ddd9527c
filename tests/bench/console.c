/* What each of the console's requests costs a real hub, in a small school and in a large one: its processor time in
 * all, and the part that falls on the relay's thread. The world is paused, and what the idle hub uses is taken off. */

#include "base/clock.h"
#include "base/geometry.h"
#include "pupils/pupils.h"
#include "support/api.h"
#include "support/bench.h"
#include "support/class/recorded_class.h"
#include "support/places.h"
#include "support/request_cost.h"
#include "support/testing.h"

#include <glib.h>
#include <signal.h>
#include <unistd.h>

#define BYTES_PER_KB 1e3
#define PATIENCE_S 240.0
#define POLL_S 0.1
#define FROZEN_S 1.5
#define IDLE_S 0.2
#define FIRST_PUPIL "P-0"

enum {
    CARS_IN_TOWN = 4
};

typedef struct school_size {
    const char *title, *town_km;
    int pupils, recordings, drivers;
    double drive_s;
    int repeats, stations, traffic;
    double watch_s;
} school_size;

static void write_pupils(const char *folder, int count)
{
    json_auto_t *file = json_pack("{si s[]}", "version", 1, "pupils");
    for (int number = 0; number < count; number++)
        json_array_append_new(json_object_get(file, "pupils"),
                              json_pack("{so so so ss ss}", "id", json_sprintf("p%d", number), "name",
                                        json_sprintf("Pupil %d", number), "code", json_sprintf("P-%d", number), "notes",
                                        "", "profile", ""));
    assert_int_equal(json_dump_file(file, text_of("%s/pupils.json", folder), 0), 0);
}

static void record(const char *path, const char *town, school_size size, int first_pupil)
{
    recorded_class *lesson = recorded_class_open(&(recorded_class_options){
        .path = path, .city = town, .load = "{\"traffic\": 150}", .driver_count = (size_t)size.drivers});
    recorded_class_run(lesson, 1);
    for (int index = 0; index < size.drivers; index++)
        classroom_command(lesson->room, "{\"do\":\"seat\",\"station\":%u,\"pupil\":\"p%d\",\"name\":\"Pupil %d\"}",
                          class_member_id(&lesson->members[index]), first_pupil + index, first_pupil + index);
    for (int second = 0; second < size.drive_s; second++) {
        classroom_command(lesson->room, "{\"do\":\"mark\",\"text\":\"Another second\"}");
        recorded_class_run(lesson, 1);
    }
    recorded_class_end(lesson);
    recorded_class_free(lesson);
}

/* The first pupil is in one recording. All the rest are links to one other, and so take no room. */
static void fill_folder(const char *folder, school_size size)
{
    write_pupils(folder, size.pupils);
    const char *town = text_of("%s/maps/Town.city", folder);
    record(text_of("%s/recordings/own.recording", folder), town, size, 0);
    const char *others = text_of("%s/recordings/others.recording", folder);
    record(others, town, size, size.drivers);
    assert_runs(COMMAND("touch", "--date", "yesterday", others, text_of("%s/recordings/own.recording", folder)));
    for (int number = 2; number < size.recordings; number++)
        assert_int_equal(link(others, text_of("%s/recordings/others-%d.recording", folder, number)), 0);
}

static void add_row(const char *title, hub_cost cost)
{
    bench_row(title, MS_PER_S * cost.relay_s, MS_PER_S * cost.hub_s, "");
}

static void measure(const costed_hub *on, const char *title, const char *path, const char *body, int repeats)
{
    add_row(title, request_cost(on, path, body, repeats));
}

static size_t count_cars(const running_hub *hub)
{
    json_auto_t *state = api_get(hub, "api/state");
    size_t index = 0, count = 0;
    const json_t *station = NULL;
    json_array_foreach (json_object_get(state, "stations"), index, station)
        count += json_is_number(json_object_get(station, "x"));
    return count;
}

static process join_crowd(const running_hub *hub, const char *town, int count)
{
    process crowd = process_start(
        COMMAND(program_path("../tests/crowd_stations"), text_of("%u", hub->port), town, text_of("%d", count)));
    for (double end_s = clock_now_s() + PATIENCE_S; count_cars(hub) < (size_t)count; clock_sleep(POLL_S))
        assert_that(clock_now_s() < end_s, "the stations did not join: %s", process_wait(&crowd, 0).err);
    return crowd;
}

/* Each of these is done on the relay's thread, with four cars and the traffic in the town. */
static void measure_commands(running_hub hub, const char *town, school_size size)
{
    process crowd = join_crowd(&hub, town, CARS_IN_TOWN);
    json_decref(api_command(&hub, text_of("{\"do\":\"traffic\",\"count\":%d}", size.traffic)));
    json_decref(api_command(&hub, "{\"do\":\"resume\"}"));
    clock_sleep(size.repeats);
    json_decref(api_command(&hub, "{\"do\":\"pause\"}"));
    costed_hub on = costed_hub_watch(hub, IDLE_S * size.repeats);
    measure(&on, "move", "commands", "{\"do\":\"move\",\"station\":1,\"x\":100,\"y\":100}", size.repeats);
    measure(&on, "prop, the first near a place", "commands", "{\"do\":\"prop\",\"kind\":\"cone\",\"x\":-200,\"y\":50}",
            1);
    measure(&on, "rewind", "commands", "{\"do\":\"rewind\",\"world_t\":0}", size.repeats);
    const char *study =
        scratch_file("study.json", "{\"title\":\"One trial\",\"scenario\":\"junctions\",\"participants\":"
                                   "[[\"A\",\"B\",\"C\",\"D\"]],\"conditions\":[{\"name\":\"only\"}]}");
    measure(&on, "study_open", "commands", text_of("{\"do\":\"study_open\",\"file\":\"%s\"}", study), 1);
    measure(&on, "study_start", "commands", "{\"do\":\"study_start\"}", 1);
    process_stop(&crowd, SIGKILL);
}

static void measure_stream(const char *town, school_size size)
{
    running_hub hub = hub_start(COMMAND("--city", town, "--traffic", text_of("%d", size.traffic)));
    process crowd = join_crowd(&hub, town, size.stations);
    costed_hub on = costed_hub_watch(hub, size.watch_s);
    bench_row(text_of("A second of %d stations, unwatched", size.stations), MS_PER_S * on.idle.relay_s / on.idle.wall_s,
              MS_PER_S * on.idle.hub_s / on.idle.wall_s, "");

    /* The stations' own load would drown the stream's, so they are frozen for less than it takes to lose them. */
    json_decref(api_command(&hub, "{\"do\":\"pause\"}"));
    kill(crowd.id, SIGSTOP);
    clock_sleep(IDLE_S);
    on = costed_hub_watch(hub, IDLE_S);
    double bytes = 0;
    add_row("One update of the stream", stream_cost(&on, fmin(size.watch_s, FROZEN_S), &bytes));
    bench_row("  its kB", NAN, bytes / BYTES_PER_KB, "");
    process_stop(&crowd, SIGKILL);
    assert_int_equal(process_stop(&hub.process, SIGTERM).status, 0);
}

static void measure_school(school_size size)
{
    error err;
    g_autofree char *folder = data_folder_open(scratch_path(size.title), &err);
    const char *map = scratch_path("town.osm");
    assert_runs(COMMAND("causeway-hub", "generate", "--size", size.town_km, "-o", map));
    running_hub hub = hub_start(COMMAND("--city", "pad", "--data", folder));
    json_decref(api_command(&hub, "{\"do\":\"pause\"}"));
    costed_hub on = costed_hub_watch(hub, IDLE_S * size.repeats);
    bench_table(text_of("%s: ms on the relay's thread", size.title), "in all");
    measure(&on, "Import the town", "cities?name=Town", text_of("@%s", map), 1);
    fill_folder(folder, size);

    const char *const readings[] = {"state",
                                    "cities",
                                    "lessons",
                                    "studies",
                                    "pupils",
                                    "recordings",
                                    ("progress?pupil=" FIRST_PUPIL),
                                    "map?city=Town",
                                    "recording?recording=own",
                                    "replay?recording=own&stage=1&t=2",
                                    "debrief?recording=own&driver=1"};
    for (size_t index = 0; index < COUNT_OF(readings); index++) {
        measure(&on, readings[index], readings[index], NULL, 1);
        measure(&on, "  and again", readings[index], NULL, size.repeats);
    }
    measure(&on, "save_pupil", "commands", "{\"do\":\"save_pupil\",\"name\":\"Another\"}", size.repeats);
    measure(&on, "export", "export?recording=own", NULL, 1);
    measure(&on, "pupil-export", "pupil-export?pupil=" FIRST_PUPIL, NULL, 1);
    measure(&on, "erase_pupil", "commands", "{\"do\":\"erase_pupil\",\"pupil\":\"" FIRST_PUPIL "\"}", 1);
    for (int number = 2; number < size.recordings; number++)
        unlink(text_of("%s/recordings/others-%d.recording", folder, number));
    measure(&on, "backup, of three recordings", "backup", NULL, 1);
    const char *backup = scratch_path("backup.zip");
    assert_runs(COMMAND("causeway-hub", "backup", "-o", backup, "--data", folder));
    unlink(text_of("%s/recordings/others.recording", folder));
    measure(&on, "restore, of one of them", "restore", text_of("@%s", backup), 1);
    measure(&on, "load the town", "commands", "{\"do\":\"load\",\"city\":\"Town\",\"paused\":true}", 1);
    const char *town = text_of("%s/maps/Town.city", folder);
    measure_commands(hub, town, size);
    assert_int_equal(process_stop(&hub.process, SIGTERM).status, 0);
    measure_stream(town, size);
}

int main(int argc, char **argv)
{
    if (bench_is_short(argc, argv)) {
        measure_school((school_size){"A tiny school", "1", 4, 3, 1, 2, 1, 4, 20, 0.3});
        return 0;
    }
    measure_school((school_size){"A small school", "1", 50, 20, 3, 30, 5, 8, 150, 5});
    measure_school((school_size){"A large school", "6", 5000, 2000, 8, 120, 3, 80, 1000, 5});
    return 0;
}
