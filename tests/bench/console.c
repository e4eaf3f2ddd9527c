/* What each of the console's requests costs a real hub, in a small school and in a large one: its processor time in
 * all, and the part that falls on the relay's thread. The world is paused, and what the idle hub uses is taken off. */

#include "base/clock.h"
#include "base/geometry.h"
#include "pupils/pupils.h"
#include "support/api.h"
#include "support/bench.h"
#include "support/class/recorded_class.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>
#include <signal.h>
#include <unistd.h>

#define NS_PER_S 1e9
#define IDLE_S 0.2
#define FIRST_PUPIL "P-0"

typedef struct school_size {
    const char *title, *town_km;
    int pupils, recordings, drivers;
    double drive_s;
    int repeats;
} school_size;

typedef struct cost {
    double wall_s, hub_s, relay_s;
} cost;

typedef struct subject {
    running_hub hub;
    cost idle;
} subject;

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
    assert_runs(COMMAND("touch", "--date", "yesterday", others));
    for (int number = 2; number < size.recordings; number++)
        assert_int_equal(link(others, text_of("%s/recordings/others-%d.recording", folder, number)), 0);
}

static cost spent_by(const running_hub *hub)
{
    clockid_t clock;
    struct timespec whole;
    clock_getcpuclockid(hub->process.id, &clock);
    clock_gettime(clock, &whole);
    g_autofree char *main_thread = NULL;
    bool is_told = g_file_get_contents(text_of("/proc/%d/schedstat", hub->process.id), &main_thread, NULL, NULL);
    return (cost){clock_now_s(), (double)whole.tv_sec + (double)whole.tv_nsec / NS_PER_S,
                  is_told ? g_ascii_strtod(main_thread, NULL) / NS_PER_S : NAN};
}

static cost spent_since(const running_hub *hub, cost before)
{
    cost now = spent_by(hub);
    return (cost){now.wall_s - before.wall_s, now.hub_s - before.hub_s, now.relay_s - before.relay_s};
}

static void measure(const subject *on, const char *title, const char *path, const char *body, int repeats)
{
    const running_hub *hub = &on->hub;
    const char *url = text_of("%sapi/%s", hub->console, path);
    const char *const *words =
        COMMAND("--oauth2-bearer", hub->token, "--output", "/dev/null", body != NULL ? "--data-binary" : NULL, body);
    cost before = spent_by(hub);
    for (int turn = 0; turn < repeats; turn++)
        assert_that(api_request(url, words).status == 200, "%s: %s", title,
                    api_call(hub, text_of("api/%s", path), body).body);
    cost busy = spent_since(hub, before);
    cost idle = on->idle;
    double share = busy.wall_s / idle.wall_s;
    bench_row(title, isnan(busy.relay_s) ? NAN : MS_PER_S * fmax(0, busy.relay_s - share * idle.relay_s) / repeats,
              MS_PER_S * fmax(0, busy.hub_s - share * idle.hub_s) / repeats, "");
}

static void measure_school(school_size size)
{
    error err;
    g_autofree char *folder = data_folder_open(scratch_path(size.title), &err);
    const char *map = scratch_path("town.osm");
    assert_runs(COMMAND("causeway-hub", "generate", "--size", size.town_km, "-o", map));
    running_hub hub = hub_start(COMMAND("--city", "pad", "--data", folder));
    json_decref(api_command(&hub, "{\"do\":\"pause\"}"));
    subject on = {hub, spent_by(&hub)};
    clock_sleep(IDLE_S * size.repeats);
    on.idle = spent_since(&hub, on.idle);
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
    measure(&on, "load the town", "commands", "{\"do\":\"load\",\"city\":\"Town\",\"paused\":true}", 1);
    assert_int_equal(process_stop(&hub.process, SIGTERM).status, 0);
}

int main(int argc, char **argv)
{
    if (bench_is_short(argc, argv)) {
        measure_school((school_size){"A tiny school", "1", 4, 3, 1, 2, 1});
        return 0;
    }
    measure_school((school_size){"A small school", "1", 50, 20, 3, 30, 5});
    measure_school((school_size){"A large school", "6", 5000, 2000, 8, 120, 3});
    return 0;
}
