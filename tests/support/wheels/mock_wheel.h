/* Wheels and pedals as hardware: what each axis reports, and how a free wheel answers its motor. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum axis_role {
    ROLE_NONE,
    ROLE_WHEEL,
    ROLE_THROTTLE,
    ROLE_BRAKE,
    ROLE_CLUTCH,
    ROLE_BOTH_PEDALS, /* the throttle goes towards `full`, and the brake as far the other way */
} axis_role;

typedef struct mock_axis {
    axis_role role;
    unsigned code;
    int minimum, maximum;
    int rest, full; /* for the wheel, the centre and the left lock */
} mock_axis;

enum {
    MOCK_MOST_AXES = 4
};

typedef struct wheel_model {
    const char *name;
    uint16_t vendor, product;
    mock_axis axes[MOCK_MOST_AXES];
    unsigned button_count; /* from BTN_TRIGGER up */
    double rotation_deg;
    int force_sign;  /* 1 when a positive level pulls to the left, -1 to the right, 0 with no motor */
    double friction; /* the share of the motor's force that starts it moving */
    const char *socket;
} wheel_model;

extern const wheel_model MODEL_G29, MODEL_G920;
extern const wheel_model MODEL_WITHOUT_Y;  /* an unknown direct-drive base of 1080 degrees, with signed axes */
extern const wheel_model MODEL_BARE_WHEEL; /* no pedals */
extern const wheel_model
    MODEL_BARE_PEDALS;                   /* no buttons; the throttle rests above zero, and the brake is a load cell */
extern const wheel_model MODEL_COMBINED; /* 270 degrees, with both pedals on one axis */
extern const wheel_model MODEL_INVERTED; /* its force, and its axis, run the other way */

typedef struct mock_wheel {
    wheel_model model;
    double wheel_deg, rate_deg_s; /* positive to the left */
    bool is_held;
    double throttle, brake, clutch;
} mock_wheel;

/* `level` is what the device was sent, from -1 to 1. */
void mock_wheel_step(mock_wheel *self, double level, double step_s);

int mock_wheel_reading(const mock_wheel *self, const mock_axis *axis);
