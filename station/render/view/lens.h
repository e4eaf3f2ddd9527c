/* Where a view looks from, and through what window. Pure geometry. */
#pragma once

#include "draw/screens.h"

/* A place and three unit axes, in the world. */
typedef struct pose {
    xyz at, forward, left, up;
} pose;

/* Pitch is positive with the nose up, and roll with the left side up. */
pose pose_make(xyz at, double heading_rad, double pitch_rad, double roll_rad);

/* From the pose's own frame (x forward, y left, z up) to the world's. */
xyz pose_direction(const pose *self, xyz local);
xyz pose_point(const pose *self, xyz local);

/* A perspective that need not be centred. The edges are those of a window 1 m along the pose's forward axis, measured
 * to the right and upwards. */
typedef struct lens {
    pose from;
    double left, right, bottom, top;
} lens;

/* What someone whose head is at `head` sees through a screen that is fixed to it. */
lens lens_through_screen(const pose *head, const screen_rectangle *screen);

/* The direction, not of unit length, of a point of the picture: x and y run from -1 to 1. */
xyz lens_ray(const lens *self, double x, double y);

/* The reverse. z is the distance in front, and x and y mean nothing unless it is positive. */
xyz lens_project(const lens *self, xyz point);

/* To OpenGL's clip space, from points relative to `anchor`. By columns. */
void lens_matrix(const lens *self, xyz anchor, double near_m, double far_m, float matrix[4][4]);
