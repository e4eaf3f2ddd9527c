/* An HTTP server for one page and its API. Each connection has a thread of low priority, so a handler may block.
 * Every request is checked for its Host and Origin, and for the token unless its route is public. */
#pragma once

#include "base/error.h"

#include <glib.h>
#include <jansson.h>
#include <stdint.h>

enum {
    WEB_MOST_JSON_BYTES = 1 << 20,
    WEB_MOST_UPLOAD_GIB = 16,
    WEB_MOST_CONNECTIONS = 320,
    WEB_MOST_CONNECTIONS_OF_A_TABLET = 32, /* from one address, under TLS */
};

typedef struct web_server web_server;
typedef struct web_request web_request;

typedef enum web_method {
    WEB_GET,
    WEB_POST_JSON, /* the body is one object */
    WEB_POST_FILE,
} web_method;

/* Has one of these. A failure is sent as 400, with {"error": MESSAGE}. */
typedef struct web_route {
    const char *path; /* NULL ends a table; one that ends in * matches whatever begins so */
    json_t *(*answer)(void *context, web_request *request, error *err); /* NULL on failure */
    bool (*reply)(void *context, web_request *request, error *err);     /* calls one web_reply function, or fails */
    web_method method;
    bool is_public;
} web_route;

/* All that it points to must outlive the server. */
typedef struct web_options {
    const char *address; /* IPv4, in digits */
    uint16_t port;       /* 0 picks a free one */
    const char *token;
    const char *certificate_pem, *key_pem; /* given these, the server speaks only TLS */
    const char *upload_folder;
    unsigned idle_limit_s; /* after which a silent connection is closed; default: 20 */
    const web_route *routes;
    void *context;
} web_options;

/* NULL on failure. Closing waits for the handlers that are running. */
web_server *web_open(const web_options *options, error *err);
void web_close(web_server *self);
uint16_t web_port(const web_server *self);

const char *web_path(const web_request *request);
json_t *web_body(const web_request *request);

/* The uploaded file, which is removed when the request ends. */
const char *web_upload_path(const web_request *request);

/* A parameter of the query. It is "" when absent or not UTF-8. */
const char *web_text(const web_request *request, const char *name);

/* `fallback` when absent, and NaN when it is no number. */
double web_number(const web_request *request, const char *name, double fallback);

/* 0 when absent, or when it is no whole number that fits. */
uint32_t web_count(const web_request *request, const char *name);

/* Takes the bytes. */
void web_reply_bytes(web_request *request, const char *media_type, GBytes *bytes);

/* The file may be removed once this returns. */
bool web_reply_file(web_request *request, const char *media_type, const char *path, error *err);

/* A page that carries its own styles and pictures, and may run no script. Takes the bytes. */
void web_reply_document(web_request *request, GBytes *html);

/* `next` waits for more text and appends it, or returns false at the end. `state` is released by g_free. */
typedef bool (*web_stream_source)(void *state, GString *text);
void web_reply_events(web_request *request, web_stream_source next, void *state);

/* Calls `finished` once the reply has been sent, or cannot be. */
void web_when_finished(web_request *request, void (*finished)(void));

/* After a reply: has the browser save it, under a name that may be any text. */
void web_offer_as_file(web_request *request, const char *stem, const char *suffix);
