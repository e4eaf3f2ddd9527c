#include "force/haptic.h"

#include "force/pacer.h"

#include <SDL.h>
#include <glib.h>
#include <math.h>

enum {
    PERCENT = 100
};

struct haptic {
    SDL_Haptic *motor;
    SDL_Joystick *joystick; /* only where the name did not settle which motor is ours */
    bool uses_joysticks;
    SDL_HapticEffect effect;
    int effect_number;
    int resting_centring_percent;
    bool is_playing;
    double started_s;
};

/* SDL's list of motors gives names and no paths. Returns how many have this name, and the last of them. */
static int find_by_name(const char *name, int *index)
{
    int count = 0;
    for (int i = 0; i < SDL_NumHaptics(); i++) {
        const char *found = SDL_HapticName(i);
        char cleaned[DEVICE_TEXT_SIZE];
        identity_copy_text(cleaned, found != NULL ? found : "");
        if (found != NULL && strcmp(cleaned, name) == 0) {
            *index = i;
            count++;
        }
    }
    return count;
}

static void open_by_path(haptic *self, const char *path)
{
    self->uses_joysticks = SDL_InitSubSystem(SDL_INIT_JOYSTICK) == 0;
    SDL_SetError("another wheel has the same name; unplug that one");
    for (int i = 0; i < SDL_NumJoysticks() && self->joystick == NULL; i++)
        if (g_strcmp0(SDL_JoystickPathForIndex(i), path) == 0)
            self->joystick = SDL_JoystickOpen(i);
    if (self->joystick != NULL)
        self->motor = SDL_HapticOpenFromJoystick(self->joystick);
}

/* A base with no ABS_Y is no joystick to SDL, so the name comes first, and the path decides between twins. */
static void open_motor(haptic *self, const device_facts *wheel)
{
    int index = 0;
    int count = find_by_name(wheel->identity.name, &index);
    if (count == 0)
        SDL_SetError("SDL does not list it");
    else if (count == 1)
        self->motor = SDL_HapticOpen(index);
    else
        open_by_path(self, wheel->path);
}

/* The kernel goes on playing an endless effect when its owner hangs, so ours is short and is renewed. */
static bool create_effect(haptic *self)
{
    self->effect.constant = (SDL_HapticConstant){.type = SDL_HAPTIC_CONSTANT,
                                                 .direction = {.type = SDL_HAPTIC_STEERING_AXIS},
                                                 .length = (Uint32)lround(FORCE_EFFECT_S * 1000)};
    self->effect_number = SDL_HapticNewEffect(self->motor, &self->effect);
    return self->effect_number >= 0;
}

static int centring_percent(const device_facts *wheel, double otherwise)
{
    int level = device_setting(wheel->path, "autocenter", (int)(otherwise * UINT16_MAX));
    return MIN(PERCENT, (int)lround((double)level * PERCENT / UINT16_MAX));
}

/* The subsystem starts afresh for each wheel, because its list keeps unplugged ones and misses replugged ones. The
 * main thread changes that list while it pumps events, under the joystick lock. */
haptic *haptic_open(const device_facts *wheel, double resting_centring, error *err)
{
    haptic *self = g_new0(haptic, 1);
    self->resting_centring_percent = centring_percent(wheel, resting_centring);
    SDL_LockJoysticks();
    if (SDL_InitSubSystem(SDL_INIT_HAPTIC) == 0)
        open_motor(self, wheel);
    SDL_UnlockJoysticks();

    if (self->motor == NULL || !create_effect(self)) {
        error_set(err, "%s", SDL_GetError());
        haptic_close(self);
        return NULL;
    }
    SDL_HapticSetGain(self->motor, PERCENT);
    SDL_HapticSetAutocenter(self->motor, 0);
    return self;
}

void haptic_close(haptic *self)
{
    if (self == NULL)
        return;
    if (self->motor != NULL) {
        haptic_set(self, 0, 0);
        SDL_HapticSetAutocenter(self->motor, self->resting_centring_percent);
        SDL_HapticClose(self->motor);
    }
    SDL_LockJoysticks();
    if (self->joystick != NULL)
        SDL_JoystickClose(self->joystick);
    if (self->uses_joysticks)
        SDL_QuitSubSystem(SDL_INIT_JOYSTICK);
    SDL_QuitSubSystem(SDL_INIT_HAPTIC);
    SDL_UnlockJoysticks();
    g_free(self);
}

void haptic_set(haptic *self, int16_t level, double now_s)
{
    if (level != self->effect.constant.level) {
        self->effect.constant.level = level;
        if (SDL_HapticUpdateEffect(self->motor, self->effect_number, &self->effect) != 0) {
            self->effect.constant.level = INT16_MIN; /* no level that is ever asked for, so the next is sent */
            level = 0;
        }
    }
    if (level == 0 && self->is_playing) {
        SDL_HapticStopEffect(self->motor, self->effect_number);
        self->is_playing = false;
    } else if (level != 0 && (!self->is_playing || now_s - self->started_s >= FORCE_RENEWAL_S)) {
        SDL_HapticRunEffect(self->motor, self->effect_number, 1);
        self->is_playing = true;
        self->started_s = now_s;
    }
}
