#include "web/web.h"

#include "web/guard.h"
#include "web/request.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#define PASS_PARAMETER "&pass="
#define TLS_PRIORITIES "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"

enum {
    MOST_HEADER_BYTES = 48 << 10,
    USUAL_IDLE_LIMIT_S = 20,
    NICENESS = 5,
    GIB_BITS = 30,
};

struct web_server {
    web_options options;
    struct MHD_Daemon *daemon;
    int listener;
    uint16_t port;
};

static const char *header_of(const web_request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

static void *begin_request(__attribute__((unused)) void *context, const char *target, struct MHD_Connection *connection)
{
    web_request *request = g_new(web_request, 1);
    *request =
        (web_request){.connection = connection, .target = g_strdup(target), .text = g_string_new(NULL), .upload = -1};
    return request;
}

static void end_request(__attribute__((unused)) void *context,
                        __attribute__((unused)) struct MHD_Connection *connection, void **state,
                        __attribute__((unused)) enum MHD_RequestTerminationCode reason)
{
    web_request *request = g_steal_pointer(state);
    if (request == NULL)
        return;
    if (request->finished != NULL)
        request->finished();
    if (request->upload >= 0) {
        close(request->upload);
        unlink(request->upload_path);
    }
    g_clear_pointer(&request->response, MHD_destroy_response);
    json_decref(request->body);
    g_string_free(request->text, TRUE);
    g_free(request->upload_path);
    g_free(request->target);
    g_free(request);
}

static const web_route *find_route(const web_server *self, const char *method, const char *path)
{
    for (const web_route *route = self->options.routes; route->path != NULL; route++)
        if (strcmp(method, route->method == WEB_GET ? "GET" : "POST") == 0 && g_pattern_match_simple(route->path, path))
            return route;
    return NULL;
}

static bool is_signed_link(const web_server *self, const web_request *request)
{
    const char *pass = g_strrstr(request->target, PASS_PARAMETER);
    if (pass == NULL)
        return false;
    g_autofree char *link = g_strndup(request->target, (size_t)(pass - request->target));
    return guard_knows_pass(pass + strlen(PASS_PARAMETER), self->options.token, link, time(NULL));
}

static bool is_allowed(const web_server *self, const web_request *request, const web_route *route)
{
    return guard_knows_token(header_of(request, MHD_HTTP_HEADER_AUTHORIZATION), self->options.token) ||
           (route != NULL && (route->is_public || (route->method == WEB_GET && is_signed_link(self, request))));
}

/* A body must state its size, which the library then holds it to. */
static bool has_bearable_body(const web_request *request, const web_route *route)
{
    const char *length = header_of(request, MHD_HTTP_HEADER_CONTENT_LENGTH);
    uint64_t most = route->method == WEB_POST_FILE ? (uint64_t)WEB_MOST_UPLOAD_GIB << GIB_BITS : WEB_MOST_JSON_BYTES;
    return header_of(request, MHD_HTTP_HEADER_TRANSFER_ENCODING) == NULL &&
           (length == NULL || g_ascii_string_to_unsigned(length, 10, 0, most, NULL, NULL));
}

static enum MHD_Result admit(const web_server *self, web_request *request, const char *method)
{
    const char *host = header_of(request, MHD_HTTP_HEADER_HOST);
    if (!guard_knows_host(host, g_get_host_name()))
        return web_send_error(request, MHD_HTTP_FORBIDDEN, "use the hub's address or its machine's own name");
    if (!guard_knows_origin(header_of(request, MHD_HTTP_HEADER_ORIGIN), host, self->options.certificate_pem != NULL))
        return web_send_error(request, MHD_HTTP_FORBIDDEN, "the pages of other sites may not use the console");
    const web_route *route = find_route(self, method, request->path);
    if (!is_allowed(self, request, route))
        return web_send_error(request, MHD_HTTP_UNAUTHORIZED, "send the hub's token, as Authorization: Bearer TOKEN");
    if (route == NULL)
        return web_send_error(request, MHD_HTTP_NOT_FOUND, "there is no such request; docs/console-api.md lists them");
    if (!has_bearable_body(request, route))
        return web_send_error(request, MHD_HTTP_CONTENT_TOO_LARGE,
                              "a body needs a Content-Length, of at most 1 MiB for JSON and 16 GiB for a file");
    if (route->method == WEB_POST_FILE) {
        request->upload_path = g_build_filename(self->options.upload_folder, ".upload-XXXXXX", NULL);
        request->upload = g_mkstemp_full(request->upload_path, O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);
        request->upload_errno = request->upload < 0 ? errno : 0;
    }
    request->route = route;
    return MHD_YES;
}

/* Leaves in `size` what is still to be taken. */
static void take_body(web_request *request, const char *bytes, size_t *size)
{
    ssize_t taken = (ssize_t)*size;
    if (request->route->method != WEB_POST_FILE)
        g_string_append_len(request->text, bytes, taken);
    else if (request->upload_errno == 0)
        taken = write(request->upload, bytes, *size);
    if (taken < 0)
        request->upload_errno = errno;
    else
        *size -= (size_t)taken;
}

static bool read_body(web_request *request, error *err)
{
    if (request->upload_errno != 0)
        return error_set(err, "the hub could not keep the file: %s", g_strerror(request->upload_errno));
    if (request->route->method != WEB_POST_JSON)
        return true;
    json_error_t problem;
    request->body = json_loadb(request->text->str, request->text->len, JSON_REJECT_DUPLICATES, &problem);
    if (request->body == NULL)
        return error_set(err, "the body is not JSON: line %d: %s", problem.line, problem.text);
    return json_is_object(request->body) || error_set(err, "the body must be a JSON object");
}

static bool run_route(const web_server *self, web_request *request, error *err)
{
    if (request->route->reply != NULL)
        return request->route->reply(self->options.context, request, err);
    json_t *answer = request->route->answer(self->options.context, request, err);
    if (answer != NULL)
        web_reply_json(request, answer);
    return answer != NULL;
}

static enum MHD_Result handle(void *context, __attribute__((unused)) struct MHD_Connection *connection,
                              const char *path, const char *method, __attribute__((unused)) const char *version,
                              const char *bytes, size_t *size, void **state)
{
    const web_server *self = context;
    web_request *request = *state;
    request->path = path;
    if (request->route == NULL)
        return admit(self, request, method);
    if (*size > 0) {
        take_body(request, bytes, size);
        return MHD_YES;
    }
    error err = {"the hub could not make its answer"};
    return read_body(request, &err) && run_route(self, request, &err)
               ? web_send(request, MHD_HTTP_OK)
               : web_send_error(request, MHD_HTTP_BAD_REQUEST, err.message);
}

/* The socket is opened here because the library does not say why it could not listen. */
static bool listen_on_port(web_server *self, error *err)
{
    const web_options *options = &self->options;
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(options->port)};
    socklen_t size = sizeof address;
    if (inet_pton(AF_INET, options->address, &address.sin_addr) != 1)
        return error_set(err, "the console cannot listen on %s; give an address such as 0.0.0.0", options->address);
    self->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (setsockopt(self->listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(self->listener, (struct sockaddr *)&address, size) != 0 ||
        listen(self->listener, WEB_MOST_CONNECTIONS) != 0 ||
        getsockname(self->listener, (struct sockaddr *)&address, &size) != 0) {
        error_set(err, "the console cannot listen on %s:%u: %s; give another --console-port", options->address,
                  options->port, g_strerror(errno));
        close(self->listener);
        return false;
    }
    self->port = ntohs(address.sin_port);
    return true;
}

/* Runs on a thread of its own, whose low priority and blocked signals the library's threads inherit. */
static void *start_daemon(void *context)
{
    web_server *self = context;
    const web_options *options = &self->options;
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);

    bool is_tls = options->certificate_pem != NULL;
    struct MHD_OptionItem tls[] = {
        {is_tls ? MHD_OPTION_HTTPS_MEM_KEY : MHD_OPTION_END, 0, (void *)options->key_pem},
        {MHD_OPTION_HTTPS_MEM_CERT, 0, (void *)options->certificate_pem},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, TLS_PRIORITIES},
        {MHD_OPTION_PER_IP_CONNECTION_LIMIT, WEB_MOST_CONNECTIONS_OF_A_TABLET, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    unsigned flags =
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC | (is_tls ? MHD_USE_TLS : 0);
    self->daemon = MHD_start_daemon(
        flags, 0, NULL, NULL, handle, self, MHD_OPTION_LISTEN_SOCKET, self->listener, MHD_OPTION_URI_LOG_CALLBACK,
        begin_request, NULL, MHD_OPTION_NOTIFY_COMPLETED, end_request, NULL, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)WEB_MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
        options->idle_limit_s > 0 ? options->idle_limit_s : USUAL_IDLE_LIMIT_S, MHD_OPTION_CONNECTION_MEMORY_LIMIT,
        (size_t)MOST_HEADER_BYTES, MHD_OPTION_ARRAY, tls, MHD_OPTION_END);
    return NULL;
}

static bool start(web_server *self, error *err)
{
    pthread_t starter;
    if (pthread_create(&starter, NULL, start_daemon, self) == 0)
        pthread_join(starter, NULL);
    return self->daemon != NULL || error_set(err, "the console's server did not start on %s", self->options.address);
}

web_server *web_open(const web_options *options, error *err)
{
    g_autofree web_server *self = g_new0(web_server, 1);
    self->options = *options;
    return listen_on_port(self, err) && start(self, err) ? g_steal_pointer(&self) : NULL;
}

void web_close(web_server *self)
{
    if (self == NULL)
        return;
    MHD_stop_daemon(self->daemon);
    g_free(self);
}

uint16_t web_port(const web_server *self)
{
    return self->port;
}
