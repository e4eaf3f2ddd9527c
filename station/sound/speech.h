/* Reads texts aloud, one after another, through the current OpenAL context. espeak-ng makes the sound, as a program of
 * its own and on a thread of its own, so the picture never waits for it. Private to this folder. */
#pragma once

typedef struct speech speech;

speech *speech_start(void);
void speech_stop(speech *self); /* takes NULL */

/* When several are waiting, the oldest are dropped: a late direction is worse than none. */
void speech_say(speech *self, const char *text);
