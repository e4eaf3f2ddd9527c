/* What an instructor adds to a recording afterwards: a note, a fault, or the dismissal of one. */
#include "console/parts.h"

#include "examiner/fault.h"

typedef struct annotation {
    const char *recording, *note, *fault, *severity;
    int driver;
    json_int_t dismissed;
    double t;
} annotation;

static json_t *details_of_fault(const annotation *wanted, error *err)
{
    if (!g_strv_contains(fault_kind_names, wanted->fault) || !g_strv_contains(fault_severity_names, wanted->severity)) {
        error_set(err, "annotate: no such fault or severity; docs/faults.md lists them");
        return NULL;
    }
    json_auto_t *given =
        json_pack("{ss ss ss}", "fault", wanted->fault, "severity", wanted->severity, "text", wanted->note);
    fault marked = fault_from_details(given);
    json_t *details = fault_to_details(&marked);
    json_object_set_new(details, "by", json_string("instructor"));
    return details;
}

static bool has_event(const recording *source, const recorded_driver *who, int64_t number)
{
    const recording_contents *contents = recording_contents_of(source);
    for (size_t i = 0; i < contents->event_count; i++)
        if (contents->events[i].number == number)
            return contents->events[i].driver == who->number;
    return false;
}

static bool describe_annotation(const annotation *wanted, const recording *source, const recorded_driver *who,
                                recorded_event *event, error *err)
{
    event->kind = wanted->dismissed != 0 ? "dismissal" : wanted->fault != NULL ? "fault" : "note";
    if (wanted->dismissed != 0 && !has_event(source, who, wanted->dismissed))
        return error_set(err, "annotate: that driver has no event %" JSON_INTEGER_FORMAT, wanted->dismissed);
    if (wanted->dismissed != 0)
        event->details = json_pack("{sI}", "event", wanted->dismissed);
    else if (wanted->fault != NULL)
        event->details = details_of_fault(wanted, err);
    else if (*wanted->note != '\0')
        event->details = json_pack("{ss}", "text", wanted->note);
    else
        error_set(err, "annotate: give a text, a fault, or an event to dismiss");
    return event->details != NULL;
}

static bool annotate(recording *source, const annotation *wanted, error *err)
{
    const recorded_driver *who = review_find_driver(source, (uint32_t)wanted->driver, err);
    const drive_sample *at = who != NULL ? recording_sample_at(source, who, fmin(wanted->t, who->last_t), err) : NULL;
    if (at == NULL)
        return false;
    recorded_event event = {.t = at->motion.t,
                            .world_t = at->world_t,
                            .attempt = at->attempt,
                            .stage = who->stage->number,
                            .driver = who->number,
                            .has_place = true,
                            .place = at->motion.position};
    bool is_added = describe_annotation(wanted, source, who, &event, err) &&
                    recording_add_event(recording_contents_of(source)->path, &event, err);
    json_decref(event.details);
    return is_added;
}

json_t *annotation_add(console *self, json_t *command, error *err)
{
    annotation wanted = {.note = "", .severity = "minor", .t = INFINITY};
    if (!unpack_command(command, err, "{ss si s?F s?s s?s s?s s?I!}", "recording", &wanted.recording, "driver",
                        &wanted.driver, "t", &wanted.t, "text", &wanted.note, "fault", &wanted.fault, "severity",
                        &wanted.severity, "dismiss", &wanted.dismissed))
        return NULL;
    recording *source = review_open(self, wanted.recording, err);
    bool is_added = source != NULL && annotate(source, &wanted, err);
    recording_close(source);
    return is_added ? json_object() : NULL;
}
