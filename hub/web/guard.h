/* Who may ask. These read no clock and no socket. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* An address in digits, localhost, or this machine's own name. Any other name may be a stranger's, pointed at us so
 * that a page of theirs can read our replies. */
bool guard_knows_host(const char *host, const char *machine_name);

/* A request from a page must be from one of our own. `origin` is NULL for a script. */
bool guard_knows_origin(const char *origin, const char *host, bool is_tls);

/* `authorization` is the header, or NULL. */
bool guard_knows_token(const char *authorization, const char *token);

/* A stand-in for the token, where a header cannot be sent: good for one purpose, until a second of the wall clock. It
 * has only digits, small letters and a hyphen. For the caller to g_free. */
char *guard_make_pass(const char *token, const char *purpose, int64_t until_s);
bool guard_knows_pass(const char *pass, const char *token, const char *purpose, int64_t now_s);
