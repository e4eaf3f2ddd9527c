#include "support/wheels/gadget.h"

#include "support/places.h"
#include "support/wheels/vm.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <glob.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#define GADGET "/sys/kernel/config/usb_gadget/test"
#define FUNCTION GADGET "/functions/hid.0"
#define CONFIGURATION GADGET "/configs/c.1"

/* HID report descriptors, an item or a few to a line. */
static const char g29_descriptor[] =
    "\x05\x01\x09\x04\xa1\x01"                                         /* a joystick */
    "\x05\x09\x19\x01\x29\x10\x15\x00\x25\x01\x75\x01\x95\x10\x81\x02" /* 16 buttons */
    "\x05\x01\x09\x30\x27\xff\xff\x00\x00\x75\x10\x95\x01\x81\x02"     /* X, in 16 bits */
    "\x09\x32\x09\x35\x09\x31\x26\xff\x00\x75\x08\x95\x03\x81\x02"     /* Z, Rz and Y, in 8 */
    "\x06\x00\xff\x09\x02\x95\x07\x91\x02"                             /* commands of 7 bytes */
    "\xc0";
static const char mute_descriptor[] = "\x06\x00\xff\x09\x01\xa1\x01" /* the maker's own */
                                      "\x09\x02\x26\xff\x00\x75\x08\x95\x07\x81\x02\xc0";
static const char pedals_descriptor[] =
    "\x05\x01\x09\x04\xa1\x01"
    "\x09\x30\x09\x31\x09\x32\x15\x00\x26\xff\x00\x75\x08\x95\x03\x81\x02\xc0"; /* X, Y and Z */
static const char keyboard_descriptor[] =
    "\x05\x01\x09\x06\xa1\x01"
    "\x05\x07\x19\x00\x29\x65\x15\x00\x25\x65\x75\x08\x95\x06\x81\x00\xc0"; /* six of 101 keys */

static const struct {
    const char *vendor, *product, *descriptor;
    size_t descriptor_size;
} kinds[] = {
    [GADGET_G29] = {"0x046d", "0xc24f", g29_descriptor, sizeof g29_descriptor - 1},
    [GADGET_XBOX_MODE_G920] = {"0x046d", "0xc261", mute_descriptor, sizeof mute_descriptor - 1},
    [GADGET_BARE_PEDALS] = {"0x1234", "0x0003", pedals_descriptor, sizeof pedals_descriptor - 1},
    [GADGET_KEYBOARD] = {"0x1234", "0x0010", keyboard_descriptor, sizeof keyboard_descriptor - 1},
};

enum {
    REPORT_BYTES = 7,
    PLAY_IN_FIRST_SLOT = 0x11,
    STOP_FIRST_SLOT = 0x13,
    NO_FORCE = 0x80,
    CENTRING_ON = 0x14,
    CENTRING_OFF = 0xf5,
    EXTENDED = 0xf8,
    SET_RANGE = 0x81,
};

static bool put_bytes(const char *path, const void *bytes, size_t size)
{
    int file = open(path, O_WRONLY | O_CLOEXEC);
    bool is_written = file >= 0 && write(file, bytes, size) == (ssize_t)size;
    if (file >= 0)
        close(file);
    return is_written;
}

static void put(const char *path, const char *text)
{
    assert_that(put_bytes(path, text, strlen(text)), "cannot write %s", path);
}

int gadget_plug(gadget_kind kind)
{
    g_mkdir_with_parents(FUNCTION, 0755);
    g_mkdir_with_parents(CONFIGURATION, 0755);
    put(GADGET "/idVendor", kinds[kind].vendor);
    put(GADGET "/idProduct", kinds[kind].product);
    put(GADGET "/bcdDevice", "0x8900"); /* by this the driver knows a real G29 */
    put(FUNCTION "/report_length", "7");
    assert_true(put_bytes(FUNCTION "/report_desc", kinds[kind].descriptor, kinds[kind].descriptor_size));
    assert_int_equal(symlink(FUNCTION, CONFIGURATION "/hid.0"), 0);
    put(GADGET "/UDC", "dummy_udc.0");
    AWAIT(access("/sys/bus/usb/devices/1-1:1.0/driver", F_OK) == 0);
    AWAIT(kind == GADGET_XBOX_MODE_G920 || gadget_event_folder() != NULL);
    return open("/dev/hidg0", O_RDWR | O_NONBLOCK | O_CLOEXEC);
}

void gadget_unplug(void)
{
    put_bytes(GADGET "/UDC", "\n", 1);
    unlink(CONFIGURATION "/hid.0");
    AWAIT(access("/sys/bus/usb/devices/1-1", F_OK) != 0);
}

const char *gadget_event_folder(void)
{
    glob_t found = {0};
    glob("/sys/bus/usb/devices/1-1:1.0/*:*/input/input*/event*", 0, NULL, &found);
    const char *folder = found.gl_pathc > 0 ? text_of("/sys/class/input%s", strrchr(found.gl_pathv[0], '/')) : NULL;
    globfree(&found);
    return folder;
}

/* A report that the host is not ready for is dropped, so callers repeat it. */
void g29_report(int file, double wheel_deg, double throttle, double brake)
{
    uint16_t x = (uint16_t)lround(UINT16_MAX * (0.5 - wheel_deg / 900));
    const uint8_t report[REPORT_BYTES] = {0,
                                          0,
                                          (uint8_t)x,
                                          (uint8_t)(x >> 8),
                                          (uint8_t)(UINT8_MAX * (1 - throttle)),
                                          (uint8_t)(UINT8_MAX * (1 - brake)),
                                          UINT8_MAX};
    if (write(file, report, sizeof report) < 0)
        assert_int_equal(errno, EAGAIN);
}

void g29_take_orders(int file, g29_orders *orders)
{
    uint8_t order[REPORT_BYTES];
    while (read(file, order, sizeof order) == sizeof order) {
        if (order[0] == PLAY_IN_FIRST_SLOT || order[0] == STOP_FIRST_SLOT)
            orders->force = order[0] == STOP_FIRST_SLOT ? 0 : order[2] - NO_FORCE;
        else if (order[0] == CENTRING_ON || order[0] == CENTRING_OFF)
            orders->is_centring = order[0] == CENTRING_ON;
        else if (order[0] == EXTENDED && order[1] == SET_RANGE)
            orders->range_deg = order[2] | order[3] << 8;
    }
}
