#include "osm/xml_parser.h"

#include "osm/tags.h"

#include <errno.h>
#include <expat.h>
#include <string.h>

enum {
    MOST_DEPTH = 16,
    MOST_ELEMENT_SIZE = 1 << 22,
    MOST_REMARK_SIZE = 300,
    OBJECT_DEPTH = 2,
};

struct xml_parser {
    const map_stream *stream;
    object_taker take;
    void *context;
    XML_Parser expat;
    XML_Index fed_size;
    unsigned long skipped_lines;
    bool is_unusual; /* it has met something that changes what later text means */
    error *err;
    bool has_failed;
    int depth;
    size_t quiet_size; /* fed since the last element */
    bool is_in_object, is_deleted, is_in_remark;
    osm_object object;
    osm_object member_way; /* the geometry that a relation's member gives in line */
    GStringChunk *text;    /* of the present object */
    GString *remark;
};

static unsigned long line_of(const xml_parser *self)
{
    return XML_GetCurrentLineNumber(self->expat) + self->skipped_lines;
}

static void stop(xml_parser *self)
{
    self->has_failed = true;
    XML_StopParser(self->expat, XML_FALSE);
}

static void refuse(xml_parser *self, const char *problem)
{
    if (!self->has_failed)
        error_set(self->err, "%s, line %lu: %s", self->stream->name, line_of(self), problem);
    stop(self);
}

static void take(xml_parser *self, const osm_object *object)
{
    if (!self->has_failed && !self->is_deleted && !self->take(self->context, object, self->err))
        stop(self);
}

static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (attributes[0][0] == name[0] && strcmp(attributes[0], name) == 0)
            return attributes[1];
    return NULL;
}

static int64_t read_id(xml_parser *self, const char *text)
{
    char *end = NULL;
    errno = 0;
    int64_t id = text ? strtoll(text, &end, 10) : 0;
    if (!text || end == text || end[strspn(end, " ")] || errno)
        refuse(self, "an id or ref is missing or is not a whole number; export the map again");
    return id;
}

static int64_t read_degrees_e7(xml_parser *self, const char *text)
{
    const double far_off_the_globe_deg = 1000;
    char *end = NULL;
    double value_deg = strtod(text, &end);
    if (end == text || end[strspn(end, " ")] || !isfinite(value_deg)) {
        refuse(self, "lat and lon must be degrees with a decimal point, such as 53.3498");
        return 0;
    }
    return llround(clamp(value_deg, -far_off_the_globe_deg, far_off_the_globe_deg) * E7_PER_DEGREE);
}

static bool read_place(xml_parser *self, const char **attributes, int64_t *latitude_e7, int64_t *longitude_e7)
{
    const char *latitude = attribute(attributes, "lat");
    const char *longitude = attribute(attributes, "lon");
    if (!latitude || !longitude)
        return false;
    *latitude_e7 = read_degrees_e7(self, latitude);
    *longitude_e7 = read_degrees_e7(self, longitude);
    return true;
}

static bool read_type(const char *name, osm_type *type)
{
    for (*type = OSM_NODE; name && *type <= OSM_RELATION; (*type)++)
        if (strcmp(name, osm_type_name(*type)) == 0)
            return true;
    return false;
}

static void begin_root(xml_parser *self, const char *name)
{
    if (strcmp(name, "osmChange") == 0)
        refuse(self, "this is a list of edits, not a map; export the whole area as .osm");
    else if (g_ascii_strcasecmp(name, "html") == 0)
        refuse(self, "this is a web page, not a map; the download probably failed, so export the area again");
    else if (strcmp(name, "osm") != 0)
        refuse(self, "this XML is not OpenStreetMap data; export the area as .osm or .osm.pbf");
}

static void begin_object(xml_parser *self, const char *name, const char **attributes)
{
    osm_type type;
    self->is_in_remark = osm_value_in(name, "remark|error");
    self->is_in_object = read_type(name, &type);
    if (!self->is_in_object)
        return;
    osm_object *object = &self->object;
    if (object->tags.count + object->members.count > 0)
        g_string_chunk_clear(self->text);
    osm_object_begin(object, type, read_id(self, attribute(attributes, "id")));
    self->is_deleted = osm_value_in(attribute(attributes, "action"), "delete") ||
                       osm_value_in(attribute(attributes, "visible"), "false");
    if (type == OSM_NODE && !read_place(self, attributes, &object->latitude_e7, &object->longitude_e7))
        self->is_deleted = true;
}

/* A node given only by its place gets an id from it, far below any editor's, so that ways which share it join. */
static int64_t id_of_place(int64_t latitude_e7, int64_t longitude_e7)
{
    const int64_t half_turn_e7 = 1800000000;
    const int64_t first_id = -(INT64_C(1) << 48);
    if (llabs(latitude_e7) > half_turn_e7 / 2 || llabs(longitude_e7) > half_turn_e7)
        return first_id;
    return first_id - (latitude_e7 + half_turn_e7 / 2) * (2 * half_turn_e7 + 1) - (longitude_e7 + half_turn_e7);
}

static void add_way_node(xml_parser *self, osm_object *way, const char **attributes)
{
    osm_object node = {.identity = {OSM_NODE, INT64_MIN}};
    bool has_place = read_place(self, attributes, &node.latitude_e7, &node.longitude_e7);
    const char *reference = attribute(attributes, "ref");
    if (reference || has_place)
        node.identity.id = reference ? read_id(self, reference) : id_of_place(node.latitude_e7, node.longitude_e7);
    ARRAY_PUSH(&way->nodes, node.identity.id);
    if (has_place)
        take(self, &node);
}

static void add_member(xml_parser *self, const char **attributes)
{
    osm_type type;
    if (!read_type(attribute(attributes, "type"), &type))
        return;
    const char *role = attribute(attributes, "role");
    int64_t id = read_id(self, attribute(attributes, "ref"));
    ARRAY_PUSH(&self->object.members, (osm_member){{type, id}, g_string_chunk_insert(self->text, role ? role : "")});
    osm_object_begin(&self->member_way, OSM_WAY, id);
}

static void add_tag(xml_parser *self, const char **attributes)
{
    const char *key = attribute(attributes, "k");
    const char *value = attribute(attributes, "v");
    if (key && value)
        ARRAY_PUSH(&self->object.tags, (osm_pair){g_strstrip(g_string_chunk_insert(self->text, key)),
                                                  g_strstrip(g_string_chunk_insert(self->text, value))});
}

static void add_part(xml_parser *self, const char *name, const char **attributes)
{
    osm_object *object = &self->object;
    if (strcmp(name, "nd") == 0)
        add_way_node(self, object->identity.type == OSM_RELATION ? &self->member_way : object, attributes);
    else if (strcmp(name, "tag") == 0)
        add_tag(self, attributes);
    else if (strcmp(name, "member") == 0)
        add_member(self, attributes);
    if (object->nodes.count + object->tags.count + object->members.count + self->member_way.nodes.count >
        MOST_OBJECT_PARTS)
        refuse(self, "one object has far more nodes, members or tags than OpenStreetMap allows");
}

static void on_start(void *context, const char *name, const char **attributes)
{
    xml_parser *self = context;
    self->quiet_size = 0;
    if (++self->depth > MOST_DEPTH)
        refuse(self, "elements are nested too deeply for a map");
    else if (self->depth == 1)
        begin_root(self, name);
    else if (self->depth == OBJECT_DEPTH)
        begin_object(self, name, attributes);
    else if (self->is_in_object)
        add_part(self, name, attributes);
}

/* Overpass reports a failure in a remark at the end, after however much of the data it had found. */
static void end_remark(xml_parser *self)
{
    g_autofree char *words = g_strstrip(g_utf8_make_valid(self->remark->str, -1));
    g_autofree char *problem = g_strdup_printf(
        "the server did not finish this export (\"%s\"); ask for a smaller area or a longer time-out", words);
    if (strstr(words, "error") || strstr(words, "timed out") || strstr(words, "out of memory"))
        refuse(self, problem);
    g_string_truncate(self->remark, 0);
}

static void on_end(void *context, __attribute__((unused)) const char *name)
{
    xml_parser *self = context;
    if (self->depth == OBJECT_DEPTH + 1 && self->member_way.nodes.count > 0) {
        take(self, &self->member_way);
        self->member_way.nodes.count = 0;
    }
    if (self->depth-- != OBJECT_DEPTH)
        return;
    if (self->is_in_object)
        take(self, &self->object);
    if (self->is_in_remark)
        end_remark(self);
    self->is_in_object = self->is_in_remark = false;
}

static void on_text(void *context, const char *text, int size)
{
    xml_parser *self = context;
    if (self->is_in_remark && self->remark->len < MOST_REMARK_SIZE)
        g_string_append_len(self->remark, text, MIN(size, MOST_REMARK_SIZE));
}

static void on_declaration(void *context, __attribute__((unused)) const char *version, const char *encoding,
                           __attribute__((unused)) int is_standalone)
{
    ((xml_parser *)context)->is_unusual |= encoding && g_ascii_strcasecmp(encoding, "UTF-8") != 0;
}

static void on_unusual_markup(void *context)
{
    ((xml_parser *)context)->is_unusual = true;
}

static bool explain_bad_xml(const xml_parser *self, bool is_at_end)
{
    const map_stream *stream = self->stream;
    const char *path = stream->name;
    unsigned long line = line_of(self);
    enum XML_Error code = XML_GetErrorCode(self->expat);
    bool is_unfinished =
        code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN || code == XML_ERROR_PARTIAL_CHAR;
    if (stream->head[0] == '{')
        return error_set(self->err, "%s is JSON; export the area as OpenStreetMap XML (.osm) or .osm.pbf", path);
    if (!memchr(stream->head, '<', stream->head_size) && self->depth == 0)
        return error_set(self->err, "%s is not a map; give OpenStreetMap XML (.osm) or .osm.pbf", path);
    if (is_at_end && is_unfinished)
        return error_set(self->err, "%s is cut off at line %lu; download or export it again", path, line);
    return error_set(self->err, "%s, line %lu: broken XML (%s); mend it or export the map again", path, line,
                     XML_ErrorString(code));
}

xml_parser *xml_parser_new(const map_stream *stream, object_taker take_object, void *context, error *err)
{
    xml_parser *self = g_new(xml_parser, 1);
    *self = (xml_parser){
        .stream = stream,
        .take = take_object,
        .context = context,
        .expat = XML_ParserCreate(NULL),
        .err = err,
        .text = g_string_chunk_new(1000),
        .remark = g_string_new(NULL),
    };
    XML_SetUserData(self->expat, self);
    XML_SetElementHandler(self->expat, on_start, on_end);
    XML_SetCharacterDataHandler(self->expat, on_text);
    XML_SetXmlDeclHandler(self->expat, on_declaration);
    XML_SetEndDoctypeDeclHandler(self->expat, on_unusual_markup);
    XML_SetStartCdataSectionHandler(self->expat, on_unusual_markup);
    return self;
}

void xml_parser_free(xml_parser *self)
{
    XML_ParserFree(self->expat);
    g_string_chunk_free(self->text);
    g_string_free(self->remark, TRUE);
    osm_object_free(&self->object);
    osm_object_free(&self->member_way);
    g_free(self);
}

bool xml_parser_feed(xml_parser *self, const char *text, size_t size, bool is_last)
{
    self->fed_size += (XML_Index)size;
    self->quiet_size += size;
    if (self->quiet_size > MOST_ELEMENT_SIZE)
        return error_set(self->err, "%s, line %lu: an element is far too long for a map", self->stream->name,
                         line_of(self));
    return XML_Parse(self->expat, text, (int)size, is_last) == XML_STATUS_OK ||
           (!self->has_failed && explain_bad_xml(self, is_last));
}

bool xml_parser_is_between_objects(const xml_parser *self)
{
    /* Expat holds back an unfinished comment or tag. */
    return !self->is_unusual && self->depth == OBJECT_DEPTH - 1 &&
           XML_GetCurrentByteIndex(self->expat) == self->fed_size;
}

void xml_parser_skip_lines(xml_parser *self, unsigned long count)
{
    self->skipped_lines += count;
    self->quiet_size = 0;
}
