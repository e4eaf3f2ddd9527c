#include "support/wheels/vm.h"

#include "import/resolve.h"
#include "support/places.h"

#include <glib.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define INSIDE "--inside"
#define CITY_VARIABLE "CAUSEWAY_TEST_CITY"
#define LONGEST_LEAP_S 0.0003
#define TIME_LIMIT "IN_VM_TIMEOUT=550"

enum {
    EXIT_SKIPPED = 77
};

static const char *reason_to_skip(void)
{
#if defined __SANITIZE_ADDRESS__ || !defined __x86_64__
    return "they run only on x86-64, and in the optimised build";
#else
    g_autofree char *system = g_get_os_info(G_OS_INFO_KEY_VERSION_CODENAME);
    return g_strcmp0(system, "bookworm") == 0 ? NULL
                                              : "tests/in-vm boots the kernel of Debian 12, and this is not that";
#endif
}

/* The city is compiled out here, where that is quick. The kernel package is kept in the user's own cache. */
static int run_inside(const char *pattern)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    error err;
    g_autofree char *city_path = city_resolve("pad", &err);
    assert_that(city_path != NULL, "%s", err.message);
    const char *const *words = COMMAND("env", "-u", "XDG_CACHE_HOME", TIME_LIMIT, source_path("tests/in-vm"), self,
                                       INSIDE, pattern, city_path);
    int status = -1;
    g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, &status, NULL);
    return status == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* An idle machine's clock leaps to its next timer, even while it waits for one of the host's files. With a timer
 * always near, such a wait stays short by that clock too. */
static void *keep_clock_from_leaping(void *nothing)
{
    for (;;)
        clock_sleep(LONGEST_LEAP_S);
    return nothing;
}

void vm_enter(int argc, char **argv)
{
    if (argc == 4 && strcmp(argv[1], INSIDE) == 0) {
        cmocka_set_test_filter(argv[2]);
        g_setenv(CITY_VARIABLE, argv[3], TRUE);
        g_thread_unref(g_thread_new("pace", keep_clock_from_leaping, NULL));
        return;
    }
    const char *reason = reason_to_skip();
    if (reason != NULL)
        printf("The tests with virtual wheels are skipped: %s.\n", reason);
    exit(reason != NULL ? EXIT_SKIPPED : run_inside(argc > 1 ? argv[1] : "*"));
}

/* A failed test jumps out past its own clean-up, so its teardown finds the processes here. */
static GArray *started(void)
{
    static GArray *processes;
    if (processes == NULL)
        processes = g_array_new(FALSE, FALSE, sizeof(process));
    return processes;
}

process vm_start(const char *const *words)
{
    process self = process_start(words);
    g_array_append_val(started(), self);
    return self;
}

int vm_clear_away(void **state)
{
    for (guint i = 0; i < started()->len; i++) {
        process *left = &g_array_index(started(), process, i);
        if (waitid(P_PID, (id_t)left->id, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) != 0)
            continue;
        outcome ended = process_stop(left, SIGKILL);
        print_message("A process was left behind, having said:\n%s%s",
                      ended.out + MAX(0, (long)strlen(ended.out) - 600), ended.err);
    }
    g_array_set_size(started(), 0);
    return virtual_wheels_unplug_all(state);
}

bool file_goes_on_to(const char *path, size_t *offset, const char *phrase)
{
    g_autofree char *text = NULL;
    const char *found = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text + *offset, phrase) : NULL;
    if (found != NULL)
        *offset = (size_t)(found - text) + strlen(phrase);
    return found != NULL;
}

static bool has_ended(const process *child)
{
    siginfo_t ending = {0};
    return waitid(P_PID, (id_t)child->id, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 || ending.si_pid != 0;
}

const char *vm_city(void)
{
    return g_getenv(CITY_VARIABLE);
}

static vm_station start_station(const char *const *words)
{
    vm_station self = {.telemetry_path = scratch_path(text_of("telemetry-%.6f.csv", clock_now_s()))};
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "causeway-station", "--headless", "--telemetry", self.telemetry_path, NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    self.process = vm_start((const char *const *)command);
    return self;
}

static bool has_appeared(const vm_station *self)
{
    AWAIT(g_file_test(self->telemetry_path, G_FILE_TEST_EXISTS) || has_ended(&self->process));
    return !has_ended(&self->process);
}

vm_station vm_station_start(const char *rig_path)
{
    vm_station self = start_station(COMMAND("--city", vm_city(), rig_path != NULL ? "--rig" : NULL, rig_path));
    assert_that(has_appeared(&self), "the station did not start");
    return self;
}

void vm_stations_join(vm_station *stations, size_t count, const char *hub, const char *const *rig_paths,
                      const char *const *starts)
{
    for (size_t i = 0; i < count; i++)
        stations[i] = start_station(COMMAND("--hub", hub, "--rig", rig_paths[i], "--start", starts[i]));
    for (size_t i = 0; i < count; i++)
        assert_that(has_appeared(&stations[i]), "a station did not start");
}

double vm_station_reading(const vm_station *self, const char *column)
{
    g_autofree char *text = NULL;
    char *end = g_file_get_contents(self->telemetry_path, &text, NULL, NULL) ? strrchr(text, '\n') : NULL;
    if (end == NULL || end == strchr(text, '\n'))
        return NAN;
    *end = '\0';
    g_auto(GStrv) cells = g_strsplit(strrchr(text, '\n') + 1, ",", -1);
    *strchr(text, '\n') = '\0';
    g_auto(GStrv) names = g_strsplit(text, ",", -1);
    for (size_t i = 0; names[i] != NULL && cells[i] != NULL; i++)
        if (strcmp(names[i], column) == 0)
            return g_ascii_strtod(cells[i], NULL);
    test_fail(__FILE__, __LINE__, "the telemetry has no %s", column);
}

const char *vm_station_stop(vm_station *self)
{
    outcome ended = process_stop(&self->process, SIGINT);
    assert_that(ended.status == 0, "the station ended with %d: %s", ended.status, ended.err);
    return ended.err;
}
