#include "osm/tags.h"

#include <string.h>

#define METRES_PER_FOOT 0.3048
#define INCHES_PER_FOOT 12

const char *osm_tag(const osm_map *map, osm_span tags, const char *key)
{
    for (uint32_t i = tags.first; i < tags.first + tags.count; i++) {
        const osm_pair *tag = &map->tags.items[i];
        if (tag->key[0] == key[0] && strcmp(tag->key, key) == 0)
            return tag->value;
    }
    return NULL;
}

bool osm_tag_is(const osm_map *map, osm_span tags, const char *key, const char *value)
{
    const char *found = osm_tag(map, tags, key);
    return found && strcmp(found, value) == 0;
}

bool osm_tag_is_set(const osm_map *map, osm_span tags, const char *key)
{
    const char *found = osm_tag(map, tags, key);
    return found && strcmp(found, "no") != 0;
}

bool osm_value_in(const char *value, const char *choices)
{
    for (const char *choice = choices; value; choice++) {
        const char *letter = value;
        for (; *letter && *letter == *choice && *choice != '|'; letter++)
            choice++;
        if (!*letter && (!*choice || *choice == '|'))
            return true;
        choice = strchr(choice, '|');
        if (!choice)
            break;
    }
    return false;
}

/* Not strtod, which takes "3E2", "0x10" and "nan", and knows no decimal comma. Returns what follows, or NULL. */
static const char *read_decimal(const char *text, double *number)
{
    const int most_digits = 12;
    text += strspn(text, " ~");
    double sign = *text == '-' ? -1 : 1;
    text += *text == '-' || *text == '+';
    int digits = 0;
    double whole = 0;
    double divisor = 1;
    for (; g_ascii_isdigit(*text); text++, digits++)
        whole = whole * 10 + (*text - '0');
    if (digits > most_digits)
        return NULL;
    if ((*text == '.' || *text == ',') && g_ascii_isdigit(text[1]))
        for (text++; g_ascii_isdigit(*text); text++)
            if (digits++ < most_digits) {
                whole = whole * 10 + (*text - '0');
                divisor *= 10;
            }
    if (digits == 0)
        return NULL;
    *number = sign * whole / divisor;
    return text + strspn(text, " ");
}

bool osm_parse_number(const char *value, double *number)
{
    return value && read_decimal(value, number);
}

bool osm_parse_length(const char *value, double *length_m)
{
    const char *unit = value ? read_decimal(value, length_m) : NULL;
    if (!unit)
        return false;
    double inches = 0;
    if (*unit == '\'')
        read_decimal(unit + 1, &inches);
    if (*unit == '\'' || *unit == 'f')
        *length_m = (*length_m + inches / INCHES_PER_FOOT) * METRES_PER_FOOT;
    else if (g_str_has_prefix(unit, "cm"))
        *length_m /= 100;
    return true;
}

bool osm_road_class(const osm_map *map, osm_span tags, road_class *class)
{
    static const char *const highways[ROAD_CLASS_COUNT] = {
        [ROAD_MOTORWAY] = "motorway|motorway_link",
        [ROAD_TRUNK] = "trunk|trunk_link",
        [ROAD_PRIMARY] = "primary|primary_link",
        [ROAD_SECONDARY] = "secondary|secondary_link",
        [ROAD_TERTIARY] = "tertiary|tertiary_link",
        [ROAD_UNCLASSIFIED] = "unclassified",
        [ROAD_RESIDENTIAL] = "residential",
        [ROAD_LIVING_STREET] = "living_street",
        [ROAD_SERVICE] = "service",
    };
    const char *highway = osm_tag(map, tags, "highway");
    for (road_class candidate = 0; highway && candidate < ROAD_CLASS_COUNT; candidate++)
        if (osm_value_in(highway, highways[candidate])) {
            *class = candidate;
            return !osm_tag_is(map, tags, "area", "yes");
        }
    return false;
}
