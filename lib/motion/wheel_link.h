/* One of two steering wheels that are linked across a delay: a spring towards the other's angle, with a damper of its
 * own. The link is passive while the damping outweighs stiffness times delay, so the spring softens as the delay grows.
 */
#pragma once

typedef struct wheel_link {
    double leaning_nm; /* builds up against a lasting difference, where the delay is short enough for that */
    double apart_rad;
    double excused_rad; /* of a difference that appeared at once, as at linking or after a pause; it is closed slowly */
} wheel_link;

/* One step of VEHICLE_STEP_S. Returns the torque on the own wheel, positive to the left. */
double wheel_link_step(wheel_link *self, double own_rad, double own_rad_s, double other_rad, double delay_s);
