#include "rig/setup.h"

#include "base/output.h"
#include "base/paths.h"
#include "force/pacer.h"
#include "rig/screen_measure.h"
#include "rig/wiring_file.h"

#define FORMAT_VERSION 1
#define SMALL_WHEEL_STRENGTH 0.7
#define RESTING_SHARE_OF_CAP 0.4
#define MOST_WEAKEST_PERCENT 40.0
#define LEAST_RATE_HZ 50.0
#define MOST_RATE_HZ 1000.0

enum {
    LEAST_PIXELS = 16,
    MOST_PIXELS = 16384
};

static const char *const sign_names[] = {"unknown", "left", "right", NULL};
static const char *const quality_names[] = {"auto", "low", "medium", "high", NULL};
static const char *const switch_names[] = {"auto", "on", "off", NULL};

rig_setup setup_empty(void)
{
    return (rig_setup){.force = {.limits = {.cap = SMALL_WHEEL_STRENGTH}, .rate_hz = FORCE_USUAL_RATE_HZ}};
}

char *setup_usual_path(void)
{
    return path_in_config("rig.ini");
}

double force_for_device(const force_setup *self, double force)
{
    if (self->sign == FORCE_SIGN_UNKNOWN)
        return 0;
    return self->sign == FORCE_SIGN_LEFT ? force : -force;
}

double force_resting_centring(const force_setup *self)
{
    return RESTING_SHARE_OF_CAP * self->limits.cap;
}

static void take_force(force_setup *force, settings *file)
{
    force->sign = (force_sign)settings_choice(file, "force", "positive_turns", sign_names, FORCE_SIGN_UNKNOWN);
    if (force->sign != FORCE_SIGN_UNKNOWN)
        settings_require(file, "force", "strength_percent");
    force_limits *limits = &force->limits;
    limits->cap = settings_number(file, "force", "strength_percent", 0, PERCENT, limits->cap * PERCENT) / PERCENT;
    limits->weakest = settings_number(file, "force", "weakest_percent", 0, MOST_WEAKEST_PERCENT, 0) / PERCENT;
    force->rate_hz = settings_number(file, "force", "rate_hz", LEAST_RATE_HZ, MOST_RATE_HZ, force->rate_hz);
}

static void take_screens(screen_layout *screens, settings *file)
{
    screens->count = settings_integer(file, "screens", "count", 1, SCREEN_LAYOUT_MOST_SCREENS, 0);
    screens->width_px = settings_integer(file, "screens", "width_pixels", LEAST_PIXELS, MOST_PIXELS, 0);
    screens->height_px = settings_integer(file, "screens", "height_pixels", LEAST_PIXELS, MOST_PIXELS, 0);
    if (screens->width_px != 0 || screens->height_px != 0)
        settings_require(file, "screens", screens->width_px == 0 ? "width_pixels" : "height_pixels");
    screens->windows = (screen_windows)settings_choice(file, "screens", "windows", screen_windows_names, 0);
    for (screen_measure measure = 0; measure < MEASURE_COUNT; measure++) {
        const measure_facts *facts = screen_measure_facts(measure);
        screen_measure_set(screens, measure, settings_number(file, "screens", facts->key, facts->low, facts->high, 0));
    }
}

static void take_picture(picture_settings *picture, settings *file)
{
    static const double least_distance_m = 50, most_distance_m = 20000;
    picture->quality = (picture_quality)settings_choice(file, "picture", "quality", quality_names, 0);
    picture->mirrors = (picture_switch)settings_choice(file, "picture", "mirrors", switch_names, 0);
    picture->vsync = (picture_switch)settings_choice(file, "picture", "vsync", switch_names, 0);
    picture->draw_distance_m =
        settings_number(file, "picture", "draw_distance_m", least_distance_m, most_distance_m, 0);
}

bool setup_load(rig_setup *self, const char *path, error *err)
{
    settings *file = settings_read(path, err);
    if (file == NULL)
        return false;
    *self = setup_empty();
    settings_require_version(file, "rig", FORMAT_VERSION);
    wiring_take_settings(&self->wiring, file);
    take_force(&self->force, file);
    take_screens(&self->screens, file);
    take_picture(&self->picture, file);
    return settings_finish(file, err);
}

bool setup_load_chosen(rig_setup *self, const char *path, error *err)
{
    if (path != NULL)
        return setup_load(self, path, err);
    g_autofree char *usual_path = setup_usual_path();
    *self = setup_empty();
    return !g_file_test(usual_path, G_FILE_TEST_EXISTS) || setup_load(self, usual_path, err);
}

static void write_controls(const rig_setup *self, GString *text)
{
    wiring_write_devices(&self->wiring, text);
    for (rig_control control = 0; control < CONTROL_COUNT; control++) {
        if (self->wiring.bindings[control].is_bound)
            g_string_append_printf(text, "\n[%s]\n", control_name(control));
        wiring_write_binding(&self->wiring, control, text);
    }
}

static void write_force(const force_setup *force, GString *text)
{
    g_string_append(text, "\n[force]\n; Let causeway-calib find this. The wrong direction spins the wheel.\n");
    g_string_append_printf(text, "positive_turns = %s\n", sign_names[force->sign]);
    if (force->sign == FORCE_SIGN_UNKNOWN)
        return;
    g_string_append(text,
                    "; The most that is ever asked of the motor. On a direct-drive wheel, raise it in small steps.\n");
    g_string_append_printf(text, "strength_percent = %.3g\nweakest_percent = %.3g\nrate_hz = %.4g\n",
                           force->limits.cap * PERCENT, force->limits.weakest * PERCENT, force->rate_hz);
}

static void write_screens(const screen_layout *screens, GString *text)
{
    g_string_append(text, "\n[screens]\n");
    if (screens->count != 0)
        g_string_append_printf(text, "count = %d\n", screens->count);
    g_string_append_printf(text, "windows = %s\n", screen_windows_names[screens->windows]);
    if (screens->width_px != 0)
        g_string_append_printf(text, "width_pixels = %d\nheight_pixels = %d\n", screens->width_px, screens->height_px);
    for (screen_measure measure = 0; measure < MEASURE_COUNT; measure++)
        if (screen_measure_get(screens, measure) != 0)
            g_string_append_printf(text, "%s = %.6g\n", screen_measure_facts(measure)->key,
                                   screen_measure_get(screens, measure));
}

static void write_picture(const picture_settings *picture, GString *text)
{
    g_string_append_printf(text, "\n[picture]\nquality = %s\nmirrors = %s\nvsync = %s\n",
                           quality_names[picture->quality], switch_names[picture->mirrors],
                           switch_names[picture->vsync]);
    if (picture->draw_distance_m != 0)
        g_string_append_printf(text, "draw_distance_m = %.6g\n", picture->draw_distance_m);
}

bool setup_save(const rig_setup *self, const char *path, error *err)
{
    g_autoptr(GString) text = g_string_new("; A Causeway rig. You may edit it: docs/rig.md explains each line.\n");
    g_string_append_printf(text, "[rig]\nversion = %d\n", FORMAT_VERSION);
    write_controls(self, text);
    write_force(&self->force, text);
    write_screens(&self->screens, text);
    write_picture(&self->picture, text);
    return output_write(path, text->str, text->len, 0666, err);
}
