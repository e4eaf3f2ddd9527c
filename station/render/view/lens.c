#include "view/lens.h"

#include <cglm/cglm.h>
#include <string.h>

pose pose_make(xyz at, double heading_rad, double pitch_rad, double roll_rad)
{
    xy ahead = xy_from_heading(heading_rad);
    xyz forward = xyz_at(xy_scale(ahead, cos(pitch_rad)), sin(pitch_rad));
    xyz level_left = xyz_at(xy_left(ahead), 0);
    xyz left = xyz_add(xyz_scale(level_left, cos(roll_rad)), xyz_scale(xyz_cross(forward, level_left), sin(roll_rad)));
    return (pose){at, forward, left, xyz_cross(forward, left)};
}

xyz pose_direction(const pose *self, xyz local)
{
    return xyz_add(xyz_add(xyz_scale(self->forward, local.x), xyz_scale(self->left, local.y)),
                   xyz_scale(self->up, local.z));
}

xyz pose_point(const pose *self, xyz local)
{
    return xyz_add(self->at, pose_direction(self, local));
}

lens lens_through_screen(const pose *head, const screen_rectangle *screen)
{
    xyz right = xyz_unit(screen->across);
    xyz up = xyz_unit(screen->up);
    xyz forward = xyz_cross(up, right);
    double distance_m = xyz_dot(screen->corner, forward);
    double left_m = xyz_dot(screen->corner, right);
    double bottom_m = xyz_dot(screen->corner, up);
    return (lens){
        .from = {head->at, pose_direction(head, forward), pose_direction(head, xyz_scale(right, -1)),
                 pose_direction(head, up)},
        .left = left_m / distance_m,
        .right = (left_m + xyz_length(screen->across)) / distance_m,
        .bottom = bottom_m / distance_m,
        .top = (bottom_m + xyz_length(screen->up)) / distance_m,
    };
}

xyz lens_ray(const lens *self, double x, double y)
{
    return pose_direction(
        &self->from, (xyz){1, -mix(self->left, self->right, (x + 1) / 2), mix(self->bottom, self->top, (y + 1) / 2)});
}

xyz lens_project(const lens *self, xyz point)
{
    xyz ray = xyz_sub(point, self->from.at);
    double depth_m = xyz_dot(ray, self->from.forward);
    double rightwards = -xyz_dot(ray, self->from.left) / depth_m;
    double upwards = xyz_dot(ray, self->from.up) / depth_m;
    return (xyz){2 * (rightwards - self->left) / (self->right - self->left) - 1,
                 2 * (upwards - self->bottom) / (self->top - self->bottom) - 1, depth_m};
}

void lens_matrix(const lens *self, xyz anchor, double near_m, double far_m, float matrix[4][4])
{
    xyz eye = xyz_sub(self->from.at, anchor);
    xyz forward = self->from.forward;
    xyz up = self->from.up;
    mat4 turn;
    mat4 perspective;
    mat4 both;
    glm_look((vec3){(float)eye.x, (float)eye.y, (float)eye.z},
             (vec3){(float)forward.x, (float)forward.y, (float)forward.z},
             (vec3){(float)up.x, (float)up.y, (float)up.z}, turn);
    glm_frustum((float)(self->left * near_m), (float)(self->right * near_m), (float)(self->bottom * near_m),
                (float)(self->top * near_m), (float)near_m, (float)far_m, perspective);
    glm_mat4_mul(perspective, turn, both);
    memcpy(matrix, both, sizeof both);
}
