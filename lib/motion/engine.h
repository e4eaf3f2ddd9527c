/* The engine, and the clutch or torque converter between it and the gearbox. */
#pragma once

#include "motion/gearbox.h"

typedef struct engine {
    double spin_rad_s;
    double load;       /* how far the engine is opened up, from 0 to 1 */
    double engagement; /* of the clutch that the car works itself, from 0 to 1 */
    double cranking_s; /* how much longer the starter turns */
    double stopped_s;  /* since it stalled */
    double peak_torque_nm;
    uint32_t stalls;
    bool is_running;
} engine;

/* The driven wheels, as the gearbox's output feels them. */
typedef struct driveline {
    double spin_rad_s;
    double mobility; /* the spin that an impulse of 1 N m s gives them */
} driveline;

/* Running, at idle or at the speed that the gear gives it. */
void engine_reset(engine *self, const vehicle_spec *spec, const gearbox *box, double wheel_spin_rad_s);

/* The pedal that gives a load from 0 to 1 at the present speed. */
double engine_throttle_for(const engine *self, const engine_spec *spec, double load);

/* Returns the torque for the driven wheels together. */
double engine_step(engine *self, const vehicle_spec *spec, const gearbox *box, const controls *input,
                   const driveline *wheels, double step_s);
