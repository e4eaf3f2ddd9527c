/* Holds a file to a JSON Schema, with messages for people. It knows the keywords that our schemas use: $ref into
 * $defs, type, enum, const, minimum, maximum, minLength, maxLength, pattern, items, minItems, maxItems, properties,
 * additionalProperties (false), required, dependentRequired, and oneOf among objects that differ in a constant "do". */
#pragma once

#include "base/json_file.h"

/* Refuses a file from a newer release, whose other members may mean anything. */
bool json_file_check_version(const json_file *file, int newest, error *err);

/* `schema_name` is a file of assets/schemas. A choice in another case, or a number or truth value in quotes, is first
 * rewritten under `root` as the schema has it. */
bool json_schema_check(const char *schema_name, const json_file *file, error *err);

/* Refuses `written` for not being among `words`, a list of strings: with the nearest if one is near, or else all. */
bool json_file_refuse_word(const json_file *file, const json_t *value, const char *key, const char *what,
                           const char *written, const json_t *words, error *err);
