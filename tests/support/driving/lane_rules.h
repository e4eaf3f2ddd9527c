/* What must hold of the lanes of every city. */
#pragma once

#include "city/city.h"

/* Fails the test unless lanes join up and lead on, conflicts are mutual with one that gives way, slopes can be
 * climbed, and signals never let conflicting traffic go at once. */
void assert_lanes_are_sound(const city *town);
