#include "web/request.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#define PAGE_POLICY                                                                                                    \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "              \
    "frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
#define DOCUMENT_POLICY                                                                                                \
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; "              \
    "frame-ancestors 'self'"

enum {
    STREAM_BLOCK_BYTES = 32 << 10,
    JSON_DIGITS = 12,
    LONGEST_STEM = 60, /* in characters, which at four bytes each still fit a file's name */
};

const char *web_path(const web_request *request)
{
    return request->path;
}

json_t *web_body(const web_request *request)
{
    return request->body;
}

const char *web_upload_path(const web_request *request)
{
    return request->upload_path;
}

const char *web_text(const web_request *request, const char *name)
{
    const char *text = MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
    return text != NULL && g_utf8_validate(text, -1, NULL) ? text : "";
}

double web_number(const web_request *request, const char *name, double fallback)
{
    const char *text = web_text(request, name);
    if (*text == '\0')
        return fallback;
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    return *end == '\0' && isfinite(number) ? number : NAN;
}

uint32_t web_count(const web_request *request, const char *name)
{
    guint64 count = 0;
    g_ascii_string_to_unsigned(web_text(request, name), 10, 0, UINT32_MAX, &count, NULL);
    return (uint32_t)count;
}

static void set_reply(web_request *request, const char *media_type, struct MHD_Response *response)
{
    request->response = response;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, media_type);
}

static void release_bytes(void *bytes)
{
    g_bytes_unref(bytes);
}

void web_reply_bytes(web_request *request, const char *media_type, GBytes *bytes)
{
    size_t size = 0;
    void *data = (void *)g_bytes_get_data(bytes, &size);
    set_reply(request, media_type,
              MHD_create_response_from_buffer_with_free_callback_cls(size, data, release_bytes, bytes));
}

void web_reply_json(web_request *request, json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(JSON_DIGITS));
    json_decref(value);
    web_reply_bytes(request, "application/json", g_bytes_new_take(text, text != NULL ? strlen(text) : 0));
}

bool web_reply_file(web_request *request, const char *media_type, const char *path, error *err)
{
    struct stat status;
    int file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return error_set(err, "there is no file at %s", request->path);
    set_reply(request, media_type, MHD_create_response_from_fd64((uint64_t)status.st_size, file));
    return true;
}

void web_reply_document(web_request *request, GBytes *html)
{
    web_reply_bytes(request, "text/html; charset=utf-8", html);
    request->is_document = true;
}

typedef struct event_stream {
    web_stream_source next;
    void *state;
    GString *unsent;
} event_stream;

static ssize_t read_events(void *context, __attribute__((unused)) uint64_t position, char *buffer, size_t room)
{
    event_stream *self = context;
    while (self->unsent->len == 0)
        if (!self->next(self->state, self->unsent))
            return MHD_CONTENT_READER_END_OF_STREAM;
    size_t size = MIN(room, self->unsent->len);
    memcpy(buffer, self->unsent->str, size);
    g_string_erase(self->unsent, 0, (gssize)size);
    return (ssize_t)size;
}

static void end_events(void *context)
{
    event_stream *self = context;
    g_free(self->state);
    g_string_free(self->unsent, TRUE);
    g_free(self);
}

void web_reply_events(web_request *request, web_stream_source next, void *state)
{
    event_stream *stream = g_new(event_stream, 1);
    *stream = (event_stream){next, state, g_string_new(NULL)};
    set_reply(request, "text/event-stream",
              MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_BLOCK_BYTES, read_events, stream, end_events));
}

void web_when_finished(web_request *request, void (*finished)(void))
{
    request->finished = finished;
}

/* Runs of letters and digits, in any script, with one hyphen between them. */
static char *file_stem_of(const char *text)
{
    GString *stem = g_string_new(NULL);
    bool is_after_gap = false;
    for (int length = 0; *text != '\0' && length < LONGEST_STEM; text = g_utf8_next_char(text), length++) {
        gunichar letter = g_utf8_get_char(text);
        bool is_kept = g_unichar_isalnum(letter) || g_unichar_ismark(letter);
        if (is_kept && is_after_gap && stem->len > 0)
            g_string_append_c(stem, '-');
        if (is_kept)
            g_string_append_unichar(stem, letter);
        is_after_gap = !is_kept;
    }
    return g_string_free(stem, FALSE);
}

void web_offer_as_file(web_request *request, const char *stem, const char *suffix)
{
    g_autofree char *plain = file_stem_of(stem);
    g_autofree char *escaped = g_uri_escape_string(plain, NULL, FALSE);
    g_autofree char *header = g_strdup_printf("attachment; filename*=UTF-8''%s%s", escaped, suffix);
    MHD_add_response_header(request->response, MHD_HTTP_HEADER_CONTENT_DISPOSITION, header);
}

enum MHD_Result web_send(web_request *request, unsigned status)
{
    struct MHD_Response *response = request->response;
    MHD_add_response_header(response, "Content-Security-Policy", request->is_document ? DOCUMENT_POLICY : PAGE_POLICY);
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(response, "Cross-Origin-Resource-Policy", "same-origin");
    MHD_add_response_header(response, "Referrer-Policy", "no-referrer");
    MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    if (status == MHD_HTTP_UNAUTHORIZED)
        MHD_add_response_header(response, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");
    return MHD_queue_response(request->connection, status, response);
}

enum MHD_Result web_send_error(web_request *request, unsigned status, const char *message)
{
    g_autofree char *text = g_utf8_make_valid(message, -1);
    web_reply_json(request, json_pack("{ss}", "error", text));
    return web_send(request, status);
}
