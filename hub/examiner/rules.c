#include "examiner/rules.h"

#include "base/translate.h"

#include <glib.h>

#define SAME_LEVEL_M 3.0
#define STEEPEST_GRADE 0.15
#define FAR_AWAY_M 1e6

moment moment_now(const observation *now)
{
    return (moment){now->sample->motion.t, now->sample->world_t, now->sample->motion.position};
}

speed_text speed_in_words(const observation *now, double speed_m_s)
{
    speed_text words;
    if (now->town->uses_mph)
        g_snprintf(words.text, sizeof words.text, TR("%.0f mph"), speed_m_s * MPH_PER_M_S);
    else
        g_snprintf(words.text, sizeof words.text, TR("%.0f km/h"), speed_m_s * KMH_PER_M_S);
    return words;
}

bool has_signalled(const observation *now, int side)
{
    return now->sample->world_t - now->signalled_t[side < 0] < SIGNALLED_WITHIN_S;
}

bool lacks_look(const observation *now, int side)
{
    return (now->brief.wants_looks || now->has_used_looks) &&
           now->sample->world_t - now->looked_t[side < 0] > LOOKED_WITHIN_S;
}

xy place_of_other(const observation *now, const road_user *other)
{
    xyz apart = xyz_sub(other->state.position, now->sample->motion.position);
    if (fabs(apart.z) > SAME_LEVEL_M + STEEPEST_GRADE * xy_length(xy_of(apart)))
        return (xy){FAR_AWAY_M, FAR_AWAY_M};
    return xy_to_local(xy_of(apart), now->car.forward);
}

void mark_fault(const observation *now, verdict found, const char *format, ...)
{
    if (now->brief.ignored >> found.kind & 1U)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fault marked = {.kind = found.kind,
                    .severity = found.severity,
                    .t = found.when.t,
                    .world_t = found.when.world_t,
                    .attempt = (uint16_t)now->sample->attempt,
                    .place = found.when.place,
                    .rests_on_guess = found.guess != NULL};
    g_snprintf(marked.text, sizeof marked.text, "%s%s%s", text, found.guess ? " " : "", found.guess ? found.guess : "");
    now->options->mark(now->options->context, &marked);
}

void spell_extend(spell *self, const observation *now, double badness)
{
    if (self->lasted_s == 0)
        *self = (spell){.began = moment_now(now), .worst = badness};
    self->lasted_s += now->step_s;
    self->worst = fmax(self->worst, badness);
}
