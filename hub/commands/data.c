/* The commands that look after a data folder: pupils, recordings, backup and restore. */
#include "commands/commands.h"

#include "base/cli.h"
#include "base/stop.h"
#include "console/console.h"
#include "pupils/pupils.h"
#include "recording/recording.h"

#include <glib.h>
#include <string.h>

enum {
    KEY_DATA = CLI_FIRST_KEY,
    KEY_JSON,
    KEY_CODE,
    KEY_YES,
    MOST_WORDS = 2,
};

#define M_PER_KM 1e3
#define S_PER_MINUTE 60.0
#define BYTES_PER_MB 1e6

typedef struct request request;

typedef struct action {
    const char *name;    /* the first word, or NULL for a command that has no such choice */
    const char *subject; /* what the next word is, or NULL if there is none */
    bool needs_output;
    json_t *(*run)(const request *self, error *err);
    void (*print)(const json_t *result);
} action;

struct request {
    const action *actions, *chosen; /* the first is the default, and the list ends with one that has no `run` */
    const char *words[MOST_WORDS];
    size_t word_count;
    const char *data, *folder, *subject, *output, *code;
    bool wants_json, is_sure;
};

#define DATA_OPTION                                                                                                    \
    {                                                                                                                  \
        "data", KEY_DATA, "DIR", 0, DATA_FLAG_HELP, 0                                                                  \
    }
#define JSON_OPTION                                                                                                    \
    {                                                                                                                  \
        "json", KEY_JSON, NULL, 0, "Print the result as JSON", 0                                                       \
    }
#define OUTPUT_OPTION                                                                                                  \
    {                                                                                                                  \
        "output", 'o', "FILE.zip", 0, "Where to write", 0                                                              \
    }

static void choose_action(request *self, const struct argp_state *state)
{
    size_t next = 0;
    self->chosen = self->actions;
    if (self->chosen->name != NULL && self->word_count > 0) {
        while (self->chosen->run != NULL && strcmp(self->chosen->name, self->words[0]) != 0)
            self->chosen++;
        if (self->chosen->run == NULL)
            cli_refuse(state, "there is no action \"%s\"", self->words[0]);
        next++;
    }
    if (self->chosen->subject != NULL && next == self->word_count)
        cli_refuse(state, "name %s", self->chosen->subject);
    if (self->chosen->subject != NULL)
        self->subject = self->words[next++];
    if (next < self->word_count)
        cli_refuse(state, "\"%s\" is one word too many", self->words[next]);
    if (self->chosen->needs_output != (self->output != NULL))
        cli_refuse(state, self->output == NULL ? "name the file to write, with -o FILE.zip"
                                               : "this writes no file; leave out -o");
}

static error_t parse(int key, char *text, struct argp_state *state)
{
    request *self = state->input;
    switch (key) {
    case KEY_DATA:
        self->data = text;
        return 0;
    case KEY_JSON:
        self->wants_json = true;
        return 0;
    case KEY_CODE:
        self->code = text;
        return 0;
    case KEY_YES:
        self->is_sure = true;
        return 0;
    case 'o':
        self->output = text;
        return 0;
    case ARGP_KEY_ARG:
        if (self->word_count == MOST_WORDS)
            cli_refuse(state, "\"%s\" is one word too many; put quotation marks round a name with spaces", text);
        self->words[self->word_count++] = text;
        return 0;
    case ARGP_KEY_END:
        choose_action(self, state);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static int run_command(struct argp parser, const action *actions, int argc, char **argv)
{
    request wanted = {.actions = actions};
    parser.parser = parse;
    cli_parse(&parser, argc, argv, &wanted);
    stop_catch_signals();

    error err;
    g_autofree char *folder = data_folder_open(wanted.data, &err);
    wanted.folder = folder;
    json_auto_t *result = folder != NULL ? wanted.chosen->run(&wanted, &err) : NULL;
    if (result == NULL)
        return cli_fail(&err);
    if (wanted.wants_json)
        cli_print_json(json_incref(result));
    else
        wanted.chosen->print(result);
    return EXIT_SUCCESS;
}

static const char *text_in(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static double number_in(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

/* Takes the value over. NULL stays NULL. */
static json_t *wrap(const char *key, json_t *value)
{
    return value != NULL ? json_pack("{so}", key, value) : NULL;
}

static json_t *outcome(bool is_done, const char *key, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return is_done ? json_pack("{ss}", key, valid) : NULL;
}

static void print_file(const json_t *result)
{
    printf("Wrote %s.\n", text_in(result, "file"));
}

static json_t *list_pupils(const request *self, error *err)
{
    return wrap("pupils", pupils_list(self->folder, err));
}

static void print_pupil(const json_t *pupil)
{
    const char *code = text_in(pupil, "code");
    printf("%s  %-12s  %s\n", text_in(pupil, "id"), code != NULL ? code : "", pupil_label(pupil));
}

static void print_pupils(const json_t *result)
{
    const json_t *pupils = json_object_get(result, "pupils");
    if (json_array_size(pupils) == 0)
        puts("There are no pupils yet. Add one with: causeway-hub pupils add NAME");
    for (size_t index = 0; index < json_array_size(pupils); index++)
        print_pupil(json_array_get(pupils, index));
}

static json_t *add_pupil(const request *self, error *err)
{
    json_auto_t *pupil = json_pack("{ss ss}", "name", self->subject, "code", self->code != NULL ? self->code : "");
    if (pupil == NULL)
        error_set(err, "a name and a code must be UTF-8 text");
    return pupil != NULL ? pupils_save(self->folder, pupil, err) : NULL;
}

static json_t *find_progress(const request *self, error *err)
{
    return wrap("drives", pupils_progress(self->folder, self->subject, err));
}

static void print_progress(const json_t *result)
{
    const json_t *drives = json_object_get(result, "drives");
    printf("%-16s  %7s  %6s  %6s  %10s  %s\n", "Began", "Minutes", "km", "Faults", "Collisions", "Lesson");
    for (size_t index = 0; index < json_array_size(drives); index++) {
        const json_t *drive = json_array_get(drives, index);
        printf("%-16.16s  %7.1f  %6.2f  %6.0f  %10.0f  %s\n", text_in(drive, "began"),
               number_in(drive, "duration_s") / S_PER_MINUTE, number_in(drive, "distance_m") / M_PER_KM,
               number_in(drive, "faults"), number_in(drive, "collisions"),
               *text_in(drive, "lesson") != '\0' ? text_in(drive, "lesson") : "free drive");
    }
}

static json_t *export_pupil(const request *self, error *err)
{
    return outcome(pupils_export(self->folder, self->subject, self->output, err), "file", self->output);
}

static json_t *erase_pupil(const request *self, error *err)
{
    g_autofree char *console_address = console_find_running(self->folder);
    if (console_address != NULL)
        error_set(err, "a hub is running, and could record the pupil again; erase from its console, or close it first");
    else if (!self->is_sure)
        error_set(err, "erasing \"%s\" from every recording cannot be undone; add --yes to do it", self->subject);
    else
        return outcome(pupils_erase(self->folder, self->subject, err), "erased", self->subject);
    return NULL;
}

static void print_erasure(const json_t *result)
{
    printf("Erased %s. Backups and exports that were made before still hold the data.\n", text_in(result, "erased"));
}

int command_pupils(int argc, char **argv)
{
    static const action actions[] = {
        {"list", NULL, false, list_pupils, print_pupils},
        {"add", "the pupil, or give \"\" and a --code", false, add_pupil, print_pupil},
        {"progress", "the pupil", false, find_progress, print_progress},
        {"export", "the pupil", true, export_pupil, print_file},
        {"erase", "the pupil", false, erase_pupil, print_erasure},
        {0},
    };
    const struct argp_option options[] = {{"code", KEY_CODE, "CODE", 0, "With add: a code to know the pupil by", 0},
                                          {"yes", KEY_YES, NULL, 0, "With erase: really do it", 0},
                                          OUTPUT_OPTION,
                                          DATA_OPTION,
                                          JSON_OPTION,
                                          {0}};
    return run_command((struct argp){.options = options,
                                     .args_doc = "[list]\nadd NAME\nprogress|export|erase PUPIL",
                                     .doc = "Lists or adds pupils, shows one's progress, or exports or erases all of "
                                            "one's data. PUPIL is a name, a code or an id.\vExample:\n  causeway-hub "
                                            "pupils export P017 -o P017.zip"},
                       actions, argc, argv);
}

static json_t *list_recordings(const request *self, G_GNUC_UNUSED error *err)
{
    return wrap("recordings", recordings_list(self->folder));
}

static void print_recordings(const json_t *result)
{
    const json_t *recordings = json_object_get(result, "recordings");
    if (json_array_size(recordings) == 0)
        puts("There are no recordings yet.");
    for (size_t index = 0; index < json_array_size(recordings); index++) {
        const json_t *entry = json_array_get(recordings, index);
        const char *problem = text_in(entry, "problem");
        printf("%s  %.1f min, %.1f MB, %zu driving%s%s\n", text_in(entry, "path"),
               number_in(entry, "duration_s") / S_PER_MINUTE, number_in(entry, "bytes") / BYTES_PER_MB,
               json_array_size(json_object_get(entry, "drivers")), problem != NULL ? ": " : "",
               problem != NULL ? problem : "");
    }
}

static json_t *delete_recordings(const request *self, const json_t *doomed, error *err)
{
    if (!self->is_sure && json_array_size(doomed) > 0) {
        error_set(err, "deleting cannot be undone; add --yes to delete %zu of the recordings", json_array_size(doomed));
        return NULL;
    }
    json_auto_t *names = json_array();
    for (size_t index = 0; index < json_array_size(doomed); index++)
        json_array_append_new(names, json_string(text_in(json_array_get(doomed, index), "name")));
    return recordings_delete(self->folder, names, err) ? wrap("deleted", json_incref(names)) : NULL;
}

static json_t *delete_one(const request *self, error *err)
{
    g_autofree char *name = recording_name(self->subject);
    g_autofree char *path = recordings_find(self->folder, name, err);
    if (path == NULL)
        return NULL;
    if (strchr(self->subject, '/') != NULL && strcmp(self->subject, path) != 0) {
        error_set(err, "%s is not in the list; give a name or a path as `causeway-hub recordings` shows it",
                  self->subject);
        return NULL;
    }
    json_auto_t *doomed = json_pack("[{ss}]", "name", name);
    return delete_recordings(self, doomed, err);
}

static json_t *delete_old(const request *self, error *err)
{
    json_auto_t *doomed = recordings_before(self->folder, self->subject, err);
    return doomed != NULL ? delete_recordings(self, doomed, err) : NULL;
}

static void print_deletion(const json_t *result)
{
    printf("Deleted %zu of the recordings.\n", json_array_size(json_object_get(result, "deleted")));
}

int command_recordings(int argc, char **argv)
{
    static const action actions[] = {
        {"list", NULL, false, list_recordings, print_recordings},
        {"delete", "the recording", false, delete_one, print_deletion},
        {"prune", "the first day to keep, such as 2026-01-31", false, delete_old, print_deletion},
        {0},
    };
    const struct argp_option options[] = {
        {"yes", KEY_YES, NULL, 0, "With delete or prune: really do it", 0}, DATA_OPTION, JSON_OPTION, {0}};
    return run_command((struct argp){.options = options,
                                     .args_doc = "[list]\ndelete NAME\nprune DAY",
                                     .doc = "Lists the recordings, newest first; or deletes one, or all from before a "
                                            "day.\vExample:\n  causeway-hub recordings prune 2026-01-31 --yes"},
                       actions, argc, argv);
}

static json_t *back_up(const request *self, error *err)
{
    return outcome(data_back_up(self->folder, self->output, err), "file", self->output);
}

int command_backup(int argc, char **argv)
{
    const struct argp_option options[] = {OUTPUT_OPTION, DATA_OPTION, JSON_OPTION, {0}};
    return run_command((struct argp){.options = options,
                                     .doc = "Writes all pupils, recordings, maps, scenarios and studies to one file. A "
                                            "hub may be running.\vExample:\n  causeway-hub backup -o school.zip"},
                       &(action){.needs_output = true, .run = back_up, .print = print_file}, argc, argv);
}

static json_t *restore(const request *self, error *err)
{
    return outcome(data_restore(self->folder, self->subject, err), "folder", self->folder);
}

static void print_restoration(const json_t *result)
{
    printf("Restored into %s.\n", text_in(result, "folder"));
}

int command_restore(int argc, char **argv)
{
    const struct argp_option options[] = {DATA_OPTION, JSON_OPTION, {0}};
    return run_command(
        (struct argp){.options = options,
                      .args_doc = "FILE.zip",
                      .doc = "Adds to the data folder whatever it lacks of a backup, but for erased pupils. Nothing is "
                             "replaced.\vExample:\n  causeway-hub restore school.zip"},
        &(action){.subject = "the backup", .run = restore, .print = print_restoration}, argc, argv);
}
