#include "transport/address.h"

#include <glib.h>
#include <string.h>

#define ADDRESS_PATTERN "^\\s*([A-Za-z0-9._-]+|\\[[0-9A-Fa-f:.]+\\])(?::([0-9]+))?\\s*$"

bool hub_address_parse(hub_address *self, const char *text, error *err)
{
    g_autoptr(GRegex) pattern = g_regex_new(ADDRESS_PATTERN, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (strlen(text) >= HOST_CAPACITY || !g_regex_match(pattern, text, 0, &match))
        return error_set(err, "'%.80s' is not a hub's address; write HOST:PORT, such as 127.0.0.1:%d", text,
                         DEFAULT_HUB_PORT);

    g_autofree char *host = g_match_info_fetch(match, 1);
    g_autofree char *port_text = g_match_info_fetch(match, 2);
    guint64 port = DEFAULT_HUB_PORT;
    bool has_port = port_text != NULL && port_text[0] != '\0';
    if (has_port && !g_ascii_string_to_unsigned(port_text, 10, 1, UINT16_MAX, &port, NULL))
        return error_set(err, "'%s' is not a hub's address; its port must be from 1 to %d", text, UINT16_MAX);

    g_strlcpy(self->host, host, sizeof self->host);
    self->port = (uint16_t)port;
    return true;
}
