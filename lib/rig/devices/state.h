/* What a device's axes and buttons read, as plain data. */
#pragma once

#include <linux/input-event-codes.h>
#include <stdbool.h>
#include <stdint.h>

/* An axis or a button. */
typedef struct input_code {
    bool is_axis;
    unsigned number; /* an ABS_ code, or a BTN_ or KEY_ code */
} input_code;

typedef struct axis_state {
    int value, minimum, maximum;
    bool is_heard; /* until then it reads 0, which may be full lock or a floored pedal */
} axis_state;

typedef struct device_state {
    axis_state axes[ABS_CNT];
    bool is_down[KEY_CNT];
    uint64_t reports;
    double reported_s; /* the kernel's stamp on the last report, on the monotonic clock */
} device_state;

enum {
    INPUT_CODE_TEXT_SIZE = 32
};

/* The kernel's name, such as ABS_X or BTN_TOP2, or AXIS_n or BUTTON_n for a code that has none. Returns `text`. */
const char *input_code_name(input_code code, char text[INPUT_CODE_TEXT_SIZE]);
bool input_code_parse(const char *text, input_code *code);
