#include "roads/corrections.h"

#include "base/json_file.h"
#include "base/json_schema.h"
#include "roads/graph.h"

#include <string.h>

#define CITY_SUFFIX ".city"
#define REACH_M 8.0
#define LEAST_ALIGNMENT 0.8 /* the cosine between the correction's direction and the road's */

static const repair_kind stray_correction = {"stray_correction", "corrections with no road at their place: left out"};

char *corrections_path_of(const char *city_path)
{
    size_t length = strlen(city_path) - (g_str_has_suffix(city_path, CITY_SUFFIX) ? strlen(CITY_SUFFIX) : 0);
    return g_strdup_printf("%.*s.corrections.json", (int)length, city_path);
}

static correction correction_from(const json_t *entry)
{
    static const char *const sign_names[] = {
        [CONTROL_PRIORITY] = "priority", [CONTROL_GIVE_WAY] = "give_way", [CONTROL_STOP] = "stop", NULL};
    return (correction){
        .place = {json_number_or(entry, "lat", 0), json_number_or(entry, "lon", 0)},
        .heading_rad = M_PI_2 - radians(json_number_or(entry, "bearing_deg", 0)),
        .is_sign = json_object_get(entry, "sign") != NULL,
        .sign = (lane_control)json_choice_or(entry, "sign", sign_names, CONTROL_PRIORITY),
        .limit_m_s = json_number_or(entry, "limit_kmh", 0) / KMH_PER_M_S,
    };
}

static bool take_entries(correction_list *self, const json_file *file, error *err)
{
    const json_t *entries = json_object_get(file->root, "corrections");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        correction next = correction_from(json_array_get(entries, i));
        if (next.is_sign == (next.limit_m_s > 0))
            return json_file_refuse(file, json_array_get(entries, i), NULL, err, "give either a sign or a limit_kmh");
        ARRAY_PUSH(self, next);
    }
    return true;
}

bool corrections_read(correction_list *self, const char *file_path, error *err)
{
    *self = (correction_list){0};
    if (!g_file_test(file_path, G_FILE_TEST_EXISTS))
        return true;
    json_file file;
    bool is_read = json_file_read(&file, file_path, err) && json_schema_check("corrections.schema.json", &file, err) &&
                   take_entries(self, &file, err);
    json_file_close(&file);
    return is_read;
}

/* The end of the nearest such road that the correction heads for. */
static bool find_end(const road_graph *self, const correction *wanted, end_id *found)
{
    xy point = projection_to_plane(&self->map->origin, wanted->place);
    double least_m = REACH_M;
    for (end_id start = 0; start < 2 * self->edges.count; start += 2) {
        const path *line = &edge_of(self, start)->line;
        if (edge_of(self, start)->state != EDGE_ROAD || line->count < 2 ||
            xy_distance(xy_of(line->items[0].at), point) > path_length_m(line) + REACH_M)
            continue;
        line_foot foot = line_nearest(path_line(line), point);
        double alignment = xy_dot(foot.pose.forward, xy_from_heading(wanted->heading_rad));
        if (foot.distance_m < least_m && fabs(alignment) > LEAST_ALIGNMENT) {
            least_m = foot.distance_m;
            *found = start + (alignment > 0);
        }
    }
    return least_m < REACH_M;
}

static void correct_limit(road_profile *profile, double limit_m_s)
{
    profile->flags &= ~(uint32_t)ROAD_LIMIT_GUESSED;
    for (int half = 0; half < 2; half++)
        if (profile->halves[half].lane_count > 0)
            profile->halves[half].limit_m_s = (float)limit_m_s;
}

void graph_apply_corrections(road_graph *self, const correction_list *corrections)
{
    for (size_t i = 0; i < corrections->count; i++) {
        const correction *next = &corrections->items[i];
        end_id end = 0;
        if (!find_end(self, next, &end)) {
            repairs_note(self->report, &stray_correction, OSM_NODE, -(int64_t)i - 1);
        } else if (next->is_sign) {
            end_of(self, end)->sign = next->sign;
            junction_of(self, end)->marks &= ~(uint32_t)(MARK_STOP | MARK_GIVE_WAY | MARK_ALL_WAY_STOP);
        } else {
            correct_limit(&edge_of(self, end)->profile, next->limit_m_s);
        }
    }
}
