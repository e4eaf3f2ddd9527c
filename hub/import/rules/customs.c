#include "rules/customs.h"

#include "base/paths.h"
#include "base/table.h"
#include "osm/tags.h"
#include "rules/side_evidence.h"

#include <string.h>

/* Evidence from the shape of roads overrules the region only with this many votes, and this share of them. */
#define LEAST_VOTES 3.0
#define LEAST_VOTE_SHARE 0.8

enum {
    LEAST_UNIT_VOTES = 3
};

static table *read_asset(const char *name, const char *const *columns, error *err)
{
    g_autofree char *path = path_of_asset(name);
    return table_read(path, columns, err);
}

static const char *text_at(const table *rows, size_t row, const char *column)
{
    return table_text(rows, row, table_column(rows, column));
}

static double number_at(const table *rows, size_t row, const char *column)
{
    return g_ascii_strtod(text_at(rows, row, column), NULL);
}

static unsigned choice_at(const table *rows, size_t row, const char *column, const char *const *names)
{
    unsigned choice = 0;
    while (names[choice + 1] && strcmp(names[choice], text_at(rows, row, column)) != 0)
        choice++;
    return choice;
}

static country_customs country_at(const table *rows, size_t row)
{
    bool uses_mph = strcmp(text_at(rows, row, "unit"), "mph") == 0;
    double unit = uses_mph ? MPH_PER_M_S : KMH_PER_M_S;
    country_customs country = {
        .side = choice_at(rows, row, "side", (const char *[]){"right", "left", NULL}),
        .style = choice_at(rows, row, "style", (const char *[]){"european", "british", "american", "pacific", NULL}),
        .uses_mph = uses_mph,
        .residential_m_s = number_at(rows, row, "residential") / unit,
        .urban_m_s = number_at(rows, row, "urban") / unit,
        .rural_m_s = number_at(rows, row, "rural") / unit,
        .motorway_m_s = number_at(rows, row, "motorway") / unit,
        .equal_roads = choice_at(rows, row, "equal_roads", (const char *[]){"right", "stem", "stop", NULL}),
    };
    g_strlcpy(country.code, text_at(rows, row, "country"), sizeof country.code);
    return country;
}

static bool read_countries(customs *self, error *err)
{
    const char *const columns[] = {"country", "side",  "style",    "unit",        "residential",
                                   "urban",   "rural", "motorway", "equal_roads", NULL};
    table *rows = read_asset("maps/countries.csv", columns, err);
    if (!rows)
        return false;
    for (size_t row = 0; row < table_row_count(rows); row++)
        ARRAY_PUSH(&self->countries, country_at(rows, row));
    table_free(rows);
    return (customs_of_zone(self, "-L") && customs_of_zone(self, "-R")) ||
           error_set(err, "maps/countries.csv lacks its -L and -R rows; install Causeway again");
}

const country_customs *customs_of_zone(const customs *self, const char *zone)
{
    if (!zone || !zone[0] || !zone[1] || g_ascii_isalpha(zone[2]))
        return NULL;
    if (g_str_has_prefix(zone, "UK"))
        zone = "GB";
    for (size_t i = 0; i < self->countries.count; i++)
        if (g_ascii_strncasecmp(self->countries.items[i].code, zone, 2) == 0)
            return &self->countries.items[i];
    return NULL;
}

static bool find_region(const customs *self, const projection *origin, const country_customs **country, error *err)
{
    table *rows =
        read_asset("maps/regions.csv", (const char *[]){"country", "west", "south", "east", "north", NULL}, err);
    if (!rows)
        return false;
    for (size_t row = 0; row < table_row_count(rows) && !*country; row++)
        if (origin->longitude_deg >= number_at(rows, row, "west") &&
            origin->longitude_deg <= number_at(rows, row, "east") &&
            origin->latitude_deg >= number_at(rows, row, "south") &&
            origin->latitude_deg <= number_at(rows, row, "north"))
            *country = customs_of_zone(self, text_at(rows, row, "country"));
    table_free(rows);
    return true;
}

/* What the tags say of the country and its unit. */
typedef struct tag_votes {
    const country_customs *country; /* the one that most name */
    int mph, kmh;
} tag_votes;

static tag_votes count_tags(const customs *self, const osm_map *map)
{
    int *counts = g_new0(int, self->countries.count);
    tag_votes votes = {0};
    int most = 1; /* one alone may be an embassy, or a slip */
    for (const osm_pair *tag = map->tags.items; tag < map->tags.items + map->tags.count; tag++) {
        if (!strchr("amsz", tag->key[0]) ||
            !osm_value_in(tag->key, "addr:country|maxspeed|maxspeed:type|source:maxspeed|zone:maxspeed|zone:traffic"))
            continue;
        if (g_ascii_isdigit(tag->value[0]))
            *(strstr(tag->value, "mph") ? &votes.mph : &votes.kmh) += 1;
        const country_customs *country = customs_of_zone(self, tag->value);
        if (country && ++counts[country - self->countries.items] > most) {
            most++;
            votes.country = country;
        }
    }
    g_free(counts);
    return votes;
}

static bool is_decisive(const double votes[2], double least, driving_side *side)
{
    *side = votes[DRIVE_ON_LEFT] > votes[DRIVE_ON_RIGHT] ? DRIVE_ON_LEFT : DRIVE_ON_RIGHT;
    return votes[*side] >= least && votes[*side] >= LEAST_VOTE_SHARE * (votes[0] + votes[1]);
}

static driving_side choose_side(customs *self, const osm_map *map, const country_customs *country)
{
    side_evidence evidence = side_evidence_of(map);
    driving_side side;
    driving_side tagged_side;
    bool is_tagged = is_decisive(evidence.tags, 1, &tagged_side);
    bool is_shaped = is_decisive(evidence.shapes, country ? LEAST_VOTES : 1, &side);
    /* Mappers tag the odd street that differs from its country, so the roads' shapes come first. */
    if (is_shaped) {
        self->side_reason = "the way that its roundabouts and dual carriageways run";
        return side;
    }
    if (is_tagged && (!country || evidence.is_mostly_tagged || tagged_side == country->side)) {
        self->side_reason = "its driving_side tags";
        return tagged_side;
    }
    self->side_reason = country ? "where it lies" : "most of the world's custom";
    return country ? country->side : DRIVE_ON_RIGHT;
}

static const char *stand_in_for(driving_side side, bool uses_mph)
{
    if (uses_mph)
        return side == DRIVE_ON_LEFT ? "GB" : "US";
    return side == DRIVE_ON_LEFT ? "-L" : "-R";
}

bool customs_work_out(customs *self, const osm_map *map, const driving_side *given_side, error *err)
{
    *self = (customs){0};
    if (!read_countries(self, err))
        return false;
    tag_votes votes = count_tags(self, map);
    const country_customs *country = votes.country;
    if (!country && !find_region(self, &map->origin, &country, err))
        return false;

    driving_side side = choose_side(self, map, country);
    bool is_unit_stated = abs(votes.mph - votes.kmh) >= LEAST_UNIT_VOTES;
    bool uses_mph = is_unit_stated ? votes.mph > votes.kmh : country && country->uses_mph;
    bool is_known = country && country->side == side && country->uses_mph == uses_mph;
    const country_customs *stand_in = customs_of_zone(self, stand_in_for(side, uses_mph));
    self->local = is_known ? *country : stand_in ? *stand_in : self->countries.items[0];
    if (!is_known || self->local.code[0] == '-')
        memset(self->local.code, 0, sizeof self->local.code);
    if (given_side) {
        self->local.side = *given_side;
        self->side_reason = "--side";
    }
    return true;
}

void customs_free(customs *self)
{
    ARRAY_FREE(&self->countries);
}
