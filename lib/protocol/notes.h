/* Orders from the hub to a station, and reports back: a kind and some bytes, delivered once each and in order.
 * Those on their way are lost when a station loses the hub, so say again what matters when it is seated again.
 *
 * To add one, add its kind here. What the bytes mean is up to its two ends, which must check them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    SMALL_NOTE_BYTES = 128,
    LARGEST_NOTE_BYTES = 64 * 1024,
};

typedef enum order_kind {
    /* Small ones, which come as NEWS_ORDER to both the control thread and the frame loop. */
    ORDER_PLACE, /* a place_order */
    ORDER_RECOVER,
    ORDER_CITY,
    ORDER_INSTRUMENTS,  /* an instruments_order */
    ORDER_RECEIPT,      /* u32: the hub has the samples with numbers below it. The session takes this one itself. */
    ORDER_FINE_UPDATES, /* keep the tightest threshold, whoever is near */
    ORDER_FLASH,        /* the photodiode's patch */
    ORDER_FEELING,      /* see feeling.h */
    ORDER_DUTIES,       /* this and the next are in teaching/briefing.h */
    ORDER_ROUTE,

    /* JSON objects, which the frame loop takes with link_next_order. */
    ORDER_FIRST_JSON = 64,
    ORDER_SAY = ORDER_FIRST_JSON, /* {"text", "speak", "show"} */
    ORDER_SETTINGS,               /* {"force", "delay_s", "name", "profile"} */
    ORDER_PICTURE,
} order_kind;

typedef enum report_kind {
    REPORT_CITY,    /* the digest of the city that the station now drives in */
    REPORT_HEALTH,  /* JSON */
    REPORT_PICTURE, /* JPEG */
    REPORT_FEELING,
    REPORT_SAMPLES, /* a parcel of telemetry/outbox.h */
    REPORT_LESSON,  /* JSON: see tutor/tutor.h */
} report_kind;

typedef struct small_note {
    uint8_t kind, size;
    uint8_t bytes[SMALL_NOTE_BYTES];
} small_note;

/* The bytes are valid only during the call that is given it. */
typedef struct note {
    uint8_t kind;
    const uint8_t *bytes;
    size_t size;
} note;
