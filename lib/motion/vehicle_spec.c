#include "motion/vehicle_spec.h"

#include "base/geometry.h"
#include "base/paths.h"

#include <errno.h>
#include <glib.h>
#include <ini.h>
#include <stdio.h>
#include <string.h>

#define FORMAT_VERSION 1
#define MOST_BYTES 65536

typedef enum value_kind {
    VALUE_NUMBER,
    VALUE_LIST,
    VALUE_SWITCH,
    VALUE_BODY,
    VALUE_VERSION,
} value_kind;

/* The ranges take in any road car, and keep the integration stable at its fixed step. */
typedef struct spec_key {
    const char *section, *name;
    value_kind kind;
    size_t offset;
    double least, most;
    size_t count_offset;
    int least_count, most_count;
} spec_key;

#define AT(field) offsetof(vehicle_spec, field)
#define KEY(section, name, kind, field)                                                                                \
    {                                                                                                                  \
        section, name, kind, AT(field), 0, 0, 0, 0, 0                                                                  \
    }
#define NUMBER(section, name, field, least, most)                                                                      \
    {                                                                                                                  \
        section, name, VALUE_NUMBER, AT(field), least, most, 0, 0, 0                                                   \
    }
#define AXLE_KEYS(section, which)                                                                                      \
    NUMBER(section, "track_m", axles[which].track_m, 1, 2.5),                                                          \
        NUMBER(section, "spring_n_m", axles[which].spring_n_m, 1e4, 2e5),                                              \
        NUMBER(section, "damper_n_s_m", axles[which].damper_n_s_m, 500, 1e4),                                          \
        NUMBER(section, "roll_bar_n_m", axles[which].roll_bar_n_m, 0, 1e5),                                            \
        NUMBER(section, "brake_nm", axles[which].brake_nm, 100, 1e4),                                                  \
        NUMBER(section, "drive_share", axles[which].drive_share, 0, 1),                                                \
        NUMBER(section, "grip", axles[which].grip, 0.3, 1.5),                                                          \
        NUMBER(section, "cornering_stiffness", axles[which].cornering_stiffness, 0.3, 1.5)
#define CURVE_KEYS(section, curve)                                                                                     \
    NUMBER(section, "shape", tyre.curve.shape, 1, 1.9),                                                                \
        NUMBER(section, "peak_friction", tyre.curve.peak_friction, 0.1, 2),                                            \
        NUMBER(section, "curvature", tyre.curve.curvature, -2, 1),                                                     \
        NUMBER(section, "stiffness", tyre.curve.stiffness, 5, 40),                                                     \
        NUMBER(section, "relaxation_m", tyre.curve.relaxation_m, 0.15, 1)

static const spec_key keys[] = {
    KEY("vehicle", "version", VALUE_VERSION, body),
    KEY("vehicle", "body", VALUE_BODY, body),
    NUMBER("vehicle", "mass_kg", mass_kg, 600, 5000),
    NUMBER("vehicle", "roll_inertia_kg_m2", roll_inertia_kg_m2, 200, 5000),
    NUMBER("vehicle", "pitch_inertia_kg_m2", pitch_inertia_kg_m2, 600, 2e4),
    NUMBER("vehicle", "yaw_inertia_kg_m2", yaw_inertia_kg_m2, 600, 2e4),
    NUMBER("vehicle", "drag_area_m2", drag_area_m2, 0, 5),
    NUMBER("vehicle", "handbrake_nm", handbrake_nm, 0, 1e4),
    KEY("vehicle", "abs", VALUE_SWITCH, has_abs),
    KEY("vehicle", "traction_control", VALUE_SWITCH, has_traction_control),
    AXLE_KEYS("front", AXLE_FRONT),
    AXLE_KEYS("rear", AXLE_REAR),
    NUMBER("tyre", "radius_m", tyre.radius_m, 0.2, 0.5),
    NUMBER("tyre", "inertia_kg_m2", tyre.inertia_kg_m2, 0.5, 10),
    NUMBER("tyre", "rolling_resistance", tyre.rolling_resistance, 0, 0.1),
    NUMBER("tyre", "load_sensitivity", tyre.load_sensitivity, 0, 0.25),
    CURVE_KEYS("tyre_along", along),
    CURVE_KEYS("tyre_across", across),
    NUMBER("engine", "idle_rpm", engine.idle_rpm, 600, 1200),
    NUMBER("engine", "limit_rpm", engine.limit_rpm, 3500, 1e4),
    NUMBER("engine", "inertia_kg_m2", engine.inertia_kg_m2, 0.08, 1),
    {"engine", "torque_nm", VALUE_LIST, AT(engine.torque_nm), 20, 800, AT(engine.torque_count), 2, TORQUE_POINTS},
    {"gearbox", "ratios", VALUE_LIST, AT(gearbox.ratios), 0.4, 6, AT(gearbox.gear_count), 1, MOST_GEARS},
    NUMBER("gearbox", "reverse_ratio", gearbox.reverse_ratio, 1, 6),
    NUMBER("gearbox", "final_drive", gearbox.final_drive, 1, 7),
    NUMBER("gearbox", "clutch_nm", gearbox.clutch_nm, 50, 1500),
    NUMBER("steering", "ratio", steering.ratio, 10, 30),
    NUMBER("steering", "lock_rad", steering.lock_rad, 0.3, 0.8),
    NUMBER("steering", "caster_trail_m", steering.caster_trail_m, 0, 0.06),
    NUMBER("steering", "pneumatic_trail_m", steering.pneumatic_trail_m, 0, 0.06),
    NUMBER("steering", "compliance_rad_per_g", steering.compliance_rad_per_g, 0, 0.05),
    NUMBER("steering", "assist", steering.assist, 0, 1),
    NUMBER("steering", "parking_assist", steering.parking_assist, 0, 1),
};

typedef struct spec_reader {
    vehicle_spec spec;
    char **lines;
    int line; /* the one being read, from 1 */
    bool seen[G_N_ELEMENTS(keys)];
    int failed_line;
    error *err;
} spec_reader;

static bool read_number(const spec_key *key, const char *text, double *number, error *err)
{
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    if (end == text || *end != '\0')
        return error_set(err, "%s: \"%s\" is not a number; write it like 1.25, with no unit", key->name, text);
    if (!(*number >= key->least && *number <= key->most))
        return error_set(err, "%s is %s; it must be from %g to %g", key->name, text, key->least, key->most);
    return true;
}

static bool read_list(const spec_key *key, const char *text, double *numbers, int *count, error *err)
{
    g_auto(GStrv) words = g_regex_split_simple(",?\\s+", text, 0, 0);
    *count = (int)g_strv_length(words);
    if (*count < key->least_count || *count > key->most_count)
        return error_set(err, "%s needs from %d to %d numbers, with spaces between them", key->name, key->least_count,
                         key->most_count);
    for (int i = 0; i < *count; i++)
        if (!read_number(key, words[i], &numbers[i], err))
            return false;
    return true;
}

static bool read_switch(const spec_key *key, const char *text, bool *is_on, error *err)
{
    *is_on = g_ascii_strcasecmp(text, "yes") == 0;
    return *is_on || g_ascii_strcasecmp(text, "no") == 0 ||
           error_set(err, "%s is \"%s\"; it must be yes or no", key->name, text);
}

static bool find_car_body(const char *name, body_model *body)
{
    for (*body = BODY_HATCHBACK; *body <= BODY_VAN; (*body)++)
        if (g_ascii_strcasecmp(name, body_shape_of(*body)->name) == 0)
            return true;
    return false;
}

static bool read_value(vehicle_spec *spec, const spec_key *key, const char *text, error *err)
{
    void *field = (char *)spec + key->offset;
    void *count = (char *)spec + key->count_offset;
    switch (key->kind) {
    case VALUE_NUMBER:
        return read_number(key, text, field, err);
    case VALUE_LIST:
        return read_list(key, text, field, count, err);
    case VALUE_SWITCH:
        return read_switch(key, text, field, err);
    case VALUE_BODY:
        return find_car_body(text, field) ||
               error_set(err, "body is \"%s\"; it must be hatchback, saloon or van", text);
    default:
        return strcmp(text, G_STRINGIFY(FORMAT_VERSION)) == 0 ||
               error_set(err, "the file has version %s, and this release reads version %d; update Causeway", text,
                         FORMAT_VERSION);
    }
}

static bool read_key(spec_reader *self, const char *section, const char *name, const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (g_ascii_strcasecmp(section, keys[i].section) != 0 || g_ascii_strcasecmp(name, keys[i].name) != 0)
            continue;
        if (self->seen[i])
            return error_set(self->err, "%s is given twice in [%s]; remove one", name, section);
        self->seen[i] = true;
        return read_value(&self->spec, &keys[i], text, self->err);
    }
    return error_set(self->err, "[%s] has no key \"%s\"; see docs/vehicles.md for the keys", section, name);
}

static int on_key(void *context, const char *section, const char *name, const char *text)
{
    spec_reader *self = context;
    if (self->failed_line == 0 && !read_key(self, section, name, text))
        self->failed_line = self->line;
    return self->failed_line == 0;
}

/* Comments and indentation are cut here, since inih takes an indented line as more of the value above it. */
static char *next_line(char *buffer, int size, void *context)
{
    spec_reader *self = context;
    char *line = self->lines[self->line];
    if (!line)
        return NULL;
    self->line++;
    line[strcspn(line, "#;")] = '\0';
    if (g_strlcpy(buffer, g_strstrip(line), (size_t)size) >= (size_t)size)
        g_strlcpy(buffer, "too long to be a key", (size_t)size);
    return buffer;
}

static bool check_whole(const spec_reader *self, const char *path, error *err)
{
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (!self->seen[i])
            return error_set(err, "%s: [%s] lacks %s; copy it from a bundled car", path, keys[i].section, keys[i].name);
    const vehicle_spec *spec = &self->spec;
    if (fabs(spec->axles[AXLE_FRONT].drive_share + spec->axles[AXLE_REAR].drive_share - 1) > 1e-6)
        return error_set(err, "%s: drive_share in [front] and [rear] must add up to 1", path);
    for (int i = 1; i < spec->gearbox.gear_count; i++)
        if (spec->gearbox.ratios[i] >= spec->gearbox.ratios[i - 1])
            return error_set(err, "%s: ratios in [gearbox] must fall from first gear to top", path);
    return true;
}

static bool read_text(const char *path, char *text, error *err)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return error_set(err, "%s: %s; the vehicle must be hatchback, saloon, van or a vehicle file", path,
                         g_strerror(errno));
    size_t size = fread(text, 1, MOST_BYTES, file);
    bool has_failed = ferror(file) != 0;
    fclose(file);
    if (has_failed || size == MOST_BYTES || memchr(text, '\0', size))
        return error_set(err, "%s: this is not a vehicle file, which is UTF-8 text of under 64 KiB", path);
    text[size] = '\0';
    return true;
}

static char *path_of_vehicle(const char *name)
{
    body_model body = BODY_HATCHBACK;
    if (!find_car_body(name, &body))
        return g_strdup(name);
    g_autofree char *asset = g_strdup_printf("vehicles/%s.ini", body_shape_of(body)->name);
    return path_of_asset(asset);
}

bool vehicle_spec_load(vehicle_spec *self, const char *name, error *err)
{
    g_autofree char *path = path_of_vehicle(name);
    g_autofree char *text = g_malloc(MOST_BYTES);
    if (!read_text(path, text, err))
        return false;
    g_auto(GStrv) lines = g_regex_split_simple("\r\n|\r|\n", text, G_REGEX_RAW, 0);
    spec_reader reader = {.lines = lines, .err = err};
    int bad_line = ini_parse_stream(next_line, &reader, on_key, &reader);
    if (bad_line != 0 && bad_line == reader.failed_line)
        return error_set(err, "%s: line %d: %s", path, bad_line, err->message);
    if (bad_line != 0)
        return error_set(err, "%s: line %d: expected [section] or key = value", path, bad_line);
    if (!check_whole(&reader, path, err))
        return false;
    *self = reader.spec;
    return true;
}

double vehicle_spec_lock_deg(const vehicle_spec *self)
{
    return degrees(self->steering.lock_rad * self->steering.ratio);
}
