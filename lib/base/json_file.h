/* A JSON file that a person edits, kept with its text so that a mistake can be given its line. It may be UTF-8, with
 * or without a byte-order mark, or UTF-16 with one. Its keys are given their plain spelling (see spelling.h). */
#pragma once

#include "base/error.h"

#include <jansson.h>

enum {
    JSON_FILE_MOST_BYTES = 1 << 20
};

typedef struct json_file {
    char *label; /* what messages call it */
    char *text;  /* UTF-8 */
    json_t *root;
} json_file;

/* Each leaves a file that can be closed, also when it fails. */
bool json_file_read(json_file *self, const char *path, error *err);
bool json_file_parse(json_file *self, const char *label, const char *bytes, size_t size, error *err);
void json_file_close(json_file *self);

/* Sets "LABEL:LINE: events[2].when: ..." for a value under `root`, or for its member `key` unless that is NULL. The
 * value may be anything but true, false or null, which have no identity. Always returns false. */
bool json_file_refuse(const json_file *self, const json_t *value, const char *key, error *err, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

/* An object's member, or `otherwise` when the object is NULL or has none of that type. */
double json_number_or(const json_t *object, const char *key, double otherwise);
const char *json_text_or(const json_t *object, const char *key, const char *otherwise);
bool json_flag_or(const json_t *object, const char *key, bool otherwise);

/* Where the member's text comes in `names`, which ends in NULL, whatever its case. */
int json_choice_or(const json_t *object, const char *key, const char *const *names, int otherwise);
