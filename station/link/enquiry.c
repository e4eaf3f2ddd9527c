#include "link/enquiry.h"

#include "base/clock.h"
#include "base/stop.h"

#include <math.h>
#include <string.h>

#define STOP_CHECK_S 0.1

/* Long enough for a dial over a slow link, and for a hub that is busy with a whole class's handshakes. */
#define DIAL_PATIENCE_S 15.0

/* From a hub that is there. A piece of the city in this time is about 100 kbit/s. */
#define ANSWER_PATIENCE_S 20.0
#define ASK_AGAIN_S 5.0

_Static_assert((int)STATION_KEY_BYTES == (int)DOOR_KEY_BYTES, "the key that is handed in is the one that opens doors");
_Static_assert(CITY_PIECE_BYTES + DESK_MOST_BYTES < LARGEST_MESSAGE_TO_STATION, "a piece of the city must get through");

void enquirer_post(const enquirer *self, desk_request request)
{
    memcpy(request.key, hub_line_key(self->line), sizeof request.key);
    uint8_t bytes[DESK_MOST_BYTES];
    hub_line_request(self->line, bytes, desk_request_encode(&request, bytes));
}

static bool answers(const desk_reply *reply, const desk_request *request)
{
    return reply->topic == request->topic && reply->piece.offset == request->offset;
}

bool enquirer_await(const enquirer *self, desk_request request, bool *was_posted, desk_reply *reply, error *err)
{
    double began_s = clock_now_s();
    double patience_s = DIAL_PATIENCE_S;
    double asked_s = *was_posted ? began_s : -INFINITY;
    while (!stop_is_requested() && clock_now_s() < began_s + patience_s) {
        if (hub_line_reaches_desk(self->line) && clock_now_s() >= asked_s + ASK_AGAIN_S) {
            enquirer_post(self, request);
            *was_posted = false;
            asked_s = clock_now_s();
            patience_s = ANSWER_PATIENCE_S;
        }
        line_event event;
        if (!hub_line_wait(self->line, clock_now_s() + STOP_CHECK_S, &event))
            continue;
        if (event.kind == LINE_CHANGE)
            asked_s = -INFINITY;
        if (event.kind != LINE_REPLY)
            continue;
        *reply = desk_reply_decode(event.bytes, event.size);
        if (reply->topic == DESK_REFUSAL)
            return enquirer_explain_refusal(self, reply, err);
        if (answers(reply, &request))
            return true;
    }
    return hub_address_explain_silence(&self->address, err);
}

bool enquirer_ask(const enquirer *self, desk_request request, desk_reply *reply, error *err)
{
    return enquirer_await(self, request, &(bool){false}, reply, err);
}

bool enquirer_explain_refusal(const enquirer *self, const desk_reply *reply, error *err)
{
    const char *host = self->address.host;
    unsigned port = self->address.port;
    switch (reply->refusal) {
    case REFUSAL_VERSION:
        return error_set(err, "the hub at %s:%u speaks protocol %u and this station %d; update Causeway on the %s",
                         host, port, reply->version, PROTOCOL_VERSION,
                         reply->version < PROTOCOL_VERSION ? "hub" : "station");
    case REFUSAL_FULL:
        return error_set(err, "the hub at %s:%u already has %d stations, which is the most; join when one has left",
                         host, port, MOST_STATIONS);
    case REFUSAL_REMOVED:
        return error_set(err, "the instructor has removed this station from the class");
    case REFUSAL_OTHER_CITY:
    case REFUSAL_OTHER_CLOCK:
        return error_set(err, "the hub at %s:%u was restarted while this station was joining; join again", host, port);
    default:
        return hub_address_explain_stranger(&self->address, err);
    }
}
