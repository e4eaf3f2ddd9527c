#include "commands/commands.h"

#include "base/flags.h"
#include "city/store.h"
#include "import/resolve.h"
#include "lesson/lesson_part.h"
#include "motion/vehicle_spec.h"
#include "recording/recording.h"
#include "scenario/plan.h"
#include "server/parts.h"
#include "study/study.h"

#include <glib.h>

typedef struct checker {
    const char *kind, *suffix;
    bool (*check)(const char *path, error *err);
} checker;

static bool check_city(const char *path, error *err)
{
    city *town = city_open(path, err);
    bool is_sound = town && city_verify(town, err);
    city_close(town);
    return is_sound;
}

static bool check_vehicle(const char *path, error *err)
{
    vehicle_spec spec;
    return vehicle_spec_load(&spec, path, err);
}

static bool check_commands(const scenario *script, error *err)
{
    school *empty = school_create(&(school_options){.run = 1});
    school_add_usual_parts(empty);
    bool is_sound = lessons_check_commands(empty, script, err);
    school_free(empty);
    return is_sound;
}

/* Its places are looked for in its own city. */
static bool check_scenario(const char *path, error *err)
{
    scenario *script = scenario_load(path, NULL, err);
    g_autofree char *city_path = script != NULL ? city_resolve(script->city, err) : NULL;
    city *town = city_path != NULL ? city_open(city_path, err) : NULL;
    plan *places = town != NULL ? plan_create(script, town, err) : NULL;
    bool is_sound = places != NULL && check_commands(script, err);
    plan_free(places);
    city_close(town);
    scenario_free(script);
    return is_sound;
}

static bool check_study(const char *path, error *err)
{
    study read;
    bool is_sound = study_read(&read, path, err);
    study_close(&read);
    return is_sound;
}

static const checker study_checker = {"study", ".json", check_study};

static const checker checkers[] = {
    {"scenario", ".json", check_scenario},
    {"city", ".city", check_city},
    {"recording", RECORDING_SUFFIX, recording_check},
    {"vehicle", ".ini", check_vehicle},
};

static const checker *checker_for(const char *path)
{
    if (path_holds_study(path))
        return &study_checker;
    const char *suffix = path_holds_recording(path) ? RECORDING_SUFFIX : path;
    g_autofree char *name = g_ascii_strdown(path_holds_city(path) ? ".city" : suffix, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(checkers); i++)
        if (g_str_has_suffix(name, checkers[i].suffix))
            return &checkers[i];
    return NULL;
}

int command_check(int argc, char **argv)
{
    const char *path = NULL;
    bool wants_json = false;
    const flag flags[] = {
        {"json", NULL, "Print the result as JSON", .is_on = &wants_json},
        {0},
    };
    const usage command = {
        .flags = flags,
        .operand = &path,
        .operand_name = "the file to check",
        .args_doc = "FILE",
        .doc =
            "Checks that a scenario, a study, a city, a recording or a vehicle is whole and can be used.\vExample:\n  "
            "causeway-hub check dublin.city"};
    flags_parse(&command, argc, argv);

    error err;
    const checker *chosen = checker_for(path);
    if (!chosen)
        error_set(&err,
                  "%s is not a scenario (.json), a city (.city), a recording (.recording) or a vehicle (.ini); to try "
                  "a map, import it",
                  path);
    if (!chosen || !chosen->check(path, &err))
        return cli_fail(&err);
    g_autofree char *name = g_utf8_make_valid(path, -1);
    if (wants_json)
        cli_print_json(json_pack("{sssssb}", "file", name, "kind", chosen->kind, "valid", true));
    else
        printf("%s is a sound %s.\n", name, chosen->kind);
    return EXIT_SUCCESS;
}
