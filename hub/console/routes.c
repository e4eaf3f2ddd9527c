/* Which request goes where. */
#include "console/parts.h"

#include "base/json_file.h"
#include "base/paths.h"

#include <string.h>

#define LEAFLET_FOLDER "/usr/share/javascript"

/* The commands that work on files, and so run here and not in the school. */
static const struct {
    const char *name;
    json_t *(*run)(console *self, json_t *command, error *err);
} own_commands[] = {
    {"load", classroom_load},
    {"seat", classroom_seat},
    {"correct", library_correct},
    {"save_lesson", library_save_lesson},
    {"save_pupil", office_save_pupil},
    {"erase_pupil", office_erase_pupil},
    {"delete_recordings", review_delete},
    {"annotate", annotation_add},
    {"pair", access_pair},
    {"sign_link", access_sign_link},
    {"save_study", studies_save},
};

static const struct {
    const char *suffix, *media_type;
} file_kinds[] = {
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".svg", "image/svg+xml"},
};

bool unpack_command(json_t *command, error *err, const char *format, ...)
{
    json_auto_t *members = json_copy(command);
    json_object_del(members, "do");
    json_error_t problem;
    va_list arguments;
    va_start(arguments, format);
    int status = json_vunpack_ex(members, &problem, 0, format, arguments);
    va_end(arguments);
    return status == 0 || error_set(err, "%s: %s", json_text_or(command, "do", ""), problem.text);
}

static json_t *run_command(void *context, web_request *request, error *err)
{
    console *self = context;
    json_t *command = web_body(request);
    const char *name = json_text_or(command, "do", "");
    if (strcmp(name, "quit") == 0)
        return console_quit(request, err);
    for (size_t i = 0; i < COUNT_OF(own_commands); i++)
        if (strcmp(own_commands[i].name, name) == 0)
            return own_commands[i].run(self, command, err);
    return server_command(self->hub, command, err);
}

static bool send_file(web_request *request, const char *folder, const char *name, error *err)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    bool is_inside = g_regex_match_simple("^(/[a-z][a-z-]*)+\\.[a-z]+$", name, G_REGEX_DOLLAR_ENDONLY | G_REGEX_RAW, 0);
    for (size_t i = 0; i < COUNT_OF(file_kinds) && is_inside; i++)
        if (g_str_has_suffix(name, file_kinds[i].suffix))
            return web_reply_file(request, file_kinds[i].media_type, path, err);
    return error_set(err, "there is no file at %s", name);
}

static bool send_page(__attribute__((unused)) void *context, web_request *request, error *err)
{
    g_autofree char *folder = path_of_asset("console");
    const char *path = web_path(request);
    return send_file(request, folder, strcmp(path, "/") == 0 ? "/index.html" : path + strlen("/console"), err);
}

static bool send_leaflet(__attribute__((unused)) void *context, web_request *request, error *err)
{
    return send_file(request, LEAFLET_FOLDER, web_path(request), err);
}

const web_route console_routes[] = {
    {"/", .reply = send_page, .is_public = true},
    {"/console/*", .reply = send_page, .is_public = true},
    {"/leaflet/*", .reply = send_leaflet, .is_public = true},
    {"/api/sign-in", access_sign_in, .method = WEB_POST_JSON, .is_public = true},
    {"/api/commands", run_command, .method = WEB_POST_JSON},
    {"/api/state", .answer = classroom_state},
    {"/api/stream", .reply = classroom_stream},
    {"/api/picture", .reply = classroom_picture},
    {"/api/joining", .answer = classroom_joining},
    {"/api/map", .reply = library_map},
    {"/api/cities", .answer = library_cities},
    {"/api/cities", library_import, .method = WEB_POST_FILE},
    {"/api/lessons", .answer = library_lessons},
    {"/api/lesson", .answer = library_lesson},
    {"/api/studies", .answer = studies_list},
    {"/api/pupils", .answer = office_pupils},
    {"/api/progress", .answer = office_progress},
    {"/api/pupil-export", .reply = archives_export_pupil},
    {"/api/export", .reply = archives_export_recording},
    {"/api/backup", .reply = archives_back_up},
    {"/api/restore", archives_restore, .method = WEB_POST_FILE},
    {"/api/recordings", .answer = review_list},
    {"/api/recording", .answer = review_contents},
    {"/api/replay", .reply = moment_send},
    {"/api/debrief", .reply = review_debrief},
    {0},
};
