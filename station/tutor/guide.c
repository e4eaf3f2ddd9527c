/* Shows the next direction, and says it twice: well ahead, and again just before. */

#include "tutor/parts.h"

#include "base/translate.h"

#define EARLY_S 16.0
#define LEAST_EARLY_M 160.0
#define LATE_S 5.0
#define LEAST_LATE_M 35.0
#define SPEECH_S 5.0 /* there is no early warning with less than this before the late one */
#define FIRST_SEARCH_M 100.0
#define ON_WAY_M 12.0
#define NO_DISTANCE_M 10.0

enum {
    TIMES_SAID = 2
};

void guide_release(guide *self)
{
    journey_free(self->way);
    ARRAY_FREE(&self->directions);
    *self = (guide){0};
}

void guide_take_route(tutor *self)
{
    const briefed_route *route = &self->briefing.route;
    guide_release(&self->guide);
    if (route->count == 0 || route->guidance == GUIDANCE_OFF)
        return;
    journey *way = self->guide.way = journey_create(self->town, route->lanes, route->count);
    self->guide.directions =
        directions_for(way, ARRAY_LAST(&way->legs).start_m + route->end_along_m, route->end_left_m != 0);
    if (route->is_detour && route->guidance == GUIDANCE_SPOKEN)
        tutor_say(self, g_strdup(TR("Never mind. Here is a new route.")));
}

static bool keep_track(guide *self, const motion_state *own)
{
    if (!self->is_found) {
        double first_m = journey_lane_of(self->way, self->way->legs.items)->length_m;
        line_foot foot = journey_nearest(self->way, xy_of(own->position), 0, first_m + FIRST_SEARCH_M);
        self->is_found = foot.distance_m < ON_WAY_M;
        self->along_m = foot.along_m;
    }
    return self->is_found && journey_follow(self->way, xy_of(own->position), own->heading_rad, &self->along_m);
}

static void speak(tutor *self, const char *words, double distance_m, double speed_m_s)
{
    guide *own = &self->guide;
    double late_m = fmax(LEAST_LATE_M, LATE_S * speed_m_s);
    int due = distance_m <= late_m ? TIMES_SAID : distance_m <= fmax(LEAST_EARLY_M, EARLY_S * speed_m_s);
    if (due <= own->times_said)
        return;
    own->times_said = due;
    g_autofree char *distance = distance_words(self->town, distance_m, false);
    if (due == TIMES_SAID)
        tutor_say(self, g_strdup(words));
    else if (distance_m > late_m + SPEECH_S * speed_m_s)
        tutor_say(self, g_strdup_printf(TR("In %s: %s"), distance, words));
}

void guide_watch(tutor *self, const tutor_frame *frame)
{
    guide *own = &self->guide;
    tutor_display *shown = &self->display;
    shown->direction[0] = shown->distance[0] = '\0';
    if (own->way == NULL || self->briefing.duties.is_held || !keep_track(own, &frame->own))
        return;
    double nose_m = own->along_m + body_shape_of(frame->model)->nose_m;
    while (nose_m > own->directions.items[own->next].until_m) {
        own->next++;
        own->times_said = 0;
    }
    shown->next = own->directions.items[own->next];
    double distance_m = shown->next.at_m - nose_m;
    g_autofree char *words = direction_words(&shown->next), *distance = distance_words(self->town, distance_m, true);
    g_utf8_strncpy(shown->direction, words, TUTOR_TEXT_CAPACITY / 4 - 1);
    g_strlcpy(shown->distance, distance_m > NO_DISTANCE_M ? distance : "", TUTOR_TEXT_CAPACITY);
    if (self->briefing.route.guidance == GUIDANCE_SPOKEN && !frame->is_paused && !self->briefing.duties.is_at_barrier)
        speak(self, words, distance_m, xyz_length(frame->own.velocity));
}
