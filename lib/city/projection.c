#include "city/projection.h"

#define EQUATOR_RADIUS_M 6378137.0
#define ECCENTRICITY_SQUARED 6.69437999014e-3

enum {
    INVERSE_STEPS = 8
};

static double prime_vertical_radius_m(double sine)
{
    return EQUATOR_RADIUS_M / sqrt(1 - ECCENTRICITY_SQUARED * sine * sine);
}

projection projection_at(lat_lon origin)
{
    double sine = sin(radians(origin.latitude_deg));
    double cosine = cos(radians(origin.latitude_deg));
    double radius_m = prime_vertical_radius_m(sine);
    return (projection){
        .latitude_deg = origin.latitude_deg,
        .longitude_deg = origin.longitude_deg,
        .sine = sine,
        .cosine = cosine,
        .axis_m = radius_m * cosine,
        .north_m = radius_m * (1 - ECCENTRICITY_SQUARED) * sine,
    };
}

xy projection_to_plane(const projection *self, lat_lon place)
{
    projection other = projection_at(place);
    double turn_rad = radians(place.longitude_deg - self->longitude_deg);
    double outwards_m = other.axis_m * cos(turn_rad) - self->axis_m;
    return (xy){other.axis_m * sin(turn_rad), self->cosine * (other.north_m - self->north_m) - self->sine * outwards_m};
}

lat_lon projection_to_globe(const projection *self, xy point)
{
    lat_lon place = {self->latitude_deg, self->longitude_deg};
    for (int step = 0; step < INVERSE_STEPS; step++) {
        xy miss = xy_sub(point, projection_to_plane(self, place));
        place.latitude_deg += degrees(miss.y / EQUATOR_RADIUS_M);
        place.longitude_deg += degrees(miss.x / self->axis_m);
    }
    place.longitude_deg = remainder(place.longitude_deg, 360);
    return place;
}

xyz earth_centred_of(lat_lon place, double height_m)
{
    projection surface = projection_at(place);
    return xyz_at(xy_scale(xy_from_heading(radians(place.longitude_deg)), surface.axis_m + height_m * surface.cosine),
                  surface.north_m + height_m * surface.sine);
}

lat_lon globe_place_of(xyz earth_centred, double *height_m)
{
    double axis_m = xy_length(xy_of(earth_centred)), latitude_rad = atan2(earth_centred.z, axis_m);
    for (int step = 0; step < INVERSE_STEPS; step++)
        latitude_rad = atan2(earth_centred.z +
                                 ECCENTRICITY_SQUARED * prime_vertical_radius_m(sin(latitude_rad)) * sin(latitude_rad),
                             axis_m);
    lat_lon place = {degrees(latitude_rad), degrees(xy_heading(xy_of(earth_centred)))};
    projection surface = projection_at(place);
    *height_m = (axis_m - surface.axis_m) * surface.cosine + (earth_centred.z - surface.north_m) * surface.sine;
    return place;
}
