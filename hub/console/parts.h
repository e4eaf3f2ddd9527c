/* What the console's files share. Each handler is one line of the tables in routes.c, and its context is the console.
 */
#pragma once

#include "atlas/showcase.h"
#include "console/console.h"
#include "console/usher.h"
#include "console/watch.h"
#include "pupils/pupils.h"
#include "recording/recording.h"
#include "web/web.h"

#include <pthread.h>

struct console {
    server *hub;
    char *folder, *recording_path, *url, *token;
    watch *watch;
    usher *usher;
    showcase *showcase;
    web_options local_options;
    web_server *local;
    int sign; /* a locked file that holds the URL, by which a second start finds this console */

    pthread_mutex_t importing;

    pthread_mutex_t admitting; /* guards the rest */
    GHashTable *spent_passes;
    char *tablet_address;
    web_server *tablets;
    bool is_closing;
};

extern const web_route console_routes[];

/* Takes a command's members, as json_unpack does, after its "do". The format ends in ! so that no key is ignored. */
bool unpack_command(json_t *command, error *err, const char *format, ...);

/* console.c */
json_t *console_quit(web_request *request, error *err);

/* access.c */
char *access_secret_path(const char *folder, const char *name);           /* these three are to g_free */
char *access_invitation(const char *folder, const char *url, error *err); /* signs one browser in, once */
char *access_token(const char *folder, error *err);
bool access_admit_tablets(console *self, error *err);
json_t *access_pair(console *self, json_t *command, error *err);
json_t *access_sign_link(console *self, json_t *command, error *err);
json_t *access_sign_in(void *context, web_request *request, error *err);

/* classroom.c */
json_t *classroom_state(void *context, web_request *request, error *err);
bool classroom_stream(void *context, web_request *request, error *err);
bool classroom_picture(void *context, web_request *request, error *err);
json_t *classroom_joining(void *context, web_request *request, error *err);
json_t *classroom_load(console *self, json_t *command, error *err);
json_t *classroom_seat(console *self, json_t *command, error *err);

/* library.c */
bool library_map(void *context, web_request *request, error *err);
json_t *library_cities(void *context, web_request *request, error *err);
json_t *library_import(void *context, web_request *request, error *err);
json_t *library_correct(console *self, json_t *command, error *err);
json_t *library_lessons(void *context, web_request *request, error *err);
json_t *library_lesson(void *context, web_request *request, error *err);
json_t *library_save_lesson(console *self, json_t *command, error *err);
char *library_lesson_path(const console *self, const char *name); /* to g_free; NULL when there is none */

/* studies.c */
json_t *studies_list(void *context, web_request *request, error *err);
json_t *studies_save(console *self, json_t *command, error *err);

/* office.c */
json_t *office_pupils(void *context, web_request *request, error *err);
json_t *office_progress(void *context, web_request *request, error *err);
json_t *office_save_pupil(console *self, json_t *command, error *err);
json_t *office_erase_pupil(console *self, json_t *command, error *err);

/* archives.c */
bool archives_export_pupil(void *context, web_request *request, error *err);
bool archives_export_recording(void *context, web_request *request, error *err);
bool archives_back_up(void *context, web_request *request, error *err);
json_t *archives_restore(void *context, web_request *request, error *err);

/* review.c */
char *review_path(const console *self, const char *name, error *err); /* to g_free; NULL on failure */
recording *review_open(const console *self, const char *name, error *err);
recording *review_open_without_events(const console *self, const char *name, error *err);
const recorded_stage *review_find_stage(const recording *source, uint32_t number, error *err);
const recorded_driver *review_find_driver(const recording *source, uint32_t number, error *err);
char *review_city_path(const console *self, const web_request *request, error *err);
json_t *review_list(void *context, web_request *request, error *err);
json_t *review_contents(void *context, web_request *request, error *err);
bool review_debrief(void *context, web_request *request, error *err);
json_t *review_delete(console *self, json_t *command, error *err);

/* moment.c */
bool moment_send(void *context, web_request *request, error *err);

/* annotation.c */
json_t *annotation_add(console *self, json_t *command, error *err);
