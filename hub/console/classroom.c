/* The class that is driving now. */
#include "console/parts.h"

#include "atlas/atlas.h"
#include "base/json_file.h"
#include "pupils/pupils.h"

#include <string.h>

#define USUAL_RATE_HZ 5.0
#define LEAST_RATE_HZ 1.0
#define MOST_RATE_HZ 50.0

static void take_state(void *context, school *host)
{
    *(json_t **)context = school_state(host);
}

json_t *classroom_state(void *context, __attribute__((unused)) web_request *request, error *err)
{
    json_t *state = NULL;
    if (!server_call(((console *)context)->hub, take_state, &state))
        error_set(err, "the hub is ending");
    return state;
}

static bool choose_events(watcher *reader, const char *list, error *err)
{
    g_auto(GStrv) names = g_strsplit(*list != '\0' ? list : "state,things,happening", ",", -1);
    for (char **name = names; *name != NULL; name++)
        if (strcmp(*name, "state") == 0)
            reader->wants_state = true;
        else if (strcmp(*name, "things") == 0)
            reader->wants_things = true;
        else if (strcmp(*name, "happening") == 0)
            reader->wants_happenings = true;
        else
            return error_set(err, "there are no events \"%s\"; ask for state, things or happening", *name);
    return true;
}

bool classroom_stream(void *context, web_request *request, error *err)
{
    double rate_hz = web_number(request, "rate", USUAL_RATE_HZ);
    if (!(rate_hz >= LEAST_RATE_HZ && rate_hz <= MOST_RATE_HZ))
        return error_set(err, "rate must be from %g to %g a second", LEAST_RATE_HZ, MOST_RATE_HZ);
    watcher reader = {
        .source = ((console *)context)->watch, .period_s = 1 / rate_hz, .last_happening = web_count(request, "after")};
    if (!choose_events(&reader, web_text(request, "events"), err))
        return false;
    web_reply_events(request, watch_next, g_memdup2(&reader, sizeof reader));
    return true;
}

typedef struct picture_errand {
    uint32_t station;
    GBytes *jpeg;
} picture_errand;

static void take_picture(void *context, school *host)
{
    picture_errand *errand = context;
    seat *who = school_find_seat(host, errand->station);
    size_t size = 0;
    const uint8_t *bytes = who != NULL ? seat_picture(who, &size) : NULL;
    errand->jpeg = g_bytes_new(bytes, bytes != NULL ? size : 0);
}

bool classroom_picture(void *context, web_request *request, error *err)
{
    picture_errand errand = {.station = web_count(request, "station")};
    if (!server_call(((console *)context)->hub, take_picture, &errand))
        return error_set(err, "the hub is ending");
    web_reply_bytes(request, "image/jpeg", errand.jpeg);
    return true;
}

/* The school knows files and bundled names, and not the data folder's names. */
json_t *classroom_load(console *self, json_t *command, error *err)
{
    g_autofree char *city_path = atlas_find_own(self->folder, json_text_or(command, "city", ""));
    g_autofree char *lesson_path = library_lesson_path(self, json_text_or(command, "lesson", ""));
    if (city_path != NULL)
        json_object_set_new(command, "city", json_string(city_path));
    if (lesson_path != NULL && g_str_has_prefix(lesson_path, self->folder))
        json_object_set_new(command, "lesson", json_string(lesson_path));
    return server_command(self->hub, command, err);
}

json_t *classroom_seat(console *self, json_t *command, error *err)
{
    const char *who = json_text_or(command, "pupil", "");
    if (*who == '\0' || json_object_get(command, "name") != NULL)
        return server_command(self->hub, command, err);
    json_auto_t *pupil = pupils_find(self->folder, who, err);
    if (pupil == NULL)
        return NULL;
    json_object_update_new(command, json_pack("{ss ss ss}", "pupil", json_text_or(pupil, "id", ""), "name",
                                              pupil_label(pupil), "profile", json_text_or(pupil, "profile", "")));
    return server_command(self->hub, command, err);
}

/* Apart from the state, which scripts are apt to log. */
json_t *classroom_joining(void *context, __attribute__((unused)) web_request *request,
                          __attribute__((unused)) error *err)
{
    const server *hub = ((console *)context)->hub;
    json_t *addresses = json_array();
    g_auto(GStrv) hosts = listen_host_addresses(server_credentials(hub)->tls.own.certificate.names.listen_host);
    for (char **host = hosts; *host != NULL; host++)
        json_array_append_new(addresses, json_sprintf("%s:%u", *host, server_port(hub)));
    return json_pack("{so ss}", "addresses", addresses, "code", server_credentials(hub)->code);
}
