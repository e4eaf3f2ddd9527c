/* A USB device made of dummy_hcd and usb_f_hid inside the virtual machine, to which the kernel's own drivers bind. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum gadget_kind {
    GADGET_G29,
    GADGET_XBOX_MODE_G920, /* it gives no input at all */
    GADGET_BARE_PEDALS,    /* three axes and no buttons */
    GADGET_KEYBOARD,
} gadget_kind;

/* One at a time. Returns the file through which it talks to the host. */
int gadget_plug(gadget_kind kind);
void gadget_unplug(void); /* harmless with none */

/* The /sys/class/input/eventN that the host made for it, or NULL. */
const char *gadget_event_folder(void);

/* What a G29 has been told, by Logitech's force feedback protocol. */
typedef struct g29_orders {
    int force; /* from -128 to 127, positive to the left */
    int range_deg;
    bool is_centring;
} g29_orders;

void g29_report(int file, double wheel_deg, double throttle, double brake);
void g29_take_orders(int file, g29_orders *orders);
