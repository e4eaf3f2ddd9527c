/* What tells one input device from another, across replugs and reboots. Event numbers do not. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    DEVICE_TEXT_SIZE = 128,
    USB_ID_TEXT_SIZE = sizeof "046d:c24f"
};

typedef struct device_identity {
    char name[DEVICE_TEXT_SIZE];
    char usb_id[USB_ID_TEXT_SIZE];
    char serial[DEVICE_TEXT_SIZE]; /* often empty */
    char socket[DEVICE_TEXT_SIZE]; /* the kernel's name for where it is plugged in */
    uint64_t axes;                 /* one bit for each ABS_ code; 0 in a wanted identity accepts any */
} device_identity;

/* Copies a device's own text in a form that survives a line of a settings file and is safe to print. */
void identity_copy_text(char field[DEVICE_TEXT_SIZE], const char *text);

/* Whether `found` is of the wanted model. The two may still be different units. */
bool identity_is_alike(const device_identity *wanted, const device_identity *found);

enum {
    IDENTITY_ABSENT = -1,
    IDENTITY_AMBIGUOUS = -2 /* alike units have all changed sockets, and a guess could make a brake the throttle */
};

/* Sets each of `matches` to the index in `found` of that wanted device, or to one of the values above. */
void identity_match(const device_identity *wanted, size_t wanted_count, const device_identity *found,
                    size_t found_count, int *matches);
