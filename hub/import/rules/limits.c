#include "rules/limits.h"

#include "osm/tags.h"

#include <string.h>

#define WALKING_M_S (7 / KMH_PER_M_S)
#define UNLIMITED_M_S (250 / KMH_PER_M_S)
#define LEAST_M_S (4 / KMH_PER_M_S)
#define KNOTS_PER_M_S 1.9438445

static double slow_street_m_s(const country_customs *country)
{
    return country->uses_mph ? 15 / MPH_PER_M_S : 20 / KMH_PER_M_S;
}

static bool parse_zone(const char *value, const customs *place, double *limit_m_s)
{
    const char *zone = strchr(value, ':');
    const country_customs *country = customs_of_zone(place, value);
    if (!country)
        country = &place->local;
    zone = zone ? zone + 1 : value;
    double number = 0;
    if (osm_parse_number(zone + strcspn(zone, "0123456789"), &number) && !strstr(zone, "art"))
        *limit_m_s = number / (country->uses_mph ? MPH_PER_M_S : KMH_PER_M_S);
    else if (osm_value_in(zone, "urban|nsl_restricted"))
        *limit_m_s = country->urban_m_s;
    else if (osm_value_in(zone, "rural|nsl_single|national|trunk|motorroad"))
        *limit_m_s = country->rural_m_s;
    else if (osm_value_in(zone, "motorway|nsl_dual"))
        *limit_m_s = country->motorway_m_s;
    else if (osm_value_in(zone, "living_street"))
        *limit_m_s = slow_street_m_s(country);
    else if (osm_value_in(zone, "bicycle_road"))
        *limit_m_s = 30 / KMH_PER_M_S;
    else if (osm_value_in(zone, "walk"))
        *limit_m_s = WALKING_M_S;
    else if (osm_value_in(zone, "none"))
        *limit_m_s = UNLIMITED_M_S;
    else
        return false;
    return true;
}

bool limit_parse(const char *value, const customs *place, double *limit_m_s)
{
    double number = 0;
    if (osm_parse_number(value, &number))
        *limit_m_s = number / (strcasestr(value, "mph") ? MPH_PER_M_S
                               : strstr(value, "knots") ? KNOTS_PER_M_S
                                                        : KMH_PER_M_S);
    else if (!value || !parse_zone(value, place, limit_m_s))
        return false;
    return *limit_m_s >= LEAST_M_S && *limit_m_s <= UNLIMITED_M_S;
}

static double customary_limit_m_s(const road_profile *profile, const country_customs *country)
{
    bool is_built_up = profile->flags & (ROAD_LIT | ROAD_ROUNDABOUT) || profile->halves[0].pavement_m > 0 ||
                       profile->halves[1].pavement_m > 0;
    switch (profile->class) {
    case ROAD_MOTORWAY:
        return profile->flags & ROAD_SLIP ? country->rural_m_s : country->motorway_m_s;
    case ROAD_RESIDENTIAL:
        return country->residential_m_s;
    case ROAD_LIVING_STREET:
    case ROAD_SERVICE:
        return slow_street_m_s(country);
    default:
        return is_built_up ? country->urban_m_s : country->rural_m_s;
    }
}

bool limits_read(road_profile *profile, const osm_map *map, osm_span tags, const customs *place)
{
    static const char *const own_keys[] = {"maxspeed:forward", "maxspeed:backward"};
    static const char *const zone_keys[] = {"maxspeed:type", "source:maxspeed", "zone:maxspeed", "zone:traffic"};
    const char *shared = osm_tag(map, tags, "maxspeed");
    double both_m_s = 0;
    bool is_stated = limit_parse(shared, place, &both_m_s);
    bool is_understood = is_stated || !shared || osm_value_in(shared, "unposted|signals|variable|default|implicit");
    for (size_t i = 0; i < COUNT_OF(zone_keys) && !is_stated; i++) {
        const char *zone = osm_tag(map, tags, zone_keys[i]);
        is_stated = zone && strchr(zone, ':') && g_ascii_isupper(zone[0]) && limit_parse(zone, place, &both_m_s);
    }
    for (int half = 0; half < 2; half++) {
        if (profile->halves[half].lane_count == 0)
            continue;
        double limit_m_s = 0;
        if (!limit_parse(osm_tag(map, tags, own_keys[half]), place, &limit_m_s)) {
            limit_m_s = is_stated ? both_m_s : customary_limit_m_s(profile, &place->local);
            profile->flags |= is_stated ? 0 : ROAD_LIMIT_GUESSED;
        }
        profile->halves[half].limit_m_s = (float)limit_m_s;
    }
    return is_understood;
}
