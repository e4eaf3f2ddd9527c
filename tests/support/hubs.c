#include "support/hubs.h"

#include "support/places.h"
#include "support/testing.h"
#include "transport/address.h"
#include "transport/join_code.h"

#include <glib.h>

/* The hub may have a map to import first, under a sanitizer. */
#define START_PATIENCE_S 240.0

running_hub hub_start(const char *const *words)
{
    g_autofree char *name = g_uuid_string_random();
    const char *ready_path = scratch_path(text_of("%s.json", name));
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "causeway-hub", "serve", "--listen", LOOPBACK_HOST, "--port", "0", "--ready-file",
                            ready_path, NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) command = g_strv_builder_end(builder);

    running_hub hub = {.process = process_start((const char *const *)command)};
    assert_that(wait_for_file(ready_path, START_PATIENCE_S), "the hub did not start: %s",
                process_wait(&hub.process, 0).err);
    json_auto_t *ready = json_load_file(ready_path, 0, NULL);
    hub.recording = text_of("%s", json_string_value(json_object_get(ready, "recording")));
    hub.port = (uint16_t)json_number_at(ready, "port");
    hub.address = text_of(LOOPBACK_HOST ":%u", hub.port);
    hub.code = text_of("%s", json_string_value(json_object_get(ready, "code")));
    hub.console = text_of("%s", json_string_value(json_object_get(ready, "console")));
    hub.token = text_of("%s", json_string_value(json_object_get(ready, "token")));
    if (g_strcmp0(g_getenv(JOIN_CODE_VARIABLE), hub.code) != 0)
        g_setenv(JOIN_CODE_VARIABLE, hub.code, TRUE);
    return hub;
}
