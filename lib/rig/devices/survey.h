/* The wheels, pedals, levers and pads that are plugged in, found through sysfs. That needs no permission and no udev
 * daemon, so it also sees the devices that cannot be opened, and pedals that udev does not call joysticks. */
#pragma once

#include "devices/identity.h"

enum {
    SURVEY_MOST_DEVICES = 32,
    SURVEY_MOST_USB_IDS = 128,
    DEVICE_PATH_SIZE = 48
};

typedef struct device_facts {
    device_identity identity;
    char path[DEVICE_PATH_SIZE]; /* such as /dev/input/event5; empty for a USB device that gives no input */
    int button_count;
    bool has_force; /* a constant force, which is what steers a wheel */
    bool is_game_pad;
    bool is_permitted; /* this user may read and write it */
} device_facts;

typedef struct survey {
    device_facts devices[SURVEY_MOST_DEVICES]; /* in the order of their event numbers */
    size_t count;
    char usb_ids[SURVEY_MOST_USB_IDS][USB_ID_TEXT_SIZE]; /* of everything on USB, whether or not it gives input */
    size_t usb_id_count;
} survey;

void survey_take(survey *self);

/* Adds a USB device of this id if one is plugged in and is not in the survey, as a wheel in console mode is not. */
void survey_add_mute(survey *self, const char *usb_id, const char *name);

/* A number that the device's driver keeps in sysfs, such as "range". `otherwise` when there is none. */
int device_setting(const char *path, const char *name, int otherwise);
bool device_change_setting(const char *path, const char *name, int value);
