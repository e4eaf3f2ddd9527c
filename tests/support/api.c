#include "support/api.h"

#include "support/places.h"
#include "support/testing.h"

#include <glib.h>
#include <string.h>

enum {
    STATUS_DIGITS = 3,
    STATUS_OK = 200,
};

api_reply api_request(const char *url, const char *const *words)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "curl", "--silent", "--noproxy", "*", "--write-out", "%{http_code}", url, NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    const char *out = process_run((const char *const *)command).out;
    int length = (int)strlen(out) - STATUS_DIGITS;
    assert_that(length >= 0, "curl did not run");
    return (api_reply){(int)g_ascii_strtoll(out + length, NULL, 10), text_of("%.*s", length, out)};
}

api_reply api_call(const running_hub *hub, const char *path, const char *body)
{
    return api_request(text_of("%s%s", hub->console, path),
                       COMMAND("--oauth2-bearer", hub->token, body != NULL ? "--data-binary" : NULL, body));
}

static json_t *answer_of(api_reply reply)
{
    assert_that(reply.status == STATUS_OK, "the hub answered %d: %s", reply.status, reply.body);
    return json_loads(reply.body, 0, NULL);
}

json_t *api_get(const running_hub *hub, const char *path)
{
    return answer_of(api_call(hub, path, NULL));
}

json_t *api_command(const running_hub *hub, const char *command)
{
    return answer_of(api_call(hub, "api/commands", command));
}
