#include "support/microphone.h"

#define AL_ALEXT_PROTOTYPES
#include <AL/alext.h>

sound *microphone_open(void)
{
    const ALCint format[] = {ALC_FORMAT_CHANNELS_SOFT,
                             ALC_STEREO_SOFT,
                             ALC_FORMAT_TYPE_SOFT,
                             ALC_FLOAT_SOFT,
                             ALC_FREQUENCY,
                             MICROPHONE_HZ,
                             0};
    return sound_open_on(alcLoopbackOpenDeviceSOFT(NULL), format);
}

void microphone_record(float (*frames)[2], size_t frame_count)
{
    alcRenderSamplesSOFT(alcGetContextsDevice(alcGetCurrentContext()), frames, (ALCsizei)frame_count);
}
