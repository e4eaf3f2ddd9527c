/* Shelves every city that a command may lead to, so that the server's own thread never has to import or read one: the
 * city that it names, its lesson's, its study's, and those of the commands in those lessons. Private to this folder. */
#pragma once

#include "server/library.h"

/* False for a city that cannot be had. What else is wrong with the command is left for the school to say. */
bool shelve_cities_for(library *cities, const json_t *request, error *err);
