#include "web/guard.h"

#include <glib.h>
#include <inttypes.h>
#include <sodium.h>
#include <string.h>

#define BEARER "Bearer "

enum {
    SIGNATURE_DIGITS = 32
};

bool guard_knows_host(const char *host, const char *machine_name)
{
    if (host == NULL)
        return false;
    g_autofree char *name =
        host[0] == '[' ? g_strndup(host + 1, strcspn(host + 1, "]")) : g_strndup(host, strcspn(host, ":"));
    g_autofree char *local_name = g_strconcat(machine_name, ".local", NULL);
    return g_hostname_is_ip_address(name) || g_ascii_strcasecmp(name, "localhost") == 0 ||
           g_ascii_strcasecmp(name, machine_name) == 0 || g_ascii_strcasecmp(name, local_name) == 0;
}

bool guard_knows_origin(const char *origin, const char *host, bool is_tls)
{
    g_autofree char *own = g_strconcat(is_tls ? "https://" : "http://", host, NULL);
    return origin == NULL || g_ascii_strcasecmp(origin, own) == 0;
}

static bool is_secret(const char *offered, const char *secret)
{
    return strlen(offered) == strlen(secret) && sodium_memcmp(offered, secret, strlen(secret)) == 0;
}

bool guard_knows_token(const char *authorization, const char *token)
{
    return authorization != NULL && g_ascii_strncasecmp(authorization, BEARER, strlen(BEARER)) == 0 &&
           is_secret(authorization + strlen(BEARER), token);
}

char *guard_make_pass(const char *token, const char *purpose, int64_t until_s)
{
    g_autofree char *claim = g_strdup_printf("%" PRId64 " %s", until_s, purpose);
    g_autofree char *signature =
        g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)token, strlen(token), claim, -1);
    return g_strdup_printf("%" PRId64 "-%.*s", until_s, SIGNATURE_DIGITS, signature);
}

bool guard_knows_pass(const char *pass, const char *token, const char *purpose, int64_t now_s)
{
    int64_t until_s = g_ascii_strtoll(pass, NULL, 10);
    g_autofree char *genuine = guard_make_pass(token, purpose, until_s);
    return is_secret(pass, genuine) && now_s <= until_s;
}
