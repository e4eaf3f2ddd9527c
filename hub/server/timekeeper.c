#include "server/timekeeper.h"

#include "base/output.h"
#include "base/paths.h"

#include <glib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define BOOT_ID_PATH "/proc/sys/kernel/random/boot_id"
#define NANOSECONDS 1e9
#define LONGEST_KEPT_S (7 * 24 * 3600.0)

static double since_boot_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / NANOSECONDS;
}

static char *text_of_file(const char *path)
{
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

/* A failure costs little: the next hub then takes its clock from the first station to return. */
static void keep(const timekeeper *self)
{
    if (self->path == NULL)
        return;
    char zero[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *boot = text_of_file(BOOT_ID_PATH);
    g_autofree char *text = g_strconcat(boot, g_ascii_dtostr(zero, sizeof zero, self->zero_s), NULL);
    error ignored;
    output_write(self->path, text, strlen(text), 0600, &ignored);
}

bool timekeeper_resume(timekeeper *self, uint16_t port)
{
    g_autofree char *name = g_strdup_printf("clock-of-port-%u", port);
    self->path = path_in_cache(name);
    g_autofree char *boot = text_of_file(BOOT_ID_PATH);
    g_autofree char *kept = text_of_file(self->path);
    if (boot[0] == '\0' || !g_str_has_prefix(kept, boot))
        return false;
    self->zero_s = g_ascii_strtod(kept + strlen(boot), NULL);
    return timekeeper_t(self) >= 0 && timekeeper_t(self) < LONGEST_KEPT_S;
}

void timekeeper_start_from_zero(timekeeper *self)
{
    self->zero_s = since_boot_s();
    keep(self);
}

void timekeeper_end(timekeeper *self, bool has_stations)
{
    if (self->path != NULL && !has_stations)
        unlink(self->path);
    g_clear_pointer(&self->path, g_free);
}

double timekeeper_t(const timekeeper *self)
{
    return since_boot_s() - self->zero_s;
}

void timekeeper_skip(timekeeper *self, double duration_s)
{
    if (duration_s == 0)
        return;
    self->zero_s -= duration_s;
    keep(self);
}
