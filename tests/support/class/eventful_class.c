#include "support/class/eventful_class.h"

#include "pupils/pupils.h"
#include "recording/database.h"
#include "support/places.h"
#include "support/process.h"
#include "support/reports.h"

const char *const eventful_names[EVENTFUL_DRIVERS] = {"<script>alert(1)</script>", "=1+1", "O'Néill, \"Jo\"", "李明"};

static void seat_pupils(const eventful_class *self)
{
    for (size_t index = 0; index < EVENTFUL_DRIVERS; index++) {
        error err;
        json_auto_t *wanted = json_pack("{ss ss}", "name", eventful_names[index], "code", text_of("P%zu", index));
        json_auto_t *saved = pupils_save(self->folder, wanted, &err);
        assert_that(saved != NULL, "%s", err.message);
        json_auto_t *command =
            json_pack("{ss si ss ss}", "do", "seat", "station", class_member_id(&self->lesson->members[index]), "pupil",
                      text_in(saved, "id"), "name", eventful_names[index]);
        g_autofree char *text = json_dumps(command, 0);
        classroom_command(self->lesson->room, "%s", text);
    }
}

static void set_link(const class_member *member, channel_quality quality)
{
    channel_set_quality(member->pupil->up, quality);
    channel_set_quality(member->pupil->down, quality);
}

int eventful_class_record(void **state)
{
    eventful_class *self = *state = g_new0(eventful_class, 1);
    error err;
    g_autofree char *folder = data_folder_open(scratch_path("data"), &err);
    self->folder = text_of("%s", folder);
    self->path = text_of("%s/recordings/class" RECORDING_SUFFIX, folder);
    channel_quality rough = {.delay_s = 0.05, .jitter_s = 0.005, .loss_share = 0.01};
    recorded_class *lesson = self->lesson =
        recorded_class_open(&(recorded_class_options){.path = self->path,
                                                      .city = "harbour",
                                                      .load = "{\"traffic\": 80}",
                                                      .driver_count = EVENTFUL_DRIVERS,
                                                      .quality = rough,
                                                      .keeps_truth = true});
    recorded_class_run(lesson, 3);
    seat_pupils(self);
    recorded_class_run(lesson, 15);
    set_link(&lesson->members[CUT_OFF_MEMBER], (channel_quality){.loss_share = 1});
    recorded_class_run(lesson, EVENTFUL_OUTAGE_S);
    set_link(&lesson->members[CUT_OFF_MEMBER], rough);
    recorded_class_run(lesson, 3);

    classroom_command(lesson->room, "{\"do\":\"mark\",\"text\":\"=A1 李明 is close behind\"}");
    classroom_command(
        lesson->room,
        "{\"do\":\"add_fault\",\"station\":%u,\"fault\":\"other\",\"severity\":\"minor\",\"text\":\"No belt\"}",
        class_member_id(&lesson->members[3]));
    classroom_command(lesson->room, "{\"do\":\"pause\"}");
    recorded_class_run(lesson, 1);
    self->rewound_t = classroom_hub_t(lesson->room);
    classroom_command(lesson->room, "{\"do\":\"rewind\",\"world_t\":12}");
    classroom_command(lesson->room, "{\"do\":\"resume\"}");
    classroom_command(lesson->room, "{\"do\":\"conditions\",\"rain\":0.5}");
    recorded_class_run(lesson, 4);
    recorded_class_end(lesson);
    return 0;
}

int eventful_class_release(void **state)
{
    recorded_class_free(((eventful_class *)*state)->lesson);
    g_free(*state);
    return 0;
}

const char *eventful_class_copy(const eventful_class *self, const char *name)
{
    const char *copy = scratch_path(name);
    assert_runs(COMMAND("cp", "-r", self->folder, copy));
    return copy;
}

const char *eventful_class_changed(const eventful_class *self, const char *name, const char *sql)
{
    const char *path = text_of("%s/recordings/class" RECORDING_SUFFIX, eventful_class_copy(self, name));
    database file;
    error err;
    database_open(&file, path, DATABASE_CHANGE, &err);
    database_run(&file, sql, NULL);
    assert_that(database_is_well(&file, &err), "%s", err.message);
    database_close(&file);
    return path;
}
