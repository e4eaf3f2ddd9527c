/* The token, and the ways to come by it: an invitation for a browser here, and a QR code for a tablet. */
#include "console/parts.h"

#include "base/json_file.h"
#include "web/guard.h"
#include "web/token.h"

#include <qrencode.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

enum {
    INVITATION_LIFE_S = 300,
    LINK_LIFE_S = 600,
};

char *access_secret_path(const char *folder, const char *name)
{
    g_autofree char *secrets = g_build_filename(folder, "secrets", NULL);
    g_mkdir_with_parents(secrets, S_IRWXU);
    return g_build_filename(secrets, name, NULL);
}

char *access_token(const char *folder, error *err)
{
    g_autofree char *path = access_secret_path(folder, "console-token");
    return token_kept_at(path, err);
}

/* Its serial number sets it apart from others of the same second. It goes after the #, which no server is sent. */
static char *invitation_to(const char *url, const char *token)
{
    g_autofree char *serial = g_strdup_printf("%08x", g_random_int());
    g_autofree char *pass = guard_make_pass(token, serial, time(NULL) + INVITATION_LIFE_S);
    return g_strdup_printf("%s#invitation=%s.%s", url, serial, pass);
}

char *access_invitation(const char *folder, const char *url, error *err)
{
    g_autofree char *token = access_token(folder, err);
    return token != NULL ? invitation_to(url, token) : NULL;
}

json_t *access_sign_in(void *context, web_request *request, error *err)
{
    console *self = context;
    const char *invitation = json_text_or(web_body(request), "invitation", "");
    g_auto(GStrv) halves = g_strsplit(invitation, ".", 2);
    /* A link's pass is no invitation: what a link signs begins with a slash. */
    bool is_genuine = g_strv_length(halves) == 2 && g_ascii_isxdigit(halves[0][0]) &&
                      guard_knows_pass(halves[1], self->token, halves[0], time(NULL));
    pthread_mutex_lock(&self->admitting);
    bool is_fresh = is_genuine && g_hash_table_add(self->spent_passes, g_strdup(invitation));
    pthread_mutex_unlock(&self->admitting);
    if (is_fresh)
        return json_pack("{ss}", "token", self->token);
    error_set(err, "that invitation has been used, or has run out; ask for a new one");
    return NULL;
}

json_t *access_sign_link(console *self, json_t *command, error *err)
{
    const char *link = NULL;
    if (!unpack_command(command, err, "{ss!}", "link", &link))
        return NULL;
    if (!g_str_has_prefix(link, "/api/") || strchr(link, '?') == NULL) {
        error_set(err, "sign_link: give a path of the API with its query, such as /api/backup?");
        return NULL;
    }
    g_autofree char *pass = guard_make_pass(self->token, link, time(NULL) + LINK_LIFE_S);
    return json_pack("{ss++}", "link", link, "&pass=", pass);
}

static bool listen_for_tablets(console *self, error *err)
{
    if (self->tablet_address == NULL)
        self->tablet_address = g_strdup(ANY_HOST);
    web_options options = self->local_options;
    options.address = self->tablet_address;
    options.port = (uint16_t)(options.port > 0 ? options.port + 1 : 0);
    options.certificate_pem = server_credentials(self->hub)->tls.own.certificate.pem;
    options.key_pem = server_credentials(self->hub)->tls.own.key_pem;
    self->tablets = web_open(&options, err);
    return self->tablets != NULL;
}

bool access_admit_tablets(console *self, error *err)
{
    pthread_mutex_lock(&self->admitting);
    bool is_open =
        self->is_closing ? error_set(err, "the hub is ending") : self->tablets != NULL || listen_for_tablets(self, err);
    pthread_mutex_unlock(&self->admitting);
    return is_open;
}

/* One string a row, with # for a dark module. */
static json_t *qr_code_of(const char *text)
{
    QRcode *code = QRcode_encodeString8bit(text, 0, QR_ECLEVEL_M);
    json_t *rows = json_array();
    for (int row = 0; code != NULL && row < code->width; row++) {
        g_autofree char *modules = g_strnfill((size_t)code->width, ' ');
        for (int column = 0; column < code->width; column++)
            modules[column] = code->data[row * code->width + column] & 1 ? '#' : ' ';
        json_array_append_new(rows, json_string(modules));
    }
    QRcode_free(code);
    return rows;
}

static void add_way_in(const console *self, json_t *ways, const char *address)
{
    g_autofree char *url = g_strdup_printf("https://%s:%u/", address, web_port(self->tablets));
    g_autofree char *invitation = invitation_to(url, self->token);
    json_array_append_new(
        ways, json_pack("{ss ss so}", "address", address, "link", invitation, "qr", qr_code_of(invitation)));
}

/* The SHA-256 of the certificate, which a browser can show. */
static char *fingerprint_of(const char *pem)
{
    g_auto(GStrv) parts = g_strsplit(pem, "-----", -1);
    size_t size = 0;
    g_autofree guchar *der = g_base64_decode(parts[2], &size);
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, der, size);
}

json_t *access_pair(console *self, json_t *command, error *err)
{
    if (!unpack_command(command, err, "{!}") || !access_admit_tablets(self, err))
        return NULL;
    json_t *ways = json_array();
    g_auto(GStrv) addresses = listen_host_addresses(self->tablet_address);
    for (char **address = addresses; *address != NULL; address++)
        add_way_in(self, ways, *address);
    g_autofree char *fingerprint = fingerprint_of(server_credentials(self->hub)->tls.own.certificate.pem);
    return json_pack("{so ss si}", "ways", ways, "fingerprint", fingerprint, "valid_s", INVITATION_LIFE_S);
}
