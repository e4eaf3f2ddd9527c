/* Between latitude and longitude (WGS 84) and metres on the plane that touches the Earth at an origin. */
#pragma once

#include "base/geometry.h"

typedef struct lat_lon {
    double latitude_deg, longitude_deg;
} lat_lon;

typedef struct projection {
    double latitude_deg, longitude_deg;
    double sine, cosine;    /* of the latitude */
    double axis_m, north_m; /* the origin's distance from the Earth's axis, and from the equator's plane */
} projection;

projection projection_at(lat_lon origin);
xy projection_to_plane(const projection *self, lat_lon place);
lat_lon projection_to_globe(const projection *self, xy point);

/* Between a place with its height above the ellipsoid, and metres from the Earth's centre: x towards longitude 0 and z
 * towards the north pole. */
xyz earth_centred_of(lat_lon place, double height_m);
lat_lon globe_place_of(xyz earth_centred, double *height_m);
