/* A request, as the server and the replies share it. */
#pragma once

#include "web/web.h"

#include <microhttpd.h>

struct web_request {
    struct MHD_Connection *connection;
    char *target; /* the path and query, as they were sent */
    const char *path;
    const web_route *route; /* NULL until the request is admitted */
    GString *text;
    json_t *body;
    char *upload_path;
    int upload, upload_errno;
    struct MHD_Response *response;
    bool is_document;
    void (*finished)(void);
};

/* Takes the value. */
void web_reply_json(web_request *request, json_t *value);

/* Sends the reply, with the headers that every reply has. */
enum MHD_Result web_send(web_request *request, unsigned status);
enum MHD_Result web_send_error(web_request *request, unsigned status, const char *message);
