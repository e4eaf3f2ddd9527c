#include "motion/vehicle_spec.h"

#include "base/paths.h"
#include "base/settings.h"

#include <glib.h>
#include <math.h>

#define FORMAT_VERSION 1

/* Every key is required. The ranges take in any road car, and keep the integration stable at its fixed step. */
static double number(settings *file, const char *section, const char *key, double low, double high)
{
    settings_require(file, section, key);
    return settings_number(file, section, key, low, high, low);
}

static bool is_fitted(settings *file, const char *key)
{
    settings_require(file, "vehicle", key);
    return settings_choice(file, "vehicle", key, (const char *const[]){"no", "yes", NULL}, 0) == 1;
}

/* Returns how many there are. */
static int numbers(settings *file, const char *section, const char *key, double low, double high, double *values,
                   int capacity)
{
    if (!settings_require(file, section, key))
        return 0;
    g_auto(GStrv) words = g_regex_split_simple(",?\\s+", settings_text(file, section, key), G_REGEX_RAW, 0);
    int count = (int)g_strv_length(words);
    bool is_sound = count >= 2 && count <= capacity;
    for (int i = 0; is_sound && i < count; i++) {
        char *end = NULL;
        values[i] = g_ascii_strtod(words[i], &end);
        is_sound = *end == '\0' && values[i] >= low && values[i] <= high;
    }
    if (!is_sound)
        settings_refuse(file, section, key, "%s must be 2 to %d numbers from %g to %g, with spaces between them", key,
                        capacity, low, high);
    return is_sound ? count : 0;
}

static void read_body(settings *file, vehicle_spec *spec)
{
    const char *const bodies[] = {body_shape_of(BODY_HATCHBACK)->name, body_shape_of(BODY_SALOON)->name,
                                  body_shape_of(BODY_VAN)->name, NULL};
    settings_require(file, "vehicle", "body");
    spec->body = (body_model)settings_choice(file, "vehicle", "body", bodies, BODY_HATCHBACK);
    settings_require(file, "vehicle", "mass_kg");
    spec->mass_kg = settings_number(file, "vehicle", "mass_kg", 600, 3500, body_shape_of(spec->body)->mass_kg);
    spec->roll_inertia_kg_m2 = number(file, "vehicle", "roll_inertia_kg_m2", 0.15 * spec->mass_kg, 1.5 * spec->mass_kg);
    spec->pitch_inertia_kg_m2 = number(file, "vehicle", "pitch_inertia_kg_m2", 0.6 * spec->mass_kg, 4 * spec->mass_kg);
    spec->yaw_inertia_kg_m2 = number(file, "vehicle", "yaw_inertia_kg_m2", 0.6 * spec->mass_kg, 4 * spec->mass_kg);
    spec->drag_area_m2 = number(file, "vehicle", "drag_area_m2", 0, 5);
    spec->handbrake_nm = number(file, "vehicle", "handbrake_nm", 0, 1e4);
    spec->has_abs = is_fitted(file, "abs");
    spec->has_traction_control = is_fitted(file, "traction_control");
}

static void read_axle(settings *file, const char *section, axle_spec *spec)
{
    spec->track_m = number(file, section, "track_m", 1.2, 2);
    spec->spring_n_m = number(file, section, "spring_n_m", 1e4, 2e5);
    spec->damper_n_s_m = number(file, section, "damper_n_s_m", 500, 1e4);
    spec->roll_bar_n_m = number(file, section, "roll_bar_n_m", 0, 1e5);
    spec->brake_nm = number(file, section, "brake_nm", 100, 1e4);
    spec->drive_share = number(file, section, "drive_share", 0, 1);
    spec->grip = number(file, section, "grip", 0.3, 1.5);
    spec->cornering_stiffness = number(file, section, "cornering_stiffness", 0.3, 1.5);
}

static void read_curve(settings *file, const char *section, tyre_curve *curve)
{
    curve->shape = number(file, section, "shape", 1, 1.9);
    curve->peak_friction = number(file, section, "peak_friction", 0.1, 2);
    curve->curvature = number(file, section, "curvature", -2, 1);
    curve->stiffness = number(file, section, "stiffness", 5, 40);
    curve->relaxation_m = number(file, section, "relaxation_m", 0.15, 1);
}

static void read_tyre(settings *file, tyre_spec *spec)
{
    spec->radius_m = number(file, "tyre", "radius_m", 0.2, 0.5);
    spec->inertia_kg_m2 = number(file, "tyre", "inertia_kg_m2", 0.5, 10);
    spec->rolling_resistance = number(file, "tyre", "rolling_resistance", 0, 0.1);
    spec->load_sensitivity = number(file, "tyre", "load_sensitivity", 0, 0.25);
    read_curve(file, "tyre_along", &spec->along);
    read_curve(file, "tyre_across", &spec->across);
}

static void read_engine(settings *file, engine_spec *spec)
{
    spec->idle_rpm = number(file, "engine", "idle_rpm", 600, 1200);
    spec->limit_rpm = number(file, "engine", "limit_rpm", 3500, 1e4);
    spec->inertia_kg_m2 = number(file, "engine", "inertia_kg_m2", 0.08, 1);
    spec->torque_count = numbers(file, "engine", "torque_nm", 20, 800, spec->torque_nm, TORQUE_POINTS);
}

static void read_gearbox(settings *file, gearbox_spec *spec)
{
    spec->gear_count = numbers(file, "gearbox", "ratios", 0.4, 6, spec->ratios, MOST_GEARS);
    for (int i = 1; i < spec->gear_count; i++)
        if (spec->ratios[i] >= spec->ratios[i - 1])
            settings_refuse(file, "gearbox", "ratios", "ratios must fall from first gear to top");
    spec->reverse_ratio = number(file, "gearbox", "reverse_ratio", 1, 6);
    spec->final_drive = number(file, "gearbox", "final_drive", 1, 7);
    spec->clutch_nm = number(file, "gearbox", "clutch_nm", 50, 1500);
}

static void read_steering(settings *file, steering_spec *spec)
{
    spec->ratio = number(file, "steering", "ratio", 10, 30);
    spec->lock_rad = number(file, "steering", "lock_rad", 0.3, 0.8);
    spec->caster_trail_m = number(file, "steering", "caster_trail_m", 0, 0.06);
    spec->pneumatic_trail_m = number(file, "steering", "pneumatic_trail_m", 0, 0.06);
    spec->compliance_rad_per_g = number(file, "steering", "compliance_rad_per_g", 0, 0.05);
    spec->assist = number(file, "steering", "assist", 0, 1);
    spec->parking_assist = number(file, "steering", "parking_assist", 0, 1);
}

/* NULL for a name that is not a bundled car's. */
static char *path_of_bundled(const char *name)
{
    for (body_model body = BODY_HATCHBACK; body <= BODY_VAN; body++)
        if (g_ascii_strcasecmp(name, body_shape_of(body)->name) == 0) {
            g_autofree char *asset = g_strdup_printf("vehicles/%s.ini", body_shape_of(body)->name);
            return path_of_asset(asset);
        }
    return NULL;
}

bool vehicle_spec_load(vehicle_spec *self, const char *name, error *err)
{
    g_autofree char *bundled = path_of_bundled(name);
    if (!bundled && !g_file_test(name, G_FILE_TEST_EXISTS))
        return error_set(err, "%s: there is no such vehicle; give hatchback, saloon, van or a vehicle file", name);
    settings *file = settings_read(bundled ? bundled : name, err);
    if (!file)
        return false;

    vehicle_spec spec = {0};
    settings_require_version(file, "vehicle", FORMAT_VERSION);
    read_body(file, &spec);
    read_axle(file, "front", &spec.axles[AXLE_FRONT]);
    read_axle(file, "rear", &spec.axles[AXLE_REAR]);
    if (fabs(spec.axles[AXLE_FRONT].drive_share + spec.axles[AXLE_REAR].drive_share - 1) > 1e-6)
        settings_refuse(file, "rear", "drive_share", "drive_share in [front] and [rear] must add up to 1");
    read_tyre(file, &spec.tyre);
    read_engine(file, &spec.engine);
    read_gearbox(file, &spec.gearbox);
    read_steering(file, &spec.steering);
    if (!settings_finish(file, err))
        return false;
    *self = spec;
    return true;
}
