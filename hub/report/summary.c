#include "report/summary.h"

#include "base/json_file.h"
#include "examiner/fault.h"
#include "report/measures.h"
#include "report/responses.h"

#include <glib.h>
#include <string.h>

enum {
    OUTLOOKS_SEARCHED = 100 /* back from a junction, for the road that led to it */
};

static const char *street_at(const account *drive, const trace_point *point)
{
    size_t end = account_outlook_at(drive, (size_t)(point - drive->points.items) + 1);
    for (size_t back = 1; back <= MIN(end, (size_t)OUTLOOKS_SEARCHED); back++) {
        uint32_t index = drive->outlooks.items[end - back].road;
        if (index == CITY_NONE)
            continue;
        const city_road *road = &drive->town->roads[index];
        const char *name = city_text(drive->town, road->name);
        name = name[0] != '\0' ? name : city_text(drive->town, road->reference);
        return g_utf8_validate(name, -1, NULL) ? name : "";
    }
    return "";
}

static json_t *whereabouts(const account *drive, const trace_point *point)
{
    return json_pack("{sfsfsisbsososs}", "t", point->t, "driven_s", point->driven_s, "attempt", point->attempt,
                     "rewound", point->is_rewound, "x", json_measured(point->place.x), "y",
                     json_measured(point->place.y), "street", street_at(drive, point));
}

static json_t *list_faults(const account *drive, const recorded_event *const *events, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        if (!account_holds(drive, account_whole(drive), events[i], "fault"))
            continue;
        fault found = fault_from_details(events[i]->details);
        json_t *entry = whereabouts(drive, account_point_of(drive, events[i]));
        json_object_update_new(entry, fault_to_details(&found));
        json_t *whole_text = json_object_get(events[i]->details, "text");
        if (json_is_string(whole_text))
            json_object_set_new(entry, "text", json_copy(whole_text));
        json_object_update_new(entry, json_pack("{sIsb}", "event", (json_int_t)events[i]->number, "by_instructor",
                                                json_object_get(events[i]->details, "by") != NULL));
        json_array_append_new(list, entry);
    }
    return list;
}

static json_t *list_notes(const account *drive)
{
    json_t *list = json_array();
    for (size_t i = 0; i < drive->events.count && drive->points.count > 0; i++) {
        const recorded_event *event = drive->events.items[i];
        const char *text = json_string_value(json_object_get(event->details, "text"));
        bool is_during = event->t >= drive->first_t && event->t <= drive->last_t;
        bool is_mark = strcmp(event->kind, "mark") == 0 && is_during;
        if (text != NULL && (is_mark || strcmp(event->kind, "note") == 0))
            json_array_append_new(list,
                                  json_pack("{sssosI}", "text", text, "driven_s",
                                            json_measured(is_mark ? account_point_of(drive, event)->driven_s : NAN),
                                            "event", (json_int_t)event->number));
    }
    return list;
}

static json_t *list_hazards(const account *drive)
{
    json_t *list = json_array();
    hazard_responses hazards = responses_to_hazards(drive, account_whole(drive));
    for (size_t i = 0; i < hazards.count; i++) {
        const hazard_response *one = &hazards.items[i];
        json_t *entry = whereabouts(drive, account_point_of(drive, one->fired));
        json_object_update_new(
            entry, json_pack("{sssssososososo sbsbsbsbsbsb}", "hazard", one->hazard, "side", one->side, "shown_t",
                             json_measured(one->shown_t), "speed", json_measured(one->speed_m_s), "throttle_release_s",
                             json_measured(one->release_s), "brake_reaction_s", json_measured(one->brake_s),
                             "steer_reaction_s", json_measured(one->steer_s), "was_off_throttle", one->was_off_throttle,
                             "was_braking", one->was_braking, "no_response", response_is_missing(one), "collided",
                             one->has_collided, "cut_short", one->is_cut_short, "rewound", one->is_rewound));
        json_array_append_new(list, entry);
    }
    ARRAY_FREE(&hazards);
    return list;
}

static json_t *list_encounters(const account *drive)
{
    json_t *list = json_array();
    encounters met = responses_to_leaders(drive, account_whole(drive));
    for (size_t i = 0; i < met.count; i++) {
        json_t *entry = whereabouts(drive, &drive->points.items[met.items[i].point]);
        json_object_set_new(entry, "min_ttc_s", json_measured(met.items[i].least_ttc_s[AS_IT_WAS]));
        json_object_set_new(entry, "shown_min_ttc_s", json_measured(met.items[i].least_ttc_s[AS_SHOWN]));
        json_array_append_new(list, entry);
    }
    ARRAY_FREE(&met);
    return list;
}

static void add_part(json_t *list, const account *drive, stretch part, const char *segment, const json_t *whole)
{
    if (part.end <= part.first)
        return;
    const trace_point *first = &drive->points.items[part.first];
    json_t *entry = json_pack("{sisssfsf}", "attempt", first->attempt, "segment", segment, "t", first->t, "driven_s",
                              first->driven_s);
    json_object_update_new(entry, part.end - part.first == drive->points.count ? json_deep_copy(whole)
                                                                               : measures_of(drive, part));
    json_array_append_new(list, entry);
}

/* A segment that a rewind lands in goes on in the new attempt. */
static const char *segment_resumed(const account *drive, const trace_point *first)
{
    const char *name = "";
    double rewound_to = -INFINITY;
    for (size_t i = 0; i < drive->events.count && drive->events.items[i]->t <= first->t; i++)
        if (strcmp(drive->events.items[i]->kind, "rewind") == 0)
            rewound_to = drive->events.items[i]->world_t;
    for (size_t i = 0; i < drive->events.count && drive->events.items[i]->t < first->t; i++) {
        const recorded_event *event = drive->events.items[i];
        if (strcmp(event->kind, "segment") == 0 && (event->attempt == first->attempt || event->world_t <= rewound_to))
            name = json_string_value(json_object_get(event->details, "name"));
    }
    return name;
}

static void add_segments(json_t *list, const account *drive, stretch attempt, const json_t *whole)
{
    const trace_point *points = drive->points.items;
    const char *name = segment_resumed(drive, &points[attempt.first]);
    size_t first = attempt.first;
    for (size_t i = 0; i <= drive->events.count; i++) {
        const recorded_event *event = i < drive->events.count ? drive->events.items[i] : NULL;
        if (event != NULL && (strcmp(event->kind, "segment") != 0 || event->t < points[attempt.first].t ||
                              event->t > points[attempt.end - 1].t))
            continue;
        size_t end = event != NULL ? account_point_at(drive, event->t) : attempt.end;
        if (name != NULL && name[0] != '\0')
            add_part(list, drive, (stretch){.first = first, .end = end}, name, whole);
        first = end;
        name = event != NULL ? json_string_value(json_object_get(event->details, "name")) : NULL;
    }
}

static json_t *list_parts(const account *drive, const json_t *whole)
{
    json_t *list = json_array();
    for (stretch attempt = {0}; attempt.end < drive->points.count;) {
        attempt = account_attempt_around(drive, attempt.end);
        add_part(list, drive, attempt, "", whole);
        add_segments(list, drive, attempt, whole);
    }
    return list;
}

/* The kinds that the examiner was told to leave alone, as of its last orders while the driver had the car. */
static json_t *list_unexamined(const account *drive)
{
    uint32_t ignored = 0;
    bool is_off = false;
    for (size_t i = 0; i < drive->events.count; i++) {
        const json_t *orders = drive->events.items[i]->details;
        if (strcmp(drive->events.items[i]->kind, "examine") != 0 || json_flag_or(orders, "finished", false))
            continue;
        is_off = json_flag_or(orders, "off", is_off);
        if (json_object_get(orders, "ignore") != NULL)
            ignored = fault_kinds_named(json_object_get(orders, "ignore"));
    }
    json_t *names = json_array();
    for (fault_kind kind = 0; kind < FAULT_OTHER; kind++)
        if (is_off || drive->town == NULL || (ignored >> kind & 1U))
            json_array_append_new(names, json_string(fault_kind_names[kind]));
    return names;
}

static double rewound_s(const account *drive)
{
    double sum_s = 0;
    const trace_point *points = drive->points.items;
    for (size_t i = 1; i < drive->points.count; i++)
        sum_s += points[i].is_rewound ? points[i].driven_s - points[i - 1].driven_s : 0;
    return sum_s;
}

json_t *summary_of(const account *drive)
{
    json_t *summary = json_pack("{sIsssssssssssssb}", "driver", (json_int_t)drive->number, "name", drive->name, "pupil",
                                drive->pupil, "station", drive->station, "city", drive->city_name, "lesson",
                                drive->lesson, "began", drive->began, "hands_off", drive->is_hands_off);
    json_auto_t *whole = measures_of(drive, account_standing(drive));
    json_object_update(summary, whole);
    json_object_set_new(summary, "rewound_s", json_real(rewound_s(drive)));
    json_object_update_new(summary,
                           json_pack("{sososososososo}", "fault_list",
                                     list_faults(drive, drive->events.items, drive->events.count), "dismissed_list",
                                     list_faults(drive, drive->dismissed.items, drive->dismissed.count), "unexamined",
                                     list_unexamined(drive), "notes", list_notes(drive), "hazards", list_hazards(drive),
                                     "encounters", list_encounters(drive), "parts", list_parts(drive, whole)));
    return summary;
}
