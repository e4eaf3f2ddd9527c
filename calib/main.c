/* causeway-calib: the wizard, unless the first word names another task. */

#include "base/stop.h"
#include "base/translate.h"
#include "tasks/tasks.h"

#include <glib.h>
#include <string.h>

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
} tasks[] = {{"list", task_list}, {"test", task_test}, {"screens", task_screens}, {"profile", task_profile}};

int main(int argc, char **argv)
{
    translate_start();
    stop_catch_signals();
    for (size_t i = 0; argc > 1 && i < G_N_ELEMENTS(tasks); i++)
        if (strcmp(argv[1], tasks[i].name) == 0) {
            g_autofree char *name = g_strconcat("causeway-calib ", tasks[i].name, NULL);
            argv[1] = name;
            return tasks[i].run(argc - 1, argv + 1);
        }
    return task_calibrate(argc, argv);
}
