#include "rules/profile.h"

#include "osm/tags.h"
#include "rules/limits.h"

#include <string.h>

#define LEAST_ROAD_M 3.1
#define WALL_GAP_M 0.15
#define MOST_LANE_M 4.5
#define LONE_LANE_M 3.8F /* a one-way road's only lane */
#define RING_LANE_M 4.6F
#define CYCLE_LANE_M 1.5F
#define PARKING_M 2.1F
#define HARD_SHOULDER_M 2.8F
#define HARD_STRIP_M 0.7F
#define PAVEMENT_M 2.2F
#define LEAST_PAVEMENT_M 1.0
#define LEAST_PARKING_STREET_M 40.0

enum {
    MOST_LAYER = 8
};

static const repair_kind odd_value = {"odd_road_value", "roads with a tag that makes no sense: custom used"};
static const repair_kind lanes_disagree = {"lanes_disagree",
                                           "roads whose lanes and turn:lanes disagree: turn:lanes used"};
static const repair_kind layer_missing = {"layer_missing", "bridges and tunnels with no layer: put above or below"};
static const repair_kind changing_direction = {"changing_direction", "roads whose direction changes: open both ways"};

typedef struct way_reader {
    const osm_map *map;
    const osm_way *way;
    surroundings around;
    const customs *place;
    repairs *report;
    int direction;
} way_reader;

static const char *tag(const way_reader *self, const char *key)
{
    return osm_tag(self->map, self->way->tags, key);
}

static bool tag_in(const way_reader *self, const char *key, const char *choices)
{
    return osm_value_in(tag(self, key), choices);
}

static void note(const way_reader *self, const repair_kind *kind)
{
    repairs_note(self->report, kind, OSM_WAY, self->way->id);
}

/* The tag STEM:SUFFIX. */
static const char *subtag(const way_reader *self, const char *stem, const char *suffix)
{
    size_t size = strlen(stem);
    for (uint32_t i = 0; i < self->way->tags.count; i++) {
        const osm_pair *pair = &self->map->tags.items[self->way->tags.first + i];
        if (pair->key[0] == stem[0] && strncmp(pair->key, stem, size) == 0 && pair->key[size] == ':' &&
            strcmp(pair->key + size + 1, suffix) == 0)
            return pair->value;
    }
    return NULL;
}

static bool half_has_lanes(const way_reader *self, int half)
{
    return self->direction != (half == 0 ? -1 : 1);
}

static const char *side_name(const way_reader *self, int half)
{
    return (half == 0) == (self->place->local.side == DRIVE_ON_RIGHT) ? "right" : "left";
}

/* STEM:forward or STEM:backward, or on a one-way road plain STEM. */
static const char *tag_by_direction(const way_reader *self, const char *stem, int half)
{
    const char *value = subtag(self, stem, half == 0 ? "forward" : "backward");
    return value || self->direction == 0 ? value : tag(self, stem);
}

/* STEM:left or STEM:right, STEM:both, or plain STEM, which on a one-way road means the near side. */
static const char *tag_by_side(const way_reader *self, const char *stem, int half)
{
    const char *value = subtag(self, stem, side_name(self, half));
    if (!value)
        value = subtag(self, stem, "both");
    return value || !half_has_lanes(self, half) ? value : tag(self, stem);
}

int way_direction(const osm_map *map, osm_span tags)
{
    const char *value = osm_tag(map, tags, "oneway");
    if (value)
        return osm_value_in(value, "yes|true|1|Yes|YES") ? 1 : osm_value_in(value, "-1|reverse") ? -1 : 0;
    return osm_value_in(osm_tag(map, tags, "junction"), "roundabout|circular") ||
           osm_value_in(osm_tag(map, tags, "highway"), "motorway|motorway_link");
}

/* 0 when the value is absent or odd. */
static int read_count(const way_reader *self, const char *value)
{
    double count = 0;
    if (value && (!osm_parse_number(value, &count) || count < 0 || count > 2 * MOST_LANES)) {
        note(self, &odd_value);
        return 0;
    }
    return (int)ceil(count);
}

static uint8_t arrow_of(const char *word, driving_side side)
{
    if (osm_value_in(word, "left|sharp_left|slight_left"))
        return 1 << TURN_LEFT;
    if (osm_value_in(word, "right|sharp_right|slight_right"))
        return 1 << TURN_RIGHT;
    if (osm_value_in(word, "reverse"))
        return (uint8_t)(1 << TURN_BACK | 1 << (side == DRIVE_ON_RIGHT ? TURN_LEFT : TURN_RIGHT));
    return 1 << TURN_STRAIGHT;
}

/* Returns how many lanes the value lists. */
static int read_arrows(const way_reader *self, const char *value, road_half *half)
{
    g_auto(GStrv) lanes = g_strsplit(value ? value : "", "|", MOST_LANES + 1);
    int count = 0;
    for (; lanes[count] && count < MOST_LANES; count++) {
        g_auto(GStrv) words = g_strsplit(*lanes[count] ? lanes[count] : "none", ";", -1);
        for (char **word = words; *word; word++)
            half->arrows[count] |= arrow_of(g_strstrip(*word), self->place->local.side);
    }
    return count;
}

static void share_out_lanes(const way_reader *self, const road_profile *profile, int counts[2])
{
    int total = read_count(self, tag(self, "lanes"));
    if (self->direction != 0) {
        int half = self->direction < 0;
        bool is_main = profile->class <= ROAD_PRIMARY && !(profile->flags & (ROAD_SLIP | ROAD_ROUNDABOUT)) &&
                       self->around.clearance_m > MOST_LANE_M;
        total -= counts[!half]; /* a bus lane against the flow */
        counts[half] = counts[half] > 0 ? counts[half] : total > 0 ? total : is_main ? 2 : 1;
        counts[!half] = 0;
        return;
    }
    /* A shared turning lane in the middle is left out: it is no lane to drive along. */
    total -= read_count(self, tag(self, "lanes:both_ways"));
    if (counts[0] == 0 && counts[1] == 0)
        counts[1] = total / 2;
    for (int half = 0; half < 2; half++)
        if (counts[half] == 0)
            counts[half] = MAX(1, total - counts[!half]);
}

static uint8_t read_bus_lanes(const way_reader *self, int half, int lane_count)
{
    const char *listed = tag_by_direction(self, "bus:lanes", half);
    if (!listed)
        listed = tag_by_direction(self, "psv:lanes", half);
    unsigned lanes = 0;
    int lane = 0;
    for (const char *entry = listed; entry && lane < lane_count; lane++) {
        lanes |= (unsigned)g_str_has_prefix(entry, "designated") << lane;
        entry = strchr(entry, '|');
        entry = entry ? entry + 1 : NULL;
    }
    bool has_kerb_lane = osm_value_in(tag_by_side(self, "busway", half), "lane") ||
                         read_count(self, tag_by_direction(self, "lanes:bus", half)) > 0 ||
                         read_count(self, tag_by_direction(self, "lanes:psv", half)) > 0;
    if (lanes == 0 && has_kerb_lane)
        lanes = 1U << (self->place->local.side == DRIVE_ON_RIGHT ? lane_count - 1 : 0);
    return lanes == (1U << lane_count) - 1 ? 0 : (uint8_t)lanes;
}

static void read_lanes(const way_reader *self, road_profile *profile)
{
    int counts[2] = {read_count(self, tag(self, "lanes:forward")), read_count(self, tag(self, "lanes:backward"))};
    share_out_lanes(self, profile, counts);
    for (int half = 0; half < 2; half++) {
        if (!half_has_lanes(self, half))
            continue;
        road_half *lanes = &profile->halves[half];
        const char *arrows = tag_by_direction(self, "turn:lanes", half);
        int listed = arrows ? read_arrows(self, arrows, lanes) : 0;
        if (listed > 0 && listed != counts[half] && tag(self, "lanes"))
            note(self, &lanes_disagree);
        /* Where cycle lanes are listed among the others, the list is no count of the cars' lanes. */
        if (listed != counts[half] && tag_by_direction(self, "bicycle:lanes", half))
            memset(lanes->arrows, 0, sizeof lanes->arrows);
        else if (listed > 0)
            counts[half] = listed;
        lanes->lane_count = (uint8_t)CLAMP(counts[half], 1, MOST_LANES);
        lanes->bus_lanes = read_bus_lanes(self, half, lanes->lane_count);
    }
}

static bool has_pavement(const way_reader *self, const road_profile *profile, int half)
{
    const char *own = subtag(self, "sidewalk", side_name(self, half));
    const char *value = own ? own : tag(self, "sidewalk:both") ? tag(self, "sidewalk:both") : tag(self, "sidewalk");
    if (osm_value_in(value, "left|right"))
        return strcmp(value, side_name(self, half)) == 0;
    if (value)
        return !osm_value_in(value, "no|none");
    double limit_m_s = 0;
    bool is_fast = limit_parse(tag(self, "maxspeed"), self->place, &limit_m_s) && limit_m_s > 66 / KMH_PER_M_S;
    bool is_island_side = profile->flags & ROAD_ROUNDABOUT && !half_has_lanes(self, half);
    bool is_open_road = profile->class == ROAD_MOTORWAY || self->around.is_open_country;
    return !is_fast && !is_island_side && !is_open_road && profile->class != ROAD_SERVICE &&
           !(profile->flags & ROAD_TUNNEL) && profile->surface != ROAD_GRAVEL;
}

static void read_sides(const way_reader *self, road_profile *profile)
{
    for (int half = 0; half < 2; half++) {
        road_half *side = &profile->halves[half];
        if (osm_value_in(tag_by_side(self, "cycleway", half), "lane|opposite_lane"))
            side->cycle_m = CYCLE_LANE_M;
        if (osm_value_in(tag_by_side(self, "parking:lane", half), "parallel|marked|diagonal|perpendicular") ||
            osm_value_in(tag_by_side(self, "parking", half), "lane|yes|half_on_kerb"))
            side->parking_m = PARKING_M;
        if (profile->class == ROAD_MOTORWAY) {
            bool is_full = side->lane_count > 0 && !(profile->flags & (ROAD_SLIP | ROAD_TUNNEL)) &&
                           !tag_in(self, "shoulder", "no");
            side->shoulder_m = is_full ? HARD_SHOULDER_M : HARD_STRIP_M;
        }
        side->pavement_m = has_pavement(self, profile, half) ? PAVEMENT_M : 0;
    }
}

static float read_lane_width_m(const way_reader *self, road_profile *profile)
{
    static const float customary_m[ROAD_CLASS_COUNT] = {3.6F, 3.4F, 3.25F, 3.2F, 3.1F, 2.9F, 2.9F, 2.6F, 2.5F};
    int lane_count = profile->halves[0].lane_count + profile->halves[1].lane_count;
    float width_m = lane_count == 1 ? LONE_LANE_M : customary_m[profile->class];
    if (profile->flags & ROAD_ROUNDABOUT)
        return lane_count == 1 ? RING_LANE_M : LONE_LANE_M;
    double whole_m = 0;
    bool is_stated = osm_parse_length(tag(self, "width"), &whole_m) && whole_m > 0;
    if (!is_stated)
        whole_m = 2 * (self->around.clearance_m - (profile->class == ROAD_SERVICE ? WALL_GAP_M : LEAST_PAVEMENT_M));
    profile->lane_width_m = 0;
    double least_m = lane_count == 1 || profile->class == ROAD_SERVICE ? LEAST_ROAD_M / lane_count : LEAST_LANE_M;
    return (float)clamp((whole_m - 2 * road_half_width_m(profile)) / lane_count, fmin(least_m, width_m),
                        is_stated ? MOST_LANE_M : width_m);
}

static bool says_anything_of_parking(const way_reader *self)
{
    for (uint32_t i = 0; i < self->way->tags.count; i++)
        if (g_str_has_prefix(self->map->tags.items[self->way->tags.first + i].key, "parking:"))
            return true;
    return false;
}

/* People park along a residential street that has room. Going by the compass keeps them on one side from way to way. */
static void guess_parking(const way_reader *self, road_profile *profile)
{
    if (profile->class != ROAD_RESIDENTIAL || tag(self, "width") || says_anything_of_parking(self) ||
        profile->flags & (ROAD_ROUNDABOUT | ROAD_BRIDGE | ROAD_TUNNEL | ROAD_COVERED) ||
        self->around.clearance_m < road_half_width_m(profile) + PARKING_M / 2 + LEAST_PAVEMENT_M)
        return;
    const xy compass = {0.92, 0.39}; /* off the axes that street grids favour */
    xy along = xy_sub(osm_way_node(self->map, self->way, self->way->nodes.count - 1)->at,
                      osm_way_node(self->map, self->way, 0)->at);
    road_half *side = &profile->halves[self->direction != 0 ? self->direction < 0 : xy_dot(along, compass) < 0];
    if (side->cycle_m == 0 && side->lane_count == 1 && xy_length(along) >= LEAST_PARKING_STREET_M)
        side->parking_m = PARKING_M;
}

static void read_level(const way_reader *self, road_profile *profile)
{
    const char *value = tag(self, "layer");
    double layer = 0;
    if (value && !osm_parse_number(value, &layer))
        note(self, &odd_value);
    profile->layer = (int32_t)lround(clamp(layer, -MOST_LAYER, MOST_LAYER));
    bool is_covered = tag_in(self, "tunnel", "building_passage|covered|avalanche_protector") ||
                      osm_tag_is_set(self->map, self->way->tags, "covered");
    if (osm_tag_is_set(self->map, self->way->tags, "bridge")) {
        profile->flags |= ROAD_BRIDGE;
    } else if (tag_in(self, "tunnel", "yes|underpass") || tag_in(self, "location", "underground") ||
               (is_covered && layer < 0 && !tag_in(self, "tunnel", "building_passage"))) {
        profile->flags |= ROAD_TUNNEL;
    } else if (is_covered) {
        profile->flags |= ROAD_COVERED;
    }
    if (!value && profile->flags & (ROAD_BRIDGE | ROAD_TUNNEL)) {
        profile->layer = profile->flags & ROAD_BRIDGE ? 1 : -1;
        note(self, &layer_missing);
    }
}

static road_surface read_surface(const way_reader *self)
{
    const char *surface = tag(self, "surface");
    if (osm_value_in(surface, "concrete|concrete:plates|concrete:lanes"))
        return ROAD_CONCRETE;
    if (osm_value_in(surface, "sett|cobblestone|unhewn_cobblestone|cobblestone:flattened|paving_stones|bricks|brick"))
        return ROAD_COBBLES;
    if (osm_value_in(surface, "unpaved|gravel|fine_gravel|compacted|dirt|earth|ground|grass|sand|pebblestone"))
        return ROAD_GRAVEL;
    return ROAD_ASPHALT;
}

/* The most particular tag decides. */
static bool is_closed_to_cars(const way_reader *self)
{
    static const char *const keys[] = {"motorcar", "motor_vehicle", "vehicle", "access"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (tag(self, keys[i]))
            return tag_in(self, keys[i], "no|private|psv|bus|emergency|delivery|permit|agricultural|forestry|official");
    return tag_in(self, "service", "emergency_access|bus");
}

static uint32_t read_flags(const way_reader *self, const road_profile *profile)
{
    const char *lanes = tag(self, "lanes");
    bool is_unmarked = tag_in(self, "lane_markings", "no") || profile->class >= ROAD_LIVING_STREET ||
                       profile->surface == ROAD_GRAVEL || (self->direction == 0 && osm_value_in(lanes, "1|1.5")) ||
                       (profile->class == ROAD_RESIDENTIAL && !lanes && !tag_in(self, "lane_markings", "yes"));
    bool is_lit = tag(self, "lit") && !tag_in(self, "lit", "no");
    return (self->direction != 0 ? ROAD_ONE_WAY : 0) |
           (self->direction != 0 && tag_in(self, "junction", "roundabout|circular") ? ROAD_ROUNDABOUT : 0) |
           (g_str_has_suffix(tag(self, "highway"), "_link") ? ROAD_SLIP : 0) | (is_unmarked ? ROAD_UNMARKED : 0) |
           (is_closed_to_cars(self) ? ROAD_PRIVATE : 0) | (is_lit ? ROAD_LIT : 0) |
           (tag_in(self, "hazard", "school_zone|children") || tag_in(self, "school_zone", "yes") ? ROAD_SCHOOL_ZONE
                                                                                                 : 0);
}

road_profile road_profile_of(const osm_map *map, const osm_way *way, surroundings around, const customs *place,
                             repairs *report)
{
    way_reader self = {map, way, around, place, report, way_direction(map, way->tags)};
    road_profile profile = {.surface = read_surface(&self), .name = tag(&self, "name"), .reference = tag(&self, "ref")};
    osm_road_class(map, way->tags, &profile.class);
    if (self.direction == 0 && tag(&self, "oneway") && !tag_in(&self, "oneway", "no|false|0"))
        note(&self, tag_in(&self, "oneway", "alternating|reversible") ? &changing_direction : &odd_value);
    profile.flags = read_flags(&self, &profile);
    read_level(&self, &profile);
    read_lanes(&self, &profile);
    read_sides(&self, &profile);
    profile.lane_width_m = read_lane_width_m(&self, &profile);
    guess_parking(&self, &profile);
    if (!tag(&self, "lit") && profile.halves[0].pavement_m + profile.halves[1].pavement_m > 0)
        profile.flags |= ROAD_LIT;
    if (!limits_read(&profile, map, way->tags, place))
        note(&self, &odd_value);
    return profile;
}

void road_profile_reverse(road_profile *self)
{
    road_half kept = self->halves[0];
    self->halves[0] = self->halves[1];
    self->halves[1] = kept;
}

static bool halves_match(const road_half *a, const road_half *b)
{
    return a->lane_count == b->lane_count && a->bus_lanes == b->bus_lanes && a->cycle_m == b->cycle_m &&
           a->parking_m == b->parking_m && a->shoulder_m == b->shoulder_m && a->pavement_m == b->pavement_m &&
           a->limit_m_s == b->limit_m_s;
}

bool road_profiles_match(const road_profile *a, const road_profile *b)
{
    return a->class == b->class && a->surface == b->surface && a->flags == b->flags && a->layer == b->layer &&
           a->name == b->name && a->reference == b->reference && a->lane_width_m == b->lane_width_m &&
           halves_match(&a->halves[0], &b->halves[0]) && halves_match(&a->halves[1], &b->halves[1]);
}

double road_half_width_m(const road_profile *self)
{
    double width_m = 0;
    for (const road_half *half = self->halves; half < self->halves + 2; half++)
        width_m += (double)self->lane_width_m * half->lane_count + half->cycle_m + half->parking_m + half->shoulder_m;
    return width_m / 2;
}
