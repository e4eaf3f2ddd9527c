/* The station's sound, mixed into memory and not to a device. */
#pragma once

#include "sound/sound.h"

enum {
    MICROPHONE_HZ = 48000
};

/* Close it with sound_close. */
sound *microphone_open(void);

/* The next frames of the one that is open, each a left and a right sample. */
void microphone_record(float (*frames)[2], size_t frame_count);
