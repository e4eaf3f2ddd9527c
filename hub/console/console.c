#include "console/parts.h"

#include "base/stop.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <unistd.h>

#define SIGN_NAME "console-url"

/* With two hubs on one folder, the first keeps it. */
static void put_up_sign(console *self)
{
    g_autofree char *path = access_secret_path(self->folder, SIGN_NAME);
    self->sign = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (flock(self->sign, LOCK_EX | LOCK_NB) == 0 && ftruncate(self->sign, 0) == 0)
        dprintf(self->sign, "%s", self->url);
}

static bool start(console *self, const console_options *options, error *err)
{
    self->token = access_token(self->folder, err);
    if (self->token == NULL)
        return false;
    self->watch = watch_create(self->hub);
    /* A replay on a class's port must leave that class's seats alone. */
    self->usher = options->recording_path == NULL ? usher_create(self->hub, self->folder) : NULL;
    self->local_options = (web_options){.address = LOOPBACK_HOST,
                                        .port = options->port,
                                        .token = self->token,
                                        .upload_folder = self->folder,
                                        .routes = console_routes,
                                        .context = self};
    self->local = web_open(&self->local_options, err);
    if (self->local == NULL)
        return false;
    self->url = g_strdup_printf("http://" LOOPBACK_HOST ":%u/", web_port(self->local));
    put_up_sign(self);
    return options->tablet_address == NULL || access_admit_tablets(self, err);
}

console *console_open(server *hub, const console_options *options, error *err)
{
    console *self = g_new(console, 1);
    *self = (console){
        .hub = hub,
        .sign = -1,
        .folder = g_canonicalize_filename(options->data_folder, NULL),
        .recording_path = g_strdup(options->recording_path),
        .tablet_address = g_strdup(options->tablet_address),
        .importing = PTHREAD_MUTEX_INITIALIZER,
        .admitting = PTHREAD_MUTEX_INITIALIZER,
        .spent_passes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    self->showcase = showcase_create();
    if (start(self, options, err))
        return self;
    server_stop(hub);
    console_close(self);
    return NULL;
}

void console_close(console *self)
{
    if (self == NULL)
        return;
    pthread_mutex_lock(&self->admitting);
    self->is_closing = true;
    pthread_mutex_unlock(&self->admitting);
    web_close(self->tablets);
    web_close(self->local);
    if (self->sign >= 0)
        close(self->sign);
    watch_free(self->watch);
    showcase_free(self->showcase);
    g_hash_table_unref(self->spent_passes);
    g_free(self->tablet_address);
    g_free(self->token);
    g_free(self->url);
    g_free(self->recording_path);
    g_free(self->folder);
    g_free(self);
}

const char *console_url(const console *self)
{
    return self->url;
}

const char *console_token(const console *self)
{
    return self->token;
}

char *console_find_running(const char *data_folder)
{
    g_autofree char *path = access_secret_path(data_folder, SIGN_NAME);
    int sign = open(path, O_RDONLY | O_CLOEXEC);
    if (sign < 0)
        return NULL;
    char *url = NULL;
    if (flock(sign, LOCK_SH | LOCK_NB) != 0)
        g_file_get_contents(path, &url, NULL, NULL);
    close(sign);
    return url;
}

bool console_show(const char *data_folder, const char *url, error *err)
{
    g_autofree char *invitation = access_invitation(data_folder, url, err);
    char *words[] = {"xdg-open", invitation, NULL};
    g_autoptr(GError) problem = NULL;
    return invitation != NULL && (g_spawn_async(NULL, words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, &problem) ||
                                  error_set(err, "cannot open a browser: %s", problem->message));
}

static void end_hub(void)
{
    if (!stop_is_requested())
        kill(getpid(), SIGTERM);
}

/* A hub that was started from its icon has no terminal in which to press Ctrl-C. Ending closes every connection, so it
 * waits for the reply to have gone. */
json_t *console_quit(web_request *request, error *err)
{
    if (!unpack_command(web_body(request), err, "{!}"))
        return NULL;
    web_when_finished(request, end_hub);
    return json_object();
}
