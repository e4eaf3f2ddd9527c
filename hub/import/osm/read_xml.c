/* Reads XML on every core. The file is cut wherever an object seems to start, and the runs between the cuts are parsed
 * ahead, side by side. One parser then goes through the file in order. It takes a run's objects where the cut was a
 * true one and the run had no fault, and otherwise reads the run itself, so every error and line number is its own. */
#include "base/parallel.h"
#include "osm/xml_parser.h"

#include <string.h>

enum {
    RUN_SIZE = 1 << 15,
    BATCH_RUNS = 24,
    BATCH_SIZE = BATCH_RUNS * RUN_SIZE,
};

/* An object, with its parts counted in its run's lists. */
typedef struct listed_object {
    osm_identity identity;
    int64_t latitude_e7, longitude_e7;
    size_t tag_count, node_count, member_count;
} listed_object;

typedef struct xml_run {
    const char *text;
    size_t size;
    bool is_parsed;
    unsigned long line_breaks;
    ARRAY(listed_object) objects;
    osm_object parts; /* of all its objects */
    GStringChunk *words;
} xml_run;

/* Its first and last runs may begin or end inside an object, so they are never parsed ahead. */
typedef struct batch {
    char *text;
    size_t size;
    xml_run runs[BATCH_RUNS + 1];
    size_t run_count;
} batch;

typedef struct xml_reader {
    collector *sink;
    map_stream *stream;
    error *err;
    xml_parser *in_order;
    batch *earlier, *later;
    bool is_taken; /* the earlier batch */
} xml_reader;

static bool collect_object(void *sink, const osm_object *object, error *err)
{
    return collector_take(sink, object, err);
}

static bool list_object(void *context, const osm_object *object, __attribute__((unused)) error *err)
{
    xml_run *run = context;
    ARRAY_PUSH(&run->objects, (listed_object){object->identity, object->latitude_e7, object->longitude_e7,
                                              object->tags.count, object->nodes.count, object->members.count});
    for (size_t i = 0; i < object->tags.count; i++)
        ARRAY_PUSH(&run->parts.tags, (osm_pair){g_string_chunk_insert(run->words, object->tags.items[i].key),
                                                g_string_chunk_insert(run->words, object->tags.items[i].value)});
    for (size_t i = 0; i < object->nodes.count; i++)
        ARRAY_PUSH(&run->parts.nodes, object->nodes.items[i]);
    for (size_t i = 0; i < object->members.count; i++)
        ARRAY_PUSH(&run->parts.members, (osm_member){object->members.items[i].object,
                                                     g_string_chunk_insert(run->words, object->members.items[i].role)});
    return true;
}

static void parse_ahead(xml_run *run, const map_stream *stream)
{
    error unheard;
    xml_parser *parser = xml_parser_new(stream, list_object, run, &unheard);
    run->objects.count = 0;
    osm_object_begin(&run->parts, OSM_NODE, 0);
    g_string_chunk_clear(run->words);
    /* Given a whole document at once, expat does not count lines, which strchr does far sooner. */
    g_autoptr(GString) whole = g_string_append_len(g_string_new("<osm>"), run->text, (gssize)run->size);
    g_string_append(whole, "</osm>");
    run->is_parsed = xml_parser_feed(parser, whole->str, whole->len, true);
    run->line_breaks = 0;
    for (const char *at = whole->str; (at = strchr(at, '\n')); at++)
        run->line_breaks++;
    xml_parser_free(parser);
}

static bool take_listed_objects(xml_reader *self, const xml_run *run)
{
    osm_object object = run->parts;
    for (size_t i = 0; i < run->objects.count; i++) {
        const listed_object *listed = &run->objects.items[i];
        object.identity = listed->identity;
        object.latitude_e7 = listed->latitude_e7;
        object.longitude_e7 = listed->longitude_e7;
        object.tags.count = listed->tag_count;
        object.nodes.count = listed->node_count;
        object.members.count = listed->member_count;
        if (!collector_take(self->sink, &object, self->err))
            return false;
        object.tags.items += listed->tag_count;
        object.nodes.items += listed->node_count;
        object.members.items += listed->member_count;
    }
    xml_parser_skip_lines(self->in_order, run->line_breaks);
    return true;
}

static bool take_batch(xml_reader *self, const batch *taken)
{
    for (const xml_run *run = taken->runs; run < taken->runs + taken->run_count; run++)
        if (!(run->is_parsed && xml_parser_is_between_objects(self->in_order)
                  ? take_listed_objects(self, run)
                  : xml_parser_feed(self->in_order, run->text, run->size, false)))
            return false;
    return true;
}

/* Or the batch's end. */
static size_t next_object_start(const batch *self, size_t from)
{
    static const char *const openings[] = {"<node ", "<way ", "<relation "};
    const char *end = self->text + self->size;
    for (const char *at = self->text + MIN(from, self->size); (at = memchr(at, '<', (size_t)(end - at))); at++)
        for (size_t i = 0; i < COUNT_OF(openings); i++)
            if (strncmp(at, openings[i], strlen(openings[i])) == 0)
                return (size_t)(at - self->text);
    return self->size;
}

static void cut_into_runs(batch *self)
{
    self->text[self->size] = '\0';
    self->run_count = 0;
    for (size_t start = 0, end = 0; start < self->size; start = end) {
        end = next_object_start(self, start + (start > 0 ? RUN_SIZE : 1));
        xml_run *run = &self->runs[self->run_count++];
        run->text = self->text + start;
        run->size = end - start;
        run->is_parsed = false;
    }
}

static void take_or_parse_ahead(void *context, size_t job, __attribute__((unused)) size_t worker)
{
    xml_reader *self = context;
    if (job == 0)
        self->is_taken = take_batch(self, self->earlier);
    else
        parse_ahead(&self->later->runs[job], self->stream);
}

static batch *batch_new(void)
{
    batch *self = g_new0(batch, 1);
    self->text = g_malloc(BATCH_SIZE + 1);
    for (size_t i = 0; i < COUNT_OF(self->runs); i++)
        self->runs[i].words = g_string_chunk_new(RUN_SIZE / 8);
    return self;
}

static void batch_free(batch *self)
{
    for (size_t i = 0; i < COUNT_OF(self->runs); i++) {
        ARRAY_FREE(&self->runs[i].objects);
        osm_object_free(&self->runs[i].parts);
        g_string_chunk_free(self->runs[i].words);
    }
    g_free(self->text);
    g_free(self);
}

static bool read_batches(xml_reader *self)
{
    do {
        batch *next = self->earlier;
        self->earlier = self->later;
        self->later = next;
        if (!map_stream_read(self->stream, next->text, BATCH_SIZE, &next->size, self->err))
            return false;
        cut_into_runs(next);
        parallel_for(MAX(next->run_count, 2) - 1, take_or_parse_ahead, self);
    } while (self->is_taken && self->later->size > 0);
    return self->is_taken && xml_parser_feed(self->in_order, "", 0, true);
}

bool collect_xml(collector *self, map_stream *stream, error *err)
{
    xml_reader reader = {.sink = self,
                         .stream = stream,
                         .err = err,
                         .in_order = xml_parser_new(stream, collect_object, self, err),
                         .earlier = batch_new(),
                         .later = batch_new()};
    bool is_read = read_batches(&reader);
    xml_parser_free(reader.in_order);
    batch_free(reader.earlier);
    batch_free(reader.later);
    return is_read;
}
