/* The little of Mustache that the debrief needs. {{key}} is text, and is escaped; {{&key}} is markup of our own.
 * {{#key}}…{{/key}} repeats for each item of a list, or shows once for a true value or some text. {{^key}}…{{/key}}
 * shows when that would not. A key is looked for in the item, and then outwards; {{.}} is the item itself. */
#pragma once

#include <glib.h>
#include <jansson.h>

void template_fill(GString *page, const char *template, const json_t *values);
