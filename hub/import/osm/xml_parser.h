/* Turns OpenStreetMap XML, as the website, Overpass and JOSM write it, into objects. */
#pragma once

#include "osm/collector.h"

typedef struct xml_parser xml_parser;

/* Gets each object in the file's order. A failure ends the parsing. */
typedef bool (*object_taker)(void *context, const osm_object *object, error *err);

/* The stream only words the errors, which go to `err`. */
xml_parser *xml_parser_new(const map_stream *stream, object_taker take, void *context, error *err);
void xml_parser_free(xml_parser *self);

bool xml_parser_feed(xml_parser *self, const char *text, size_t size, bool is_last);

/* Whether the next whole objects would mean the same to a new parser that has seen only <osm>. */
bool xml_parser_is_between_objects(const xml_parser *self);

/* Counts lines that another parser has read in its place. */
void xml_parser_skip_lines(xml_parser *self, unsigned long count);
