#include "sound/speech.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/translate.h"

#include <AL/al.h>
#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define POLL_S 0.03
#define WORDS_A_MINUTE "160"

enum {
    MOST_WAITING = 3,
    WAV_HEADER_BYTES = 44,
    WAV_RATE_AT = 24,
    MOST_SPOKEN_BYTES = 4 << 20
};

struct speech {
    pthread_t thread;
    GAsyncQueue *texts;
    atomic_bool must_end;
    bool has_complained;
};

/* A WAV file of one 16-bit channel, or NULL. */
static GByteArray *synthesise(speech *self, const char *text)
{
    /* TRANSLATORS: the espeak-ng voice for this language, as "espeak-ng --voices" lists it. */
    const char *words[] = {"espeak-ng", "--stdout",  "-b", "1",  "-s", WORDS_A_MINUTE,
                           "-v",        TR("en-gb"), "--", text, NULL};
    int output = -1;
    GPid child = 0;
    /* With these flags GLib does not fork, which would make the control thread's pages fault. */
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL | G_SPAWN_DO_NOT_REAP_CHILD |
                        G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_CLOEXEC_PIPES;
    if (!g_spawn_async_with_pipes(NULL, (char **)words, NULL, flags, NULL, NULL, &child, NULL, &output, NULL, NULL)) {
        if (!self->has_complained)
            log_notice("%s", TR("Nothing can be spoken, since espeak-ng is not installed."));
        self->has_complained = true;
        return NULL;
    }
    GByteArray *wav = g_byte_array_new();
    uint8_t chunk[BUFSIZ];
    for (ssize_t size; wav->len < MOST_SPOKEN_BYTES && (size = read(output, chunk, sizeof chunk)) > 0;)
        g_byte_array_append(wav, chunk, (guint)size);
    close(output);
    waitpid(child, NULL, 0);
    return wav;
}

static void play(speech *self, const GByteArray *wav)
{
    uint32_t rate_hz = 0;
    memcpy(&rate_hz, wav->data + WAV_RATE_AT, sizeof rate_hz);
    ALuint buffer = 0, source = 0;
    alGenBuffers(1, &buffer);
    alGenSources(1, &source);
    alBufferData(buffer, AL_FORMAT_MONO16, wav->data + WAV_HEADER_BYTES, (ALsizei)((wav->len - WAV_HEADER_BYTES) & ~1U),
                 (ALsizei)GUINT32_FROM_LE(rate_hz));
    alSourcei(source, AL_BUFFER, (ALint)buffer);
    alSourcei(source, AL_SOURCE_RELATIVE, AL_TRUE);
    alSourcePlay(source);
    for (ALint state = AL_PLAYING; state == AL_PLAYING && !self->must_end;
         alGetSourcei(source, AL_SOURCE_STATE, &state))
        clock_sleep(POLL_S);
    alDeleteSources(1, &source);
    alDeleteBuffers(1, &buffer);
}

static void *run(void *shared)
{
    speech *self = shared;
    while (!self->must_end) {
        g_autofree char *text = g_async_queue_pop(self->texts);
        g_autoptr(GByteArray) wav = self->must_end ? NULL : synthesise(self, text);
        if (wav != NULL && wav->len > WAV_HEADER_BYTES)
            play(self, wav);
    }
    return NULL;
}

speech *speech_start(void)
{
    speech *self = g_new0(speech, 1);
    self->texts = g_async_queue_new_full(g_free);
    if (pthread_create(&self->thread, NULL, run, self) != 0)
        g_error("cannot start the speech thread");
    return self;
}

void speech_stop(speech *self)
{
    if (self == NULL)
        return;
    self->must_end = true;
    g_async_queue_push(self->texts, g_strdup(""));
    pthread_join(self->thread, NULL);
    g_async_queue_unref(self->texts);
    g_free(self);
}

void speech_say(speech *self, const char *text)
{
    if (g_async_queue_length(self->texts) >= MOST_WAITING)
        g_free(g_async_queue_try_pop(self->texts));
    g_async_queue_push(self->texts, g_strdup(text));
}
