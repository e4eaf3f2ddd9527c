#include "sync/interest.h"

#include "sync/ghost.h"

/* A car within 15 m must already be at the tightest level, so the region begins further out. */
#define SENSITIVE_M 18.0
#define SENSITIVE_WARNING_S 2.0

/* A tighter level takes effect only once its record has crossed the link and been blended in, so it is taken up early.
 */
#define NOTICE_S 2.0
#define MOST_NOTICE_M 50.0

#define FORECAST_STEP_S 0.5

/* Of the room between the owner's threshold and the observer's; the rest is for blending and the clocks. */
#define THINNING_SHARE 0.65

double interest_threshold_m(interest_level level)
{
    static const double thresholds_m[INTEREST_LEVEL_COUNT] = {0.02, 0.1, 0.5, 2};
    return thresholds_m[level];
}

double interest_area_m(body_model model)
{
    static const double areas_m[BODY_COUNT] = {
        [BODY_HATCHBACK] = 100, [BODY_SALOON] = 100,    [BODY_VAN] = 100, [BODY_BUS] = 120,
        [BODY_CYCLIST] = 50,    [BODY_PEDESTRIAN] = 30, [BODY_CONE] = 20, [BODY_BALL] = 30,
        [BODY_BEAM] = 100,      [BODY_CHILD] = 30,      [BODY_DOOR] = 20, [BODY_SIGNAL] = 20,
    };
    return areas_m[model];
}

double interest_sensitive_m(body_model model, double closing_m_s)
{
    double radius_m = SENSITIVE_M + body_shape_of(model)->nose_m + SENSITIVE_WARNING_S * fmax(closing_m_s, 0);
    return fmin(radius_m, interest_area_m(model));
}

interest_level interest_level_of(const interest_party *entity, const interest_party *observer)
{
    xy apart = xy_sub(entity->position, observer->position);
    double centres_m = xy_length(apart);
    double closing_m_s = centres_m > 0 ? xy_dot(xy_sub(observer->velocity, entity->velocity), apart) / centres_m : 0;
    centres_m -= clamp(NOTICE_S * closing_m_s, 0, MOST_NOTICE_M);
    double area_m = interest_area_m(observer->model);
    if (centres_m > area_m + interest_area_m(entity->model))
        return INTEREST_NONE;
    double distance_m = centres_m - body_shape_of(entity->model)->nose_m;
    if (distance_m > area_m)
        return INTEREST_OVERLAP;
    return distance_m > interest_sensitive_m(observer->model, closing_m_s) ? INTEREST_INSIDE : INTEREST_SENSITIVE;
}

static bool looks_different(const entity_record *a, const entity_record *b)
{
    return a->state.lamps != b->state.lamps || a->has_colour != b->has_colour || a->colour != b->colour;
}

static bool ghosts_agree(const entity_record *a, const entity_record *b, double t, double within_m)
{
    motion_state first = ghost_at(a, t);
    motion_state second = ghost_at(b, t);
    return xyz_length(xyz_sub(first.position, second.position)) <= within_m &&
           fabs(angle_wrap(first.heading_rad - second.heading_rad)) <= 2 * GHOST_HEADING_BOUND_RAD;
}

double interest_forward_by_t(const entity_record *sent, const entity_record *newest, interest_level level, double now_t)
{
    if (level <= newest->level || newest->onset != ONSET_SMOOTH || looks_different(sent, newest))
        return now_t;
    double spare_m = THINNING_SHARE * (interest_threshold_m(level) - interest_threshold_m(newest->level));
    double safe_t = now_t;
    if (!ghosts_agree(sent, newest, now_t, spare_m))
        return now_t;
    double heartbeat_t = fmin(sent->state.t, now_t) + GHOST_HEARTBEAT_S;
    while (safe_t < heartbeat_t && ghosts_agree(sent, newest, safe_t + FORECAST_STEP_S, spare_m))
        safe_t += FORECAST_STEP_S;
    return safe_t;
}
