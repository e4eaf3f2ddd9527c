#include "support/network/convoy_stage.h"

#include "support/testing.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Closes the file. */
static convoy_stage *map(int file)
{
    convoy_stage *self = mmap(NULL, (size_t)lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    assert_that(self != MAP_FAILED, "cannot map the convoy's stage");
    close(file);
    return self;
}

/* Neighbouring stretches of one drive share its samples. Returns how many there are in all. */
static size_t lay_out(const convoy *plan, staged_stretch *stretches)
{
    size_t total = 0;
    for (size_t i = 0; i < plan->stretch_count; i++) {
        const recorded_drive *drive = plan->stretches[i].drive;
        if (i == 0 || drive != plan->stretches[i - 1].drive)
            total += drive->count;
        stretches[i] = (staged_stretch){total - drive->count, drive->count, plan->stretches[i].from_s};
    }
    return total;
}

convoy_stage *convoy_stage_create(const char *path, const convoy *plan)
{
    assert_that(plan->stretch_count <= STAGE_MOST_STRETCHES, "too many stretches");
    staged_stretch stretches[STAGE_MOST_STRETCHES] = {0};
    size_t bytes = sizeof(convoy_stage) + lay_out(plan, stretches) * sizeof(motion_state);
    int file = open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    assert_that(ftruncate(file, (off_t)bytes) == 0, "cannot make %s", path);
    convoy_stage *self = map(file);
    self->bytes = bytes;
    self->duration_s = plan->duration_s;
    self->delay_s = plan->delay_s;
    self->stretch_count = plan->stretch_count;
    for (size_t i = 0; i < plan->stretch_count; i++) {
        self->stretches[i] = stretches[i];
        memcpy(&self->samples[stretches[i].first_sample], plan->stretches[i].drive->samples,
               stretches[i].sample_count * sizeof(motion_state));
    }
    return self;
}

convoy_stage *convoy_stage_open(const char *path, staged_plan *staged)
{
    convoy_stage *self = map(open(path, O_RDWR | O_CLOEXEC));
    staged->plan = (convoy){staged->stretches, self->stretch_count, self->duration_s, self->delay_s};
    for (size_t i = 0; i < self->stretch_count; i++) {
        const staged_stretch *stretch = &self->stretches[i];
        staged->drives[i] = (recorded_drive){&self->samples[stretch->first_sample], stretch->sample_count};
        staged->stretches[i] = (convoy_stretch){&staged->drives[i], stretch->from_s};
    }
    return self;
}

void convoy_stage_close(convoy_stage *self)
{
    munmap(self, self->bytes);
}
