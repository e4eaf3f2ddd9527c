#include "motion/wheel_link.h"

#include "motion/vehicle.h"

#define DAMPING_NM_S 0.3 /* more would shake a light wheel, since the motor is late too */
#define PASSIVE_SHARE 0.8
#define OWN_DELAY_S 0.022 /* of the stream's steps and the motor */
#define MOST_TORQUE_NM 5.0
#define MOST_LEANING_NM 4.0
#define LEANING_PER_S 0.9
#define LEANS_UNTIL_S 0.06
#define LEANS_UNTIL_RAD_S 0.3 /* leaning on a moving wheel would swing a heavy one with a weak motor */
#define UNHEEDED_RAD 0.02
#define FORGETS_IN_S 60.0
#define LEAP_RAD 0.35 /* more than hands turn between two messages */
#define CLOSING_RAD_S 2.0

/* Pulling on all of a sudden difference would throw an unheld wheel faster than the rig allows. */
static double heeded_rad(wheel_link *self, double apart_rad)
{
    double change_rad = apart_rad - self->apart_rad;
    self->apart_rad = apart_rad;
    self->excused_rad += fabs(change_rad) > LEAP_RAD ? change_rad : 0;
    self->excused_rad =
        clamp(approach(self->excused_rad, 0, CLOSING_RAD_S * VEHICLE_STEP_S), fmin(apart_rad, 0), fmax(apart_rad, 0));
    return apart_rad - self->excused_rad;
}

double wheel_link_step(wheel_link *self, double own_rad, double own_rad_s, double other_rad, double delay_s)
{
    double spring_nm_rad = PASSIVE_SHARE * DAMPING_NM_S / (fmax(delay_s, 0) + OWN_DELAY_S);
    double apart_rad = heeded_rad(self, other_rad - own_rad);
    double leaning_share =
        (1 - smoothstep(delay_s / LEANS_UNTIL_S)) * (1 - smoothstep(fabs(own_rad_s) / LEANS_UNTIL_RAD_S));
    double leaning_nm_s = LEANING_PER_S * leaning_share * spring_nm_rad * approach(apart_rad, 0, UNHEEDED_RAD);
    self->leaning_nm = clamp(self->leaning_nm + (leaning_nm_s - self->leaning_nm / FORGETS_IN_S) * VEHICLE_STEP_S,
                             -MOST_LEANING_NM, MOST_LEANING_NM);
    return clamp(spring_nm_rad * apart_rad + self->leaning_nm, -MOST_TORQUE_NM, MOST_TORQUE_NM) -
           clamp(DAMPING_NM_S * own_rad_s, -MOST_TORQUE_NM, MOST_TORQUE_NM);
}
