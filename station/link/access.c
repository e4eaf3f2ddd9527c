#include "link/access.h"

#include "base/paths.h"
#include "link/city_cache.h"
#include "transport/introduction.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

#define KEPT_CERTIFICATE_FILE "last-hub.pem"
#define LOOPBACK_PREFIX "127."
#define NAME_PATIENCE_S 0.3

static bool read_destination(hub_address *address, join_code *code, const char *hub, const char *typed_code, error *err)
{
    const char *typed = typed_code != NULL ? typed_code : g_getenv(JOIN_CODE_VARIABLE);
    if (!hub_address_parse(address, hub, err))
        return false;
    if (typed == NULL)
        return error_set(err, "%s:%u needs its join code; give --code the one that the hub shows", address->host,
                         address->port);
    return join_code_parse(code, typed, err);
}

static bool open_line(hub_access *self, hub_address address, const join_code *code, const certificate *hub, error *err)
{
    if (!station_credentials_make(&self->tls, code, hub, err))
        return error_set(err, "%s:%u: %s", address.host, address.port, err->message);
    if (!g_str_has_prefix(address.host, LOOPBACK_PREFIX))
        hub_address_prefer_name(&address, hub->names.host_name, NAME_PATIENCE_S);
    g_snprintf(self->address_text, sizeof self->address_text, "%s:%u", address.host, address.port);
    join_code_format(code, self->code_text);
    self->desk = (enquirer){hub_line_open(&address, &self->tls, err), address};
    return self->desk.line != NULL;
}

bool hub_access_start_private(hub_access *self, const char *const *words, error *err)
{
    certificate shown;
    return private_hub_start(&self->child, words, err) && introduction_make(&shown, &self->child.address, err) &&
           open_line(self, self->child.address, &self->child.code, &shown, err);
}

/* The hub is most likely the last one, so it is dialled as that during the introduction. This saves two round trips. */
bool hub_access_reach(hub_access *self, const char *hub, const char *typed_code, error *err)
{
    hub_address address;
    join_code code;
    if (!read_destination(&address, &code, hub, typed_code, err))
        return false;
    g_autofree char *kept_path = path_in_cache(KEPT_CERTIFICATE_FILE);
    g_autofree char *kept_pem = NULL;
    certificate kept, shown;
    bool is_dialling = g_file_get_contents(kept_path, &kept_pem, NULL, NULL) && certificate_read_pem(&kept, kept_pem) &&
                       open_line(self, address, &code, &kept, err);
    if (!introduction_make(&shown, &address, err)) {
        /* A line is never freed, so a station that keeps trying must not open one each time. */
        unlink(kept_path);
        return false;
    }
    if (is_dialling && strcmp(kept.pem, shown.pem) == 0)
        return true;
    g_clear_pointer(&self->desk.line, hub_line_retire);
    if (!open_line(self, address, &code, &shown, err))
        return false;
    g_file_set_contents_full(kept_path, shown.pem, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
    return true;
}

bool hub_access_get_city(hub_access *self, city_digest *digest, error *err)
{
    desk_reply reply;
    if (!enquirer_ask(&self->desk, (desk_request){.topic = DESK_CITY}, &reply, err))
        return false;
    *digest = reply.city.digest;
    bool is_at_hand = self->child.city_path != NULL;
    self->city_path = is_at_hand ? g_strdup(self->child.city_path) : city_cache_get(&self->desk, &reply.city, err);
    return self->city_path != NULL;
}

bool hub_access_change_city(hub_access *self, const city_offer *offer, error *err)
{
    enquirer desk = {hub_line_open(&self->desk.address, &self->tls, err), self->desk.address};
    if (desk.line == NULL)
        return false;
    char *path = city_cache_get(&desk, offer, err);
    hub_line_retire(desk.line);
    if (path == NULL)
        return false;
    g_free(self->city_path);
    self->city_path = path;
    return true;
}

void hub_access_release(hub_access *self)
{
    g_clear_pointer(&self->desk.line, hub_line_retire);
    private_hub_end(&self->child);
    g_clear_pointer(&self->city_path, g_free);
}
