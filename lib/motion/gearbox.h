/* Which gear is engaged: by the lever, the paddles or the automatic's own choice. */
#pragma once

#include "motion/switches.h"
#include "motion/vehicle_spec.h"

#define RPM_PER_RAD_S (30 / M_PI)

typedef enum gearbox_kind {
    GEARBOX_BY_CONTROLS, /* manual where the controls have a lever, and otherwise automatic */
    GEARBOX_AUTOMATIC,   /* starts in drive; the paddles step through reverse, neutral and drive */
    GEARBOX_AUTO_CLUTCH, /* the driver changes gear, and the car works the clutch */
    GEARBOX_MANUAL,      /* needs the clutch pedal, and stalls */
} gearbox_kind;

typedef struct gearbox {
    gearbox_kind kind; /* in use, so never GEARBOX_BY_CONTROLS */
    int gear;
    int asked_gear; /* it goes in once it can; for an automatic, 1 means drive */
    double since_shift_s;
    bool has_changed_up;
} gearbox;

/* Starts in the gear that suits the speed; a manual at rest starts in neutral. */
void gearbox_reset(gearbox *self, const vehicle_spec *spec, gearbox_kind kind, double speed_m_s);

void gearbox_step(gearbox *self, const vehicle_spec *spec, const controls *input, const switches *buttons,
                  double speed_m_s, double engine_rpm, double step_s);

/* Turns of the engine for one of the wheels: negative in reverse, and 0 in neutral. */
double gearbox_ratio(const gearbox_spec *spec, int gear);
