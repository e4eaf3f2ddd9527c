/* Where the head is, and what the mirrors show it. Pure geometry. */
#pragma once

#include "scene/scene.h"
#include "view/view.h"

pose camera_car_pose(const scene_car *car);

/* True when the scene is seen from a driver's seat. With no car, every camera is the free one. */
bool camera_is_seated(const scene *shown);

/* `seat` is read only when the camera is seated. `chase_heading_rad` is the way that the chase camera faces. */
pose camera_head(const scene *shown, const seat_layout *seat, double chase_heading_rad);

/* The chase camera swings round after the car. */
double camera_chase_heading(double heading_rad, const scene_car *car, double step_s);

typedef struct mirror_optics {
    xyz corners[4]; /* of the glass as the driver sees it: bottom left, bottom right, top left, top right */
    lens through;   /* from the eye's image behind the glass. Its picture is to be turned left for right. */
    double glass_m; /* from there to the glass: nothing nearer is reflected */
} mirror_optics;

/* Each is aimed as a driver is taught to aim it. Door mirrors are convex, and the one inside is flat. */
mirror_optics camera_mirror(const pose *car, const seat_layout *seat, mirror_place place);

/* From 1 when the glass covers some of an upright thing of this size, to 0 when it is well clear. */
double mirror_covering(const mirror_optics *self, xyz eye, xyz middle, xy size_m);
