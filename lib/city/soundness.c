#include "city/soundness.h"

#include <glib.h>

#define MOST_DISTANCE_M 1e6
#define MOST_WIDTH_M 100
#define MOST_LIMIT_M_S 100
#define MOST_CYCLE_S 1000
#define MOST_LANE_LENGTH_M 2e8 /* of all lanes together, which bounds the size of their index */

/* False for NaN. */
static bool within(double value, double low, double high)
{
    return value >= low && value <= high;
}

static bool fits(city_span span, uint32_t count)
{
    return (uint64_t)span.first + span.count <= count;
}

static bool is_index_or_none(uint32_t index, uint32_t count)
{
    return index < count || index == CITY_NONE;
}

static bool point_is_sound(xyz at)
{
    return fabs(at.x) <= MOST_DISTANCE_M && fabs(at.y) <= MOST_DISTANCE_M && fabs(at.z) <= MOST_DISTANCE_M;
}

static bool line_is_sound(const city *self, city_span line)
{
    return line.count >= 2 && fits(line, self->point_count);
}

static bool facts_are_sound(const city *self)
{
    return within(self->origin.latitude_deg, -90, 90) && within(self->origin.longitude_deg, -180, 180) &&
           self->side <= DRIVE_ON_LEFT && self->style < STYLE_COUNT && point_is_sound(xyz_at(self->low, 0)) &&
           point_is_sound(xyz_at(self->high, 0)) && self->start_count > 0 && self->lane_count > 0 &&
           self->lanes[0].road != CITY_NONE && self->text_size > 0 && self->text[self->text_size - 1] == '\0';
}

static bool text_is_sound(const city *self, uint32_t offset)
{
    return offset < self->text_size && g_utf8_validate(self->text + offset, -1, NULL);
}

static bool stored_point_is_sound(const city *self, uint32_t index)
{
    return point_is_sound(self->points[index].at);
}

static bool road_is_sound(const city *self, uint32_t index)
{
    const city_road *road = &self->roads[index];
    return line_is_sound(self, road->line) && fits(road->strips, self->strip_count) &&
           road->from_junction < self->junction_count && road->to_junction < self->junction_count &&
           text_is_sound(self, road->name) && text_is_sound(self, road->reference) && road->class < ROAD_CLASS_COUNT &&
           road->surface < ROAD_SURFACE_COUNT && within(road->half_width_m, 0, MOST_WIDTH_M) &&
           within(road->left_pavement_m, 0, MOST_WIDTH_M) && within(road->right_pavement_m, 0, MOST_WIDTH_M) &&
           within(road->limit_m_s, 1, MOST_LIMIT_M_S);
}

static bool strip_is_sound(const city *self, uint32_t index)
{
    const city_strip *strip = &self->strips[index];
    return strip->kind < STRIP_KIND_COUNT && (strip->direction == 1 || strip->direction == -1) &&
           within(strip->left_m, -MOST_WIDTH_M, MOST_WIDTH_M) && within(strip->right_m, -MOST_WIDTH_M, strip->left_m) &&
           is_index_or_none(strip->lane, self->lane_count);
}

static bool junction_is_sound(const city *self, uint32_t index)
{
    const city_junction *junction = &self->junctions[index];
    if (!point_is_sound(junction->centre) || !fits(junction->outline, self->point_count) ||
        !fits(junction->arms, self->arm_count) || !fits(junction->movements, self->lane_count))
        return false;
    for (uint32_t i = 0; i < junction->arms.count; i++)
        if (!is_index_or_none(self->arms[junction->arms.first + i].corner, junction->outline.count))
            return false;
    return junction->kind < JUNCTION_KIND_COUNT;
}

static bool arm_is_sound(const city *self, uint32_t index)
{
    const city_arm *arm = &self->arms[index];
    return arm->road < self->road_count && arm->control < CONTROL_COUNT &&
           is_index_or_none(arm->signal_group, self->signal_group_count) &&
           within(arm->stop_back_m, 0, MOST_DISTANCE_M);
}

static bool lane_is_sound(const city *self, uint32_t index)
{
    const city_lane *lane = &self->lanes[index];
    bool is_placed =
        lane_is_movement(lane)
            ? lane->junction < self->junction_count && lane->road == CITY_NONE && lane->from < index &&
                  lane->next.count == 1 && lane->next.first < index && !lane_is_movement(&self->lanes[lane->from]) &&
                  !lane_is_movement(&self->lanes[lane->next.first])
            : lane->road < self->road_count && lane->from == CITY_NONE && (index == 0 || !lane_is_movement(lane - 1));
    return is_placed && line_is_sound(self, lane->line) && fits(lane->next, self->lane_count) &&
           fits(lane->conflicts, self->conflict_count) && is_index_or_none(lane->left, self->lane_count) &&
           is_index_or_none(lane->right, self->lane_count) &&
           is_index_or_none(lane->signal_group, self->signal_group_count) && lane->control < CONTROL_COUNT &&
           lane->turn < TURN_COUNT && within(lane->width_m, 0, MOST_WIDTH_M) &&
           within(lane->limit_m_s, 1, MOST_LIMIT_M_S) && within(lane->stop_m, 0, MOST_DISTANCE_M);
}

static bool conflict_is_sound(const city *self, uint32_t index)
{
    const city_conflict *conflict = &self->conflicts[index];
    return conflict->other < self->lane_count && within(conflict->to_m, 0, MOST_DISTANCE_M) &&
           within(conflict->from_m, 0, conflict->to_m) && within(conflict->other_to_m, 0, MOST_DISTANCE_M) &&
           within(conflict->other_from_m, 0, conflict->other_to_m);
}

static bool crossing_is_sound(const city *self, uint32_t index)
{
    const city_crossing *crossing = &self->crossings[index];
    return crossing->road < self->road_count && crossing->kind < CROSSING_KIND_COUNT &&
           is_index_or_none(crossing->signal_group, self->signal_group_count) &&
           within(crossing->along_m, 0, MOST_DISTANCE_M) && within(crossing->width_m, 0, MOST_WIDTH_M);
}

static bool signal_group_is_sound(const city *self, uint32_t index)
{
    const city_signal_group *group = &self->signal_groups[index];
    return group->junction < self->junction_count && within(group->cycle_s, 1, MOST_CYCLE_S) &&
           within(group->green_from_s, 0, group->cycle_s) && within(group->green_s, 0, group->cycle_s) &&
           within(group->amber_s, 0, group->cycle_s);
}

static bool start_is_sound(const city *self, uint32_t index)
{
    return point_is_sound(self->starts[index].at) && within(self->starts[index].heading_rad, -2 * M_PI, 2 * M_PI);
}

static bool lanes_are_of_sane_size(const city *self)
{
    double length_m = 0;
    uint64_t point_count = 0;
    for (const city_lane *lane = self->lanes; lane < self->lanes + self->lane_count; lane++) {
        if ((point_count += lane->line.count) > self->point_count)
            return false;
        for (uint32_t i = lane->line.first + 1; i < lane->line.first + lane->line.count; i++)
            length_m += xy_distance(xy_of(self->points[i - 1].at), xy_of(self->points[i].at));
    }
    return length_m <= MOST_LANE_LENGTH_M;
}

const char *city_find_unsound_part(const city *self)
{
    const struct {
        const char *name;
        uint32_t count;
        bool (*is_sound)(const city *, uint32_t);
    } parts[] = {
        {"points", self->point_count, stored_point_is_sound},
        {"roads", self->road_count, road_is_sound},
        {"strips", self->strip_count, strip_is_sound},
        {"junctions", self->junction_count, junction_is_sound},
        {"arms", self->arm_count, arm_is_sound},
        {"lanes", self->lane_count, lane_is_sound},
        {"conflicts", self->conflict_count, conflict_is_sound},
        {"crossings", self->crossing_count, crossing_is_sound},
        {"signal_groups", self->signal_group_count, signal_group_is_sound},
        {"starts", self->start_count, start_is_sound},
    };
    if (!facts_are_sound(self))
        return "facts";
    for (size_t part = 0; part < G_N_ELEMENTS(parts); part++)
        for (uint32_t i = 0; i < parts[part].count; i++)
            if (!parts[part].is_sound(self, i))
                return parts[part].name;
    return lanes_are_of_sane_size(self) ? NULL : "lanes";
}
