/* Where tests find things. The strings last until the program ends. Every test program runs with its XDG directories
 * in a scratch folder of its own, which is removed at exit unless CAUSEWAY_KEEP_SCRATCH is set. */
#pragma once

const char *source_path(const char *name);  /* in the checkout */
const char *program_path(const char *name); /* such as "causeway-hub" */
const char *scratch_path(const char *name);

/* A file of the reference data beside the checkout, such as "maps/monaco.osm.pbf". NULL when it is absent. */
const char *reference_path(const char *name);

/* The same, but skips the running test when it is absent. */
const char *reference_path_or_skip(const char *name);

/* Writes a scratch file, and returns its path. */
const char *scratch_file(const char *name, const char *text);

/* printf into a string that lasts until the program ends. */
const char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
