/* Decides from each frame what sounds, how loud, how high and from where. No I/O. */
#pragma once

#include "sound/sound.h"
#include "sound/voices.h"

typedef enum neighbour_part {
    NEIGHBOUR_ENGINE,
    NEIGHBOUR_TYRES,
    NEIGHBOUR_HORN,
    NEIGHBOUR_PART_COUNT
} neighbour_part;

enum {
    HEARD_NEIGHBOURS = 10,
    EMITTER_COUNT = VOICE_COUNT + HEARD_NEIGHBOURS * NEIGHBOUR_PART_COUNT
};

typedef struct emitter {
    voice which; /* never changes */
    double gain, pitch;
    xyz at, velocity; /* relative to the listener's head: x forward, y left, z up */
    bool starts;      /* of a voice that plays once: it starts in this frame */
} emitter;

typedef struct soundscape {
    emitter emitters[EMITTER_COUNT]; /* the own car's, one for each voice, and then the neighbours' */
    struct {
        uint32_t id;
        bool is_taken;
    } neighbours[HEARD_NEIGHBOURS];
    double t;
    bool was_indicating;
    unsigned impact_count;
} soundscape;

void soundscape_init(soundscape *self);
void soundscape_update(soundscape *self, const scene *shown, const sound_cues *cues);
