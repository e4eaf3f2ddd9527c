/* OpenStreetMap XML as the website, Overpass and JOSM write it. */
#include "osm/collector.h"
#include "osm/tags.h"

#include <errno.h>
#include <expat.h>
#include <string.h>

enum {
    CHUNK_SIZE = 1 << 18,
    MOST_DEPTH = 16,
    MOST_ELEMENT_SIZE = 1 << 22,
    MOST_REMARK_SIZE = 300,
    OBJECT_DEPTH = 2,
};

typedef struct xml_reader {
    collector *sink;
    XML_Parser parser;
    error *err;
    bool has_failed;
    int depth;
    size_t quiet_size; /* read since the last element or text */
    bool is_in_object, is_deleted, is_in_remark;
    osm_object object;
    osm_object member_way; /* the geometry that a relation's member gives in line */
    GStringChunk *text;    /* of the present object */
    GString *remark;
} xml_reader;

static void stop(xml_reader *self)
{
    self->has_failed = true;
    XML_StopParser(self->parser, XML_FALSE);
}

static void refuse(xml_reader *self, const char *problem)
{
    if (!self->has_failed)
        error_set(self->err, "%s, line %lu: %s", self->sink->input->path, XML_GetCurrentLineNumber(self->parser),
                  problem);
    stop(self);
}

static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (attributes[0][0] == name[0] && strcmp(attributes[0], name) == 0)
            return attributes[1];
    return NULL;
}

static int64_t read_id(xml_reader *self, const char *text)
{
    char *end = NULL;
    errno = 0;
    int64_t id = text ? strtoll(text, &end, 10) : 0;
    if (!text || end == text || end[strspn(end, " ")] || errno)
        refuse(self, "an id or ref is missing or is not a whole number; export the map again");
    return id;
}

static int64_t read_degrees_e7(xml_reader *self, const char *text)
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

static bool read_place(xml_reader *self, const char **attributes, int64_t *latitude_e7, int64_t *longitude_e7)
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

static void begin_root(xml_reader *self, const char *name)
{
    if (strcmp(name, "osmChange") == 0)
        refuse(self, "this is a list of edits, not a map; export the whole area as .osm");
    else if (g_ascii_strcasecmp(name, "html") == 0)
        refuse(self, "this is a web page, not a map; the download probably failed, so export the area again");
    else if (strcmp(name, "osm") != 0)
        refuse(self, "this XML is not OpenStreetMap data; export the area as .osm or .osm.pbf");
}

static void begin_object(xml_reader *self, const char *name, const char **attributes)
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

static void add_way_node(xml_reader *self, osm_object *way, const char **attributes)
{
    int64_t latitude_e7 = 0;
    int64_t longitude_e7 = 0;
    bool has_place = read_place(self, attributes, &latitude_e7, &longitude_e7);
    const char *reference = attribute(attributes, "ref");
    int64_t id = reference ? read_id(self, reference) : has_place ? id_of_place(latitude_e7, longitude_e7) : INT64_MIN;
    ARRAY_PUSH(&way->nodes, id);
    if (has_place && !self->is_deleted && !collector_take_place(self->sink, id, latitude_e7, longitude_e7, self->err))
        stop(self);
}

static void add_member(xml_reader *self, const char **attributes)
{
    osm_type type;
    if (!read_type(attribute(attributes, "type"), &type))
        return;
    const char *role = attribute(attributes, "role");
    int64_t id = read_id(self, attribute(attributes, "ref"));
    ARRAY_PUSH(&self->object.members, (osm_member){{type, id}, g_string_chunk_insert(self->text, role ? role : "")});
    osm_object_begin(&self->member_way, OSM_WAY, id);
}

static void add_tag(xml_reader *self, const char **attributes)
{
    const char *key = attribute(attributes, "k");
    const char *value = attribute(attributes, "v");
    if (key && value)
        ARRAY_PUSH(&self->object.tags, (osm_pair){g_strstrip(g_string_chunk_insert(self->text, key)),
                                                  g_strstrip(g_string_chunk_insert(self->text, value))});
}

static void add_part(xml_reader *self, const char *name, const char **attributes)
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
    xml_reader *self = context;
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

static void take(xml_reader *self, const osm_object *object)
{
    if (!self->has_failed && !self->is_deleted && !collector_take(self->sink, object, self->err))
        stop(self);
}

/* Overpass reports a failure in a remark at the end, after however much of the data it had found. */
static void end_remark(xml_reader *self)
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
    xml_reader *self = context;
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
    xml_reader *self = context;
    if (self->is_in_remark && self->remark->len < MOST_REMARK_SIZE)
        g_string_append_len(self->remark, text, MIN(size, MOST_REMARK_SIZE));
}

static bool explain_bad_xml(const xml_reader *self, const map_stream *stream, bool is_at_end)
{
    const char *path = stream->name;
    unsigned long line = XML_GetCurrentLineNumber(self->parser);
    enum XML_Error code = XML_GetErrorCode(self->parser);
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

static bool parse(xml_reader *self, map_stream *stream)
{
    for (size_t got = CHUNK_SIZE; got == CHUNK_SIZE;) {
        void *chunk = XML_GetBuffer(self->parser, CHUNK_SIZE);
        if (!chunk || (self->quiet_size += CHUNK_SIZE) > MOST_ELEMENT_SIZE)
            return error_set(self->err, "%s, line %lu: an element is far too long for a map", stream->name,
                             XML_GetCurrentLineNumber(self->parser));
        if (!map_stream_read(stream, chunk, CHUNK_SIZE, &got, self->err))
            return false;
        if (XML_ParseBuffer(self->parser, (int)got, got < CHUNK_SIZE) != XML_STATUS_OK)
            return !self->has_failed && explain_bad_xml(self, stream, got < CHUNK_SIZE);
    }
    return true;
}

bool collect_xml(collector *self, map_stream *stream, error *err)
{
    xml_reader reader = {
        .sink = self,
        .parser = XML_ParserCreate(NULL),
        .err = err,
        .text = g_string_chunk_new(1000),
        .remark = g_string_new(NULL),
    };
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader.parser, on_text);
    bool is_read = parse(&reader, stream);
    XML_ParserFree(reader.parser);
    g_string_chunk_free(reader.text);
    g_string_free(reader.remark, TRUE);
    osm_object_free(&reader.object);
    osm_object_free(&reader.member_way);
    return is_read;
}
