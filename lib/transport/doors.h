/* The WebSocket paths that share a hub's one port under TLS, and the key that opens a station's own.
 *
 *     /desk         request and reply: joining, and the city
 *     /up?KEY       every station publishes, and the hub subscribes
 *     /s/SLOT?KEY   the hub publishes to one station, because a subscriber filters only after receiving
 *
 * A station may make each of the last two twice, as two strands. Every packet then travels on both, so one that TCP is
 * still resending on one strand does not hold up the other.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define DESK_PATH "/desk"
#define UP_PATH "/up"
#define SLOT_PATH_FORMAT "/s/%03u"

#define SPARE_STRAND_SUFFIX "&spare" /* after the key */

typedef enum strand {
    STRAND_MAIN,
    STRAND_SPARE,
    STRAND_COUNT,
} strand;

enum {
    DOOR_KEY_BYTES = 16,
    DOOR_KEY_TEXT_CAPACITY = 2 * DOOR_KEY_BYTES + 1,
    LARGEST_MESSAGE_TO_HUB = 16 * 1024,
    MESSAGES_PER_S = 2000, /* on one connection to the hub; a car's 1 kHz can make half as many */
    MESSAGES_IN_A_BURST = 1000,
    MESSAGES_HEARD_IN_A_BURST = 250, /* the rest count as lost, so that nobody else waits behind them */
    LARGEST_MESSAGE_TO_STATION = 1024 * 1024,
};

/* A station's secret, which it makes up and hands in at the desk. */
typedef struct door_key {
    uint8_t bytes[DOOR_KEY_BYTES];
} door_key;
