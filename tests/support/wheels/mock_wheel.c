#include "support/wheels/mock_wheel.h"

#include "base/geometry.h"

#include <linux/input-event-codes.h>

#define FULL_ACCELERATION_DEG_S2 20000.0
#define DRAG_PER_S 6.0

const wheel_model MODEL_G29 = {"Logitech G29 Driving Force Racing Wheel",
                               0x046d,
                               0xc24f,
                               {{ROLE_WHEEL, ABS_X, 0, 65535, 32768, 0},
                                {ROLE_THROTTLE, ABS_Z, 0, 255, 255, 0},
                                {ROLE_BRAKE, ABS_RZ, 0, 255, 255, 0},
                                {ROLE_CLUTCH, ABS_Y, 0, 255, 255, 0}},
                               .button_count = 16,
                               .rotation_deg = 900,
                               .force_sign = 1,
                               .friction = 0.06};

const wheel_model MODEL_G920 = {"Logitech G920 Driving Force Racing Wheel",
                                0x046d,
                                0xc262,
                                {{ROLE_WHEEL, ABS_X, 0, 65535, 32768, 0},
                                 {ROLE_THROTTLE, ABS_Y, 0, 255, 255, 0},
                                 {ROLE_BRAKE, ABS_Z, 0, 255, 255, 0},
                                 {ROLE_CLUTCH, ABS_RZ, 0, 255, 255, 0}},
                                .button_count = 16,
                                .rotation_deg = 900,
                                .force_sign = 1,
                                .friction = 0.03};

const wheel_model MODEL_WITHOUT_Y = {"Direct Base",
                                     0x1234,
                                     0x0001,
                                     {{ROLE_WHEEL, ABS_X, -32768, 32767, 0, -32767},
                                      {ROLE_THROTTLE, ABS_RX, 0, 65535, 0, 65535},
                                      {ROLE_BRAKE, ABS_RY, 0, 65535, 0, 65535}},
                                     .button_count = 8,
                                     .rotation_deg = 1080,
                                     .force_sign = 1,
                                     .friction = 0.012};

const wheel_model MODEL_BARE_WHEEL = {
    "Bare Wheel",        0x1234,          0x0002,          {{ROLE_WHEEL, ABS_X, 0, 16383, 8192, 0}}, .button_count = 8,
    .rotation_deg = 900, .force_sign = 1, .friction = 0.02};

const wheel_model MODEL_BARE_PEDALS = {"Bare Pedals", 0x1234, 0x0003,
                                       .axes = {{ROLE_THROTTLE, ABS_X, 0, 4095, 90, 4000},
                                                {ROLE_BRAKE, ABS_Y, 0, 4095, 12, 2300},
                                                {ROLE_CLUTCH, ABS_Z, 0, 4095, 4095, 0}}};

const wheel_model MODEL_COMBINED = {"Old Wheel",
                                    0x1234,
                                    0x0004,
                                    {{ROLE_WHEEL, ABS_X, 0, 1023, 512, 0}, {ROLE_BOTH_PEDALS, ABS_Y, 0, 255, 127, 0}},
                                    .button_count = 8,
                                    .rotation_deg = 270,
                                    .force_sign = 1,
                                    .friction = 0.02};

const wheel_model MODEL_INVERTED = {"Contrary Wheel",
                                    0x1234,
                                    0x0005,
                                    {{ROLE_WHEEL, ABS_X, 0, 65535, 32767, 65535},
                                     {ROLE_THROTTLE, ABS_Y, 0, 1023, 1023, 0},
                                     {ROLE_BRAKE, ABS_Z, 0, 1023, 0, 1023}},
                                    .button_count = 8,
                                    .rotation_deg = 900,
                                    .force_sign = -1,
                                    .friction = 0.02};

void mock_wheel_step(mock_wheel *self, double level, double step_s)
{
    if (self->is_held) {
        self->rate_deg_s = 0;
        return;
    }
    double driven =
        self->rate_deg_s +
        (level * self->model.force_sign * FULL_ACCELERATION_DEG_S2 - DRAG_PER_S * self->rate_deg_s) * step_s;
    self->rate_deg_s = approach(driven, 0, self->model.friction * FULL_ACCELERATION_DEG_S2 * step_s);
    double free_deg = self->wheel_deg + self->rate_deg_s * step_s;
    self->wheel_deg = clamp(free_deg, -self->model.rotation_deg / 2, self->model.rotation_deg / 2);
    if (self->wheel_deg != free_deg)
        self->rate_deg_s = 0;
}

int mock_wheel_reading(const mock_wheel *self, const mock_axis *axis)
{
    const double shares[] = {[ROLE_WHEEL] = self->wheel_deg / fmax(1, self->model.rotation_deg / 2),
                             [ROLE_THROTTLE] = self->throttle,
                             [ROLE_BRAKE] = self->brake,
                             [ROLE_CLUTCH] = self->clutch,
                             [ROLE_BOTH_PEDALS] = self->throttle - self->brake};
    return (int)lround(clamp(mix(axis->rest, axis->full, shares[axis->role]), axis->minimum, axis->maximum));
}
