#include "feeds/feeds.h"

#include "feeds/packets.h"

bool feeds_open(feeds *self, const char *outgauge, const char *outsim, error *err)
{
    return datagram_open_sender(&self->dashboard, outgauge, err) && datagram_open_sender(&self->platform, outsim, err);
}

void feeds_close(feeds *self)
{
    datagram_close(&self->dashboard);
    datagram_close(&self->platform);
}

void feeds_send(feeds *self, const cockpit_sample *sample, const city *town)
{
    uint8_t gauges[OUTGAUGE_BYTES], motion[OUTSIM_BYTES];
    outgauge_write(sample, town->uses_mph, gauges);
    outsim_write(sample, self->before.tick > 0 ? &self->before : sample, motion);
    datagram_send(&self->dashboard, gauges, sizeof gauges);
    datagram_send(&self->platform, motion, sizeof motion);
    self->before = *sample;
}
