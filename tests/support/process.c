#include "support/process.h"

#include "base/clock.h"
#include "support/places.h"
#include "support/testing.h"

#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define PATIENCE_S 300.0
#define POLL_S 0.01

enum {
    SIGNALLED = 128,
    NOT_STARTED = 127
};

static _Noreturn void become(const char *program, const char *const *words, const process *self)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(open(self->out_path, O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
    dup2(open(self->err_path, O_WRONLY | O_CLOEXEC), STDERR_FILENO);
    execvp(program, (char *const *)words);
    _exit(NOT_STARTED);
}

process process_start(const char *const *words)
{
    g_autofree char *name = g_uuid_string_random();
    process self = {.out_path = scratch_file(text_of("%s.out", name), ""),
                    .err_path = scratch_file(text_of("%s.err", name), "")};
    const char *program = g_str_has_prefix(words[0], "causeway-") ? program_path(words[0]) : words[0];
    self.began_s = clock_now_s();
    self.id = fork();
    assert_that(self.id >= 0, "cannot start %s", words[0]);
    if (self.id == 0)
        become(program, words, &self);
    return self;
}

static const char *contents_of(const char *path)
{
    g_autofree char *text = NULL;
    assert_that(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path);
    return text_of("%s", text);
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

outcome process_wait(process *self, double limit_s)
{
    struct pollfd ending = {.fd = (int)syscall(SYS_pidfd_open, self->id, 0), .events = POLLIN};
    if (poll(&ending, 1, (int)(limit_s * 1000)) == 0)
        kill(self->id, SIGKILL);
    close(ending.fd);

    int status = 0;
    struct rusage usage;
    assert_that(wait4(self->id, &status, 0, &usage) == self->id, "process %d was already waited for", self->id);
    return (outcome){.wall_s = clock_now_s() - self->began_s,
                     .status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status),
                     .out = contents_of(self->out_path),
                     .err = contents_of(self->err_path),
                     .cpu_s = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
                     .peak_mib = (double)usage.ru_maxrss / 1024};
}

outcome process_stop(process *self, int signal_number)
{
    kill(self->id, signal_number);
    return process_wait(self, PATIENCE_S);
}

outcome process_run(const char *const *words)
{
    process self = process_start(words);
    return process_wait(&self, PATIENCE_S);
}

outcome assert_runs(const char *const *words)
{
    outcome result = process_run(words);
    assert_that(result.status == 0, "%s ended with %d: %s", words[0], result.status, result.err);
    return result;
}

outcome assert_ends_cleanly(process *self)
{
    outcome result = process_stop(self, SIGTERM);
    assert_that(result.status == 0, "it ended with %d: %s", result.status, result.err);
    return result;
}

void assert_refuses(const char *const *words, int status, const char *phrase)
{
    outcome result = process_run(words);
    const char *line_end = strchr(result.err, '\n');
    assert_that(result.status == status, "%s ended with %d, not %d: %s", words[0], result.status, status, result.err);
    assert_that(line_end != NULL && line_end[1] == '\0', "%s did not print one line: %s", words[0], result.err);
    assert_that(strstr(result.err, phrase) != NULL, "%s did not say \"%s\": %s", words[0], phrase, result.err);
}

bool wait_for_file(const char *path, double limit_s)
{
    for (double until_s = clock_now_s() + limit_s; access(path, F_OK) != 0; clock_sleep(POLL_S))
        if (clock_now_s() > until_s)
            return false;
    return true;
}

double json_number_at(const json_t *object, const char *path)
{
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);
    for (char **key = keys; *key != NULL; key++)
        object = json_object_get(object, *key);
    assert_that(json_is_number(object), "there is no number at %s", path);
    return json_number_value(object);
}
