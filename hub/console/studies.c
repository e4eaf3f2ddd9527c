/* The studies in the data folder. */
#include "console/parts.h"

#include "atlas/atlas.h"
#include "base/output.h"
#include "study/study.h"

#include <float.h>
#include <sys/stat.h>

#define STUDY_SUFFIX ".json"

static json_t *describe_trials(const study *plan)
{
    json_t *trials = json_array();
    for (size_t i = 0; i < study_trial_count(plan); i++) {
        trial next = study_trial_at(plan, i);
        json_array_append_new(trials,
                              json_pack("{sO ss}", "participants", next.participants, "condition", next.condition));
    }
    return trials;
}

static json_t *describe_study(const char *folder, const char *file)
{
    g_autofree char *path = g_build_filename(folder, file, NULL);
    study plan;
    error problem;
    json_t *described = study_read(&plan, path, &problem)
                            ? json_pack("{ss ss so}", "file", path, "title",
                                        json_text_or(plan.file.root, "title", file), "trials", describe_trials(&plan))
                            : json_pack("{ss ss ss}", "file", path, "title", file, "problem", problem.message);
    study_close(&plan);
    return described;
}

json_t *studies_list(void *context, __attribute__((unused)) web_request *request, __attribute__((unused)) error *err)
{
    g_autofree char *folder = g_build_filename(((console *)context)->folder, "studies", NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    json_t *studies = json_array();
    for (const char *file; listing != NULL && (file = g_dir_read_name(listing)) != NULL;)
        if (g_str_has_suffix(file, STUDY_SUFFIX) && file[0] != '.')
            json_array_append_new(studies, describe_study(folder, file));
    return studies;
}

static bool keep_if_sound(const char *path, const json_t *written, error *err)
{
    output file;
    if (!output_begin(&file, path, 0600, err))
        return false;
    json_dumpf(written, file.stream, JSON_ENCODE_ANY | JSON_INDENT(2) | JSON_REAL_PRECISION(DBL_DIG));
    fflush(file.stream);
    study plan;
    bool is_sound = study_read(&plan, file.draft_path, err);
    study_close(&plan);
    if (is_sound)
        return output_finish(&file, err);
    g_autoptr(GString) reason = g_string_new(err->message);
    g_string_replace(reason, file.draft_path, "study", 0);
    output_abandon(&file);
    return error_set(err, "%s", reason->str);
}

json_t *studies_save(console *self, json_t *command, error *err)
{
    const char *name = NULL;
    json_t *written = NULL;
    if (!unpack_command(command, err, "{ss so!}", "name", &name, "study", &written) ||
        !check_file_title("study", name, err))
        return NULL;
    const char *lesson = json_text_or(written, "scenario", "");
    g_autofree char *lesson_path = library_lesson_path(self, lesson);
    if (lesson_path != NULL && g_str_has_prefix(lesson_path, self->folder))
        json_object_set_new(written, "scenario", json_sprintf("../scenarios/%s.json", lesson));

    g_autofree char *folder = g_build_filename(self->folder, "studies", NULL);
    g_autofree char *path = g_strdup_printf("%s/%s" STUDY_SUFFIX, folder, name);
    if (g_file_test(path, G_FILE_TEST_EXISTS)) {
        error_set(err, "there is already a study called %s; choose another name", name);
        return NULL;
    }
    g_mkdir_with_parents(folder, S_IRWXU);
    return keep_if_sound(path, written, err) ? json_pack("{ss}", "file", path) : NULL;
}
