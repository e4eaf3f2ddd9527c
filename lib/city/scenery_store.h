/* Putting scenery into a city's file. Any number of threads may do so at once. */
#pragma once

#include "city/scenery.h"
#include "city/store.h"

void scenery_put_index(city_writer *writer, const scenery_index *index);
void scenery_put_mesh(city_writer *writer, uint32_t sector, int level, const scenery_mesh *mesh);
void scenery_put_contents(city_writer *writer, uint32_t sector, const scenery_contents *contents);
