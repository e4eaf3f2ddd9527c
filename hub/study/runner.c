#include "study/runner.h"

#include "school/commands.h"
#include "study/study.h"

#include <glib.h>
#include <string.h>

typedef enum trial_status {
    TRIAL_WAITING,
    TRIAL_RUNNING,
    TRIAL_COMPLETED,
    TRIAL_ABORTED
} trial_status;

static const char *const status_names[] = {"waiting", "running", "completed", "aborted"};

typedef struct runner {
    school *host;
    study plan;
    trial_status *statuses; /* NULL until a study is open */
    size_t next;            /* the trial that is running, or else the one to come */
    stage *running_on;      /* NULL between trials */
} runner;

static json_t *describe_trial(const runner *self, size_t index)
{
    trial described = study_trial_at(&self->plan, index);
    return json_pack("{sIsIsIsssOss}", "trial", (json_int_t)index + 1, "group", (json_int_t)described.group + 1,
                     "position", (json_int_t)described.position + 1, "condition", described.condition, "participants",
                     described.participants, "status", status_names[self->statuses[index]]);
}

static void set_status(runner *self, trial_status status)
{
    stage *place = self->running_on;
    self->statuses[self->next] = status;
    json_t *details = describe_trial(self, self->next);
    if (status != TRIAL_RUNNING)
        self->running_on = NULL;
    while (self->next < study_trial_count(&self->plan) && self->statuses[self->next] == TRIAL_COMPLETED)
        self->next++;
    school_announce(self->host, (happening){.kind = "trial", .stage = place, .details = details});
}

static bool is_between_trials(const runner *self, command_call *call)
{
    if (self->running_on != NULL)
        command_fail(call, "trial %zu is running; let it end, or abort it", self->next + 1);
    return !call->has_failed;
}

static void open_study(void *context, command_call *call)
{
    runner *self = context;
    const char *path = command_text(call, "file", NULL);
    if (!is_between_trials(self, call))
        return;
    study read;
    if (!study_read(&read, path, call->err)) {
        call->has_failed = true;
        study_close(&read);
        return;
    }
    study_close(&self->plan);
    g_free(self->statuses);
    *self = (runner){self->host, read, g_new0(trial_status, study_trial_count(&read)), 0, NULL};
    json_object_set_new(call->reply, "trials", json_integer((json_int_t)study_trial_count(&read)));
}

/* Takes the request over. */
static json_t *ask(command_call *call, json_t *request)
{
    json_t *reply = call->has_failed ? NULL : school_do(call->school, request, call->err);
    call->has_failed = reply == NULL;
    json_decref(request);
    return reply;
}

/* Participants take the connected rigs in the order in which those joined. */
static void seat_participants(command_call *call, const json_t *participants)
{
    ARRAY(uint32_t) rigs = {0};
    for (size_t index = 0; index < school_seat_count(call->school); index++) {
        const seat *rig = school_seat_at(call->school, index);
        if (rig->is_connected && rig->identity.is_driver)
            ARRAY_PUSH(&rigs, rig->identity.id);
    }
    if (rigs.count != json_array_size(participants))
        command_fail(call, "this trial is for %zu drivers, and %zu have joined; start or remove a station",
                     json_array_size(participants), rigs.count);
    for (size_t index = 0; index < rigs.count && !call->has_failed; index++)
        json_decref(ask(call, json_pack("{sssIsO}", "do", "seat", "station", (json_int_t)rigs.items[index], "name",
                                        json_array_get(participants, index))));
    ARRAY_FREE(&rigs);
}

static void start_trial(void *context, command_call *call)
{
    runner *self = context;
    size_t count = study_trial_count(&self->plan);
    if (count == 0 || (self->next == count && !command_has(call, "trial"))) {
        command_fail(call, count == 0 ? "no study is open; open one with study_open" : "the last trial is done");
        return;
    }
    size_t index = (size_t)command_number(call, "trial", 1, (double)count, (double)self->next + 1) - 1;
    if (!is_between_trials(self, call))
        return;
    trial chosen = study_trial_at(&self->plan, index);
    seat_participants(call, chosen.participants);
    json_decref(ask(
        call, json_pack("{sssssO*}", "do", "load", "lesson", self->plan.scenario, "parameters", chosen.parameters)));
    if (call->has_failed)
        return;
    self->next = index;
    self->running_on = school_stage_at(self->host, 0);
    set_status(self, TRIAL_RUNNING);
    json_object_update_new(call->reply, describe_trial(self, index));
}

static void abort_trial(void *context, command_call *call)
{
    runner *self = context;
    stage *place = self->running_on;
    if (place == NULL) {
        command_fail(call, "no trial is running");
        return;
    }
    set_status(self, TRIAL_ABORTED);
    stage_end(place);
}

static void note_end(void *context, const happening *what)
{
    runner *self = context;
    if (self->running_on != NULL && what->stage == self->running_on && strcmp(what->kind, "end") == 0)
        set_status(self, TRIAL_COMPLETED);
}

static void note_closing(void *context, stage *closed)
{
    runner *self = context;
    if (closed == self->running_on)
        set_status(self, TRIAL_ABORTED);
}

static void describe_study(void *context, json_t *state)
{
    const runner *self = context;
    size_t count = study_trial_count(&self->plan), completed = 0;
    if (count == 0)
        return;
    json_t *statuses = json_array();
    for (size_t index = 0; index < count; index++) {
        completed += self->statuses[index] == TRIAL_COMPLETED;
        json_array_append_new(statuses, json_string(status_names[self->statuses[index]]));
    }
    json_object_set_new(state, "study",
                        json_pack("{sssIsIsoso?}", "title", json_text_or(self->plan.file.root, "title", ""), "trials",
                                  (json_int_t)count, "completed", (json_int_t)completed, "statuses", statuses,
                                  "current", self->next < count ? describe_trial(self, self->next) : NULL));
}

static void free_runner(void *context)
{
    runner *self = context;
    study_close(&self->plan);
    g_free(self->statuses);
    g_free(self);
}

void study_join_school(school *host)
{
    runner *self = g_new0(runner, 1);
    self->host = host;
    school_add_part(host, (school_part){.name = "study",
                                        .context = self,
                                        .close_stage = note_closing,
                                        .happened = note_end,
                                        .describe = describe_study,
                                        .free = free_runner});
    school_add_command(host, (school_command_kind){"study_open", "file", open_study, self});
    school_add_command(host, (school_command_kind){"study_start", "trial", start_trial, self});
    school_add_command(host, (school_command_kind){"study_abort", "", abort_trial, self});
}
