#include "buildings/design.h"

#include "base/random.h"
#include "osm/tags.h"

#include <string.h>

#define TALLEST_M 900.0
#define LOWEST_EAVES_M 2.2
#define CANOPY_CLEARANCE_M 4.6
#define CANOPY_DEPTH_M 0.5
#define ROOF_PITCH 0.62 /* about 32 degrees */
#define HIGHEST_GUESSED_ROOF_M 3.6
#define WIDEST_PITCHED_M 17.0
#define SHED_M2 24.0
#define LARGEST_HOUSE_M2 220.0
#define LARGEST_AMERICAN_HOUSE_M2 420.0
#define LARGEST_BLOCK_M2 1800.0 /* outside a town's centre, a larger building is a hall */
#define CENTRE_BUILT_SHARE 0.36
#define CONFORMING_SHARE 0.75
#define TINT_SPREAD 0.07
#define MAPPED_COLOUR_SHARE 0.62 /* mappers name pure colours, which no wall has */

static const repair_kind odd_height = {"odd_building_height", "buildings with an unusable height: guessed"};

typedef struct building_use {
    const char *values;
    scenery_material facade;
    uint8_t storeys, centre_storeys;
    bool is_pitched;
} building_use;

enum {
    USE_HOUSE,
    USE_SHED,
    USE_FLATS,
    USE_HALL
};

static const building_use uses[] = {
    [USE_HOUSE] = {"house|detached|semidetached_house|terrace|farm", MATERIAL_FACADE_HOUSE, 2, 2, true},
    [USE_SHED] = {"garage|garages|shed|hut|service|kiosk|greenhouse|toilets|ruins|wall", MATERIAL_WALL, 1, 1, false},
    [USE_FLATS] = {"apartments|dormitory|hotel", MATERIAL_FACADE_FLATS, 3, 4, false},
    [USE_HALL] = {"industrial|warehouse|hangar|factory|sports_hall|stadium|grandstand", MATERIAL_FACADE_WORKS, 2, 3,
                  false},
    {"bungalow|cabin|static_caravan", MATERIAL_FACADE_HOUSE, 1, 1, true},
    {"office|commercial|hospital|university|college|government", MATERIAL_FACADE_OFFICE, 2, 4, false},
    {"school|kindergarten|civic|public|train_station", MATERIAL_FACADE_FLATS, 2, 3, false},
    {"retail|supermarket", MATERIAL_FACADE_SHOPS, 1, 3, false},
    {"church|chapel|cathedral|temple|mosque|synagogue", MATERIAL_FACADE_WORKS, 3, 4, true},
    {"barn|stable|farm_auxiliary|cowshed", MATERIAL_WALL, 1, 1, true},
    {"parking", MATERIAL_FACADE_WORKS, 3, 4, false},
};

static const tint bricks[] = {{150, 88, 68}, {134, 80, 64}, {164, 106, 80}, {172, 142, 106}, {124, 92, 78}};
static const tint renders[] = {{222, 216, 200}, {208, 198, 176}, {196, 194, 188}, {224, 206, 162},
                               {206, 178, 154}, {178, 188, 192}, {230, 226, 218}, {184, 188, 168}};
static const tint claddings[] = {{170, 174, 178}, {188, 184, 174}, {140, 150, 160}, {200, 200, 198}};
static const tint slates[] = {{78, 82, 90}, {92, 90, 90}, {98, 82, 72}, {68, 70, 74}};
static const tint clay_tiles[] = {{158, 88, 62}, {140, 78, 60}, {170, 104, 74}};
static const tint felts[] = {{112, 112, 114}, {134, 132, 128}, {94, 96, 100}, {152, 152, 150}};

static const double brick_shares[STYLE_COUNT] = {
    [STYLE_EUROPEAN] = 0.12, [STYLE_BRITISH] = 0.7, [STYLE_AMERICAN] = 0.35, [STYLE_PACIFIC] = 0.15};
static const double clay_shares[STYLE_COUNT] = {
    [STYLE_EUROPEAN] = 0.65, [STYLE_BRITISH] = 0.25, [STYLE_AMERICAN] = 0.05, [STYLE_PACIFIC] = 0.25};

static const struct {
    const char *names;
    uint32_t rgb;
} named_colours[] = {
    {"white|snow|ivory", 0xffffff},
    {"black", 0x181818},
    {"grey|gray|darkgray|darkgrey", 0x808080},
    {"silver|lightgray|lightgrey", 0xc8c8c8},
    {"red|maroon|darkred", 0xa03020},
    {"brown", 0x7a4a2a},
    {"beige|cream|tan|wheat", 0xe8d8b0},
    {"yellow|lightyellow", 0xf8e070},
    {"orange", 0xe89040},
    {"green|darkgreen", 0x408050},
    {"blue|lightblue", 0x6088c0},
    {"pink|salmon", 0xf0b0a0},
};

static bool parse_colour(const char *value, uint32_t *rgb)
{
    if (value == NULL)
        return false;
    if (value[0] == '#') {
        char *end;
        *rgb = (uint32_t)strtoul(value + 1, &end, 16);
        return end == value + sizeof "RRGGBB";
    }
    for (size_t i = 0; i < COUNT_OF(named_colours); i++) {
        *rgb = named_colours[i].rgb;
        if (osm_value_in(value, named_colours[i].names))
            return true;
    }
    return false;
}

static uint8_t weathered(uint32_t channel, uint8_t grey)
{
    return (uint8_t)mix(grey, channel & UINT8_MAX, MAPPED_COLOUR_SHARE);
}

static tint choose_tint(const char *mapped, const tint *palette, size_t count, random_source *random)
{
    uint32_t rgb;
    if (parse_colour(mapped, &rgb)) {
        uint8_t grey = felts[1].red;
        return (tint){weathered(rgb >> 16, grey), weathered(rgb >> 8, grey), weathered(rgb, grey)};
    }
    tint chosen = palette[random_below(random, (uint32_t)count)];
    double shade = random_between(random, 1 - TINT_SPREAD, 1 + TINT_SPREAD);
    return (tint){(uint8_t)(chosen.red * shade), (uint8_t)(chosen.green * shade), (uint8_t)(chosen.blue * shade)};
}

#define CHOOSE_TINT(mapped, palette, random) choose_tint(mapped, palette, COUNT_OF(palette), random)

static const building_use *use_of(const char *value, building_setting setting)
{
    for (size_t i = 0; value != NULL && strcmp(value, "yes") != 0 && i < COUNT_OF(uses); i++)
        if (osm_value_in(value, uses[i].values))
            return &uses[i];
    bool is_central = setting.built_share > CENTRE_BUILT_SHARE;
    double house_m2 = setting.style == STYLE_AMERICAN ? LARGEST_AMERICAN_HOUSE_M2 : LARGEST_HOUSE_M2;
    if (setting.area_m2 < SHED_M2)
        return &uses[USE_SHED];
    if (setting.area_m2 < (is_central ? LARGEST_HOUSE_M2 / 3 : house_m2))
        return &uses[USE_HOUSE];
    return &uses[is_central || setting.area_m2 < LARGEST_BLOCK_M2 ? USE_FLATS : USE_HALL];
}

static roof_shape shape_of(const char *value, const building_use *use, building_setting setting, random_source *random)
{
    if (value == NULL && (!use->is_pitched || setting.span_m > WIDEST_PITCHED_M))
        return ROOF_FLAT;
    if (value == NULL)
        return setting.area_m2 > LARGEST_HOUSE_M2 / 2 && random_chance(random, 0.4) ? ROOF_HIPPED : ROOF_GABLED;
    if (osm_value_in(value, "gabled|pitched|gambrel|round|saltbox|half-hipped"))
        return ROOF_GABLED;
    if (osm_value_in(value, "hipped|mansard|side_hipped"))
        return ROOF_HIPPED;
    if (osm_value_in(value, "pyramidal|dome|onion|cone"))
        return ROOF_PYRAMID;
    return osm_value_in(value, "skillion|lean_to") ? ROOF_LEAN_TO : ROOF_FLAT;
}

/* From a length, or else from a number of storeys. NAN when neither is usable. */
static double tagged_height_m(const osm_map *map, osm_span tags, const char *length_key, const char *storeys_key)
{
    double value;
    if (osm_parse_length(osm_tag(map, tags, length_key), &value) && value > 0 && value < TALLEST_M)
        return value;
    if (osm_parse_number(osm_tag(map, tags, storeys_key), &value) && value > 0 && value * FACADE_STOREY_M < TALLEST_M)
        return value * FACADE_STOREY_M;
    return NAN;
}

static void set_heights(building_design *design, const osm_map *map, osm_span tags, double guessed_m, double span_m)
{
    double rise_m = tagged_height_m(map, tags, "roof:height", "roof:levels");
    if (isnan(rise_m))
        rise_m = lesser(span_m / 2 * ROOF_PITCH, HIGHEST_GUESSED_ROOF_M);
    design->roof_rise_m = design->roof == ROOF_FLAT ? 0 : rise_m;

    double height_m = tagged_height_m(map, tags, "height", "building:height");
    double storeys_m = tagged_height_m(map, tags, "eave_height", "building:levels");
    design->is_height_guessed = isnan(height_m) && isnan(storeys_m);
    design->eaves_m = isnan(height_m) ? (isnan(storeys_m) ? guessed_m : storeys_m) : height_m - design->roof_rise_m;
    design->base_m = fmax(tagged_height_m(map, tags, "min_height", "building:min_level"), 0);
    design->eaves_m = greater(design->eaves_m, greater(design->base_m + CANOPY_DEPTH_M, LOWEST_EAVES_M));
    if (!isnan(height_m))
        design->roof_rise_m = clamp(height_m - design->eaves_m, 0, design->roof_rise_m);
    if (design->roof_rise_m == 0)
        design->roof = ROOF_FLAT;
}

/* Neighbours are mostly built of the same things. */
static bool follows_custom(double share, uint64_t neighbourhood, random_source *random)
{
    return random_chance(random_chance(random, CONFORMING_SHARE) ? &(random_source){neighbourhood} : random, share);
}

static finish choose_walls(const osm_map *map, osm_span tags, scenery_material facade, building_setting setting,
                           random_source *random)
{
    const char *colour = osm_tag(map, tags, "building:colour");
    const char *material = osm_tag(map, tags, "building:material");
    uint8_t seed = (uint8_t)(random_bits(random) & VARIANT_SEED);
    bool is_clad = facade == MATERIAL_FACADE_OFFICE || facade == MATERIAL_FACADE_WORKS;
    if (material != NULL ? osm_value_in(material, "brick")
                         : !is_clad && follows_custom(brick_shares[setting.style], setting.neighbourhood, random))
        return (finish){facade, CHOOSE_TINT(colour, bricks, random), seed | VARIANT_BRICK};
    return (finish){facade, is_clad ? CHOOSE_TINT(colour, claddings, random) : CHOOSE_TINT(colour, renders, random),
                    seed};
}

static finish choose_roofing(const char *colour, roof_shape roof, building_setting setting, random_source *random)
{
    if (roof == ROOF_FLAT)
        return (finish){MATERIAL_FLAT_ROOF, CHOOSE_TINT(colour, felts, random), 0};
    bool is_clay = follows_custom(clay_shares[setting.style], ~setting.neighbourhood, random);
    return (finish){MATERIAL_TILED_ROOF,
                    is_clay ? CHOOSE_TINT(colour, clay_tiles, random) : CHOOSE_TINT(colour, slates, random), 0};
}

building_design design_building(const osm_map *map, const osm_area *area, building_setting setting, repairs *report)
{
    osm_span tags = area->tags;
    random_source random = {(uint64_t)area->source.id};
    const char *kind = osm_tag(map, tags, "building");
    if (kind == NULL)
        kind = osm_tag(map, tags, "building:part");
    const building_use *use = use_of(kind, setting);
    double storeys = setting.built_share > CENTRE_BUILT_SHARE ? use->centre_storeys : use->storeys;
    if (storeys > uses[USE_FLATS].storeys)
        storeys += random_below(&random, 2);

    building_design design = {
        .roof = shape_of(osm_tag(map, tags, "roof:shape"), use, setting, &random),
        .is_ridge_across = osm_tag_is(map, tags, "roof:orientation", "across"),
        .is_roof_guessed = osm_tag(map, tags, "roof:shape") == NULL,
    };
    set_heights(&design, map, tags, storeys * FACADE_STOREY_M, setting.span_m);
    if (design.is_height_guessed &&
        (osm_tag(map, tags, "height") != NULL || osm_tag(map, tags, "building:levels") != NULL))
        repairs_note(report, &odd_height, area->source.type, area->source.id);

    scenery_material facade = use->facade;
    if (facade == MATERIAL_FACADE_HOUSE && design.eaves_m > uses[USE_FLATS].centre_storeys * FACADE_STOREY_M)
        facade = MATERIAL_FACADE_FLATS;
    if (osm_value_in(kind, "roof|canopy|carport")) {
        facade = MATERIAL_WALL;
        design.is_canopy = true;
        design.base_m = CANOPY_CLEARANCE_M;
        design.eaves_m = CANOPY_CLEARANCE_M + CANOPY_DEPTH_M;
        design.roof = ROOF_FLAT;
        design.roof_rise_m = 0;
    }
    design.walls = choose_walls(map, tags, facade, setting, &random);
    design.roofing = choose_roofing(osm_tag(map, tags, "roof:colour"), design.roof, setting, &random);
    return design;
}
