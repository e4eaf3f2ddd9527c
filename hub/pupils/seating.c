/* Who sits where, in a file for each hub's port. A hub that ends in good order leaves none. */
#include "pupils/register.h"

#include "base/output.h"
#include "tables/bundle.h"

#include <errno.h>
#include <glib/gstdio.h>

#define SEATING_FOLDER "seating"

static char *path_for(const char *folder, uint16_t port)
{
    return g_strdup_printf("%s/" SEATING_FOLDER "/port-%u.json", folder, port);
}

static json_t *read_plan(const char *path)
{
    json_auto_t *plan = json_load_file(path, 0, NULL);
    return json_is_object(plan) ? json_incref(plan) : json_object();
}

static bool write_plan(const char *path, const json_t *plan, error *err)
{
    if (json_object_size(plan) == 0)
        return g_unlink(path) == 0 || errno == ENOENT ||
               error_set(err, "%s: may hold names, and cannot be deleted: %s", path, g_strerror(errno));
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0700);
    g_autofree char *text = json_dumps(plan, JSON_INDENT(2));
    return output_write(path, text, strlen(text), 0600, err);
}

json_t *seating_read(const char *folder, uint16_t port)
{
    g_autofree char *path = path_for(folder, port);
    return read_plan(path);
}

bool seating_write(const char *folder, uint16_t port, const json_t *plan, error *err)
{
    g_autofree char *path = path_for(folder, port);
    return write_plan(path, plan, err);
}

bool seat_is_for(const json_t *seat, const json_t *pupil)
{
    recorded_driver sitter = {.pupil = pupil_text(seat, "pupil"), .name = pupil_text(seat, "name")};
    return (*sitter.pupil != '\0' || *sitter.name != '\0') && recorded_driver_is(&sitter, person_of(pupil));
}

bool seating_unseat(json_t *plan, const json_t *pupil)
{
    bool has_changed = false;
    for (void *at = json_object_iter(plan); at != NULL; at = json_object_iter_next(plan, at)) {
        const json_t *seat = json_object_iter_value(at);
        if (!seat_is_for(seat, pupil))
            continue;
        json_object_iter_set_new(plan, at, json_pack("{sO*}", "force", json_object_get(seat, "force")));
        has_changed = true;
    }
    return has_changed;
}

/* A file that cannot be read, such as a killed hub's draft, counts as empty and so goes. */
bool seating_erase(const char *folder, const json_t *pupil, error *err)
{
    g_autofree char *parent = g_build_filename(folder, SEATING_FOLDER, NULL);
    g_auto(GStrv) names = folder_names(parent);
    for (char **name = names; *name != NULL; name++) {
        g_autofree char *path = g_build_filename(parent, *name, NULL);
        json_auto_t *plan = read_plan(path);
        if ((seating_unseat(plan, pupil) || json_object_size(plan) == 0) && !write_plan(path, plan, err))
            return false;
    }
    return true;
}
