/* The debrief's pictures, as inline SVG that assets/report/debrief.css colours. Each returns a JSON string for the
 * caller to release, which is empty when the drive has nothing to show in it. */
#pragma once

#include "report/account.h"

#include <glib.h>

/* `faults` is the summary's list; they are numbered from 1 in its order. */
json_t *figure_route(const account *drive, const json_t *faults);
json_t *figure_speed(const account *drive, const json_t *faults);
json_t *figure_lane(const account *drive, const json_t *faults);
json_t *figure_gap(const account *drive, const json_t *faults);

/* `hazard` is an item of the summary's list. */
json_t *figure_response(const account *drive, const json_t *hazard);

/* For the figures' own use. */
GString *figure_begin(const char *class_name, xy size, const char *label);
json_t *figure_finish(GString *svg);
void figure_marker(GString *svg, xy at, size_t number, const json_t *marked); /* one of `faults` */

/* 1, 2 or 5 times a power of ten: the least that is at least `least`. */
double figure_round_step(double least);
