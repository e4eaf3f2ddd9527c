#include "sound/sound.h"

#include "base/log.h"
#include "base/translate.h"
#include "sound/soundscape.h"
#include "sound/speech.h"

#include <AL/al.h>
#include <AL/alext.h>
#include <alsa/asoundlib.h>
#include <glib.h>

#define FULL_LOUDNESS_M 4.0F /* beyond this, a sound falls by 6 dB each time that its distance doubles */
#define HORN_FULL_LOUDNESS_M 8.0F
#define AUDIBLE 0.0005

struct sound {
    ALCdevice *device;
    ALCcontext *context; /* NULL when there is nothing to hear it on */
    ALuint buffers[VOICE_COUNT], sources[EMITTER_COUNT];
    bool is_looping[EMITTER_COUNT];
    soundscape heard;
    speech *narrator; /* from the first thing said */
};

static void fill_buffers(sound *self)
{
    alGenBuffers(VOICE_COUNT, self->buffers);
    for (voice which = 0; which < VOICE_COUNT; which++) {
        waveform wave = voice_synthesise(which);
        alBufferData(self->buffers[which], AL_FORMAT_MONO_FLOAT32, wave.samples, (ALsizei)(wave.count * sizeof(float)),
                     VOICE_RATE_HZ);
        g_free(wave.samples);
    }
}

static void create_sources(sound *self)
{
    alGenSources(EMITTER_COUNT, self->sources);
    for (size_t i = 0; i < EMITTER_COUNT; i++) {
        voice which = self->heard.emitters[i].which;
        alSourcei(self->sources[i], AL_BUFFER, (ALint)self->buffers[which]);
        alSourcei(self->sources[i], AL_LOOPING, which < VOICE_LOOP_COUNT);
        alSourcei(self->sources[i], AL_SOURCE_RELATIVE, AL_TRUE);
        alSourcef(self->sources[i], AL_REFERENCE_DISTANCE,
                  which == VOICE_HORN ? HORN_FULL_LOUDNESS_M : FULL_LOUDNESS_M);
    }
}

sound *sound_open_on(ALCdevice *device, const ALCint *attributes)
{
    sound *self = g_new0(sound, 1);
    self->device = device;
    self->context = device != NULL ? alcCreateContext(device, attributes) : NULL;
    if (self->context == NULL) {
        log_notice("%s", TR("There is no sound device, so the drive is silent."));
        return self;
    }
    alcMakeContextCurrent(self->context);
    soundscape_init(&self->heard);
    fill_buffers(self);
    create_sources(self);
    return self;
}

static void ignore_complaint(const char *file, int line, const char *function, int code, const char *format, ...)
{
    (void)file, (void)line, (void)function, (void)code, (void)format;
}

void sound_hush_libraries(void)
{
    g_setenv("ALSOFT_LOGLEVEL", "0", FALSE);
    snd_lib_error_set_handler(ignore_complaint);
}

sound *sound_open(void)
{
    return sound_open_on(alcOpenDevice(NULL), NULL);
}

void sound_close(sound *self)
{
    if (self == NULL)
        return;
    if (self->context != NULL) {
        speech_stop(self->narrator);
        alDeleteSources(EMITTER_COUNT, self->sources);
        alDeleteBuffers(VOICE_COUNT, self->buffers);
        alcMakeContextCurrent(NULL);
        alcDestroyContext(self->context);
    }
    if (self->device != NULL)
        alcCloseDevice(self->device);
    g_free(self);
}

/* OpenAL's listener faces -z, with x to the right. */
static void set_vector(ALuint source, ALenum name, xyz from_head)
{
    alSource3f(source, name, (float)-from_head.y, (float)from_head.z, (float)-from_head.x);
}

/* A loop that cannot be heard is paused, so that it costs nothing to mix. */
static void play(sound *self, size_t index)
{
    const emitter *wanted = &self->heard.emitters[index];
    ALuint source = self->sources[index];
    alSourcef(source, AL_GAIN, (float)wanted->gain);
    alSourcef(source, AL_PITCH, (float)wanted->pitch);
    set_vector(source, AL_POSITION, wanted->at);
    set_vector(source, AL_VELOCITY, wanted->velocity);

    bool loops = wanted->which < VOICE_LOOP_COUNT && wanted->gain > AUDIBLE;
    if (wanted->starts || (loops && !self->is_looping[index]))
        alSourcePlay(source);
    else if (!loops && self->is_looping[index])
        alSourcePause(source);
    self->is_looping[index] = loops;
}

void sound_speak(sound *self, const char *text)
{
    if (self == NULL || self->context == NULL)
        return;
    if (self->narrator == NULL)
        self->narrator = speech_start();
    speech_say(self->narrator, text);
}

void sound_update(sound *self, const scene *shown, const sound_cues *cues)
{
    if (self->context == NULL)
        return;
    soundscape_update(&self->heard, shown, cues);
    alcSuspendContext(self->context);
    for (size_t i = 0; i < EMITTER_COUNT; i++)
        play(self, i);
    alcProcessContext(self->context);
}
