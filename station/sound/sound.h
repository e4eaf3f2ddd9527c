/* What the driver hears, synthesised and placed in space: engine, tyres, wind, rain, wipers, indicator, horn, other
 * traffic and impacts. Call it from one thread; the mixing has a thread of its own. */
#pragma once

#include "scene/scene.h"

#include <AL/alc.h>

typedef struct sound sound;

/* What is heard of the own car but not seen. */
typedef struct sound_cues {
    double throttle;       /* 0 to 1 */
    double tyre_slip;      /* 0 while the tyres grip, to 1 in a full skid */
    double roughness;      /* 0 on asphalt, 1 on grass, gravel or cobbles */
    unsigned impact_count; /* since the start: each rise is heard as one impact */
    double impact_m_s;     /* the closing speed of the latest */
    bool is_paused;        /* fades everything out */
} sound_cues;

/* Keeps OpenAL and ALSA from filling the terminal when there is no device. Call it before any thread starts. */
void sound_hush_libraries(void);

/* Never fails: with no sound device it says so once, and then stays silent. */
sound *sound_open(void);

/* The same on a device that the caller has opened, or NULL, which it takes over. `attributes` are its context's. */
sound *sound_open_on(ALCdevice *device, const ALCint *attributes);

void sound_close(sound *self); /* takes NULL */

/* Reads UTF-8 aloud, after whatever is being said. Does not wait. Takes NULL, and then says nothing. */
void sound_speak(sound *self, const char *text);

/* Once a frame. Does not wait for the device. */
void sound_update(sound *self, const scene *shown, const sound_cues *cues);
