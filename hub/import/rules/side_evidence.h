/* What a map itself shows of the side that people drive on. */
#pragma once

#include "osm/map.h"

/* Votes, by driving_side. */
typedef struct side_evidence {
    double tags[2];
    double shapes[2]; /* one for each roundabout, and for each 100 m or so of dual carriageway */
    bool is_mostly_tagged;
} side_evidence;

side_evidence side_evidence_of(const osm_map *map);
