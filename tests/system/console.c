/* The console's server, as a script meets it: who may ask, what is refused, and the stream. */
#include "base/clock.h"
#include "base/json_file.h"
#include "recording/recording.h"
#include "support/api.h"
#include "support/places.h"
#include "support/testing.h"
#include "web/guard.h"

#include <glib/gstdio.h>
#include <math.h>
#include <signal.h>
#include <string.h>

#define SOME_TOKEN "0123456789abcdef0123456789abcdef"
#define PATIENCE_S 120.0
#define POLL_S 0.05

/* A crossroads of two plain streets, whose limits and priority must be guessed. The ids begin at the given number. */
#define CROSSROADS(id)                                                                                                 \
    "<osm version='0.6'><node id='" id "1' lat='53' lon='-6'/><node id='" id "2' lat='53.002' lon='-6'/>"              \
    "<node id='" id "3' lat='52.998' lon='-6'/><node id='" id "4' lat='53' lon='-5.997'/>"                             \
    "<node id='" id "5' lat='53' lon='-6.003'/>"                                                                       \
    "<way id='" id "1'><nd ref='" id "2'/><nd ref='" id "1'/><nd ref='" id "3'/>"                                      \
    "<tag k='highway' v='tertiary'/><tag k='name' v='Long Street'/></way>"                                             \
    "<way id='" id "2'><nd ref='" id "4'/><nd ref='" id "1'/><nd ref='" id "5'/>"                                      \
    "<tag k='highway' v='residential'/><tag k='name' v='Cross Lane'/></way></osm>"

static int start_hub(void **state)
{
    running_hub hub =
        hub_start(COMMAND("--city", "pad", "--data", scratch_path("school"), "--console-listen", "127.0.0.2"));
    *state = g_memdup2(&hub, sizeof hub);
    return 0;
}

static int free_hub(void **state)
{
    g_free(*state);
    return 0;
}

static void assert_reply(api_reply reply, int status, const char *phrase)
{
    assert_that(reply.status == status && strstr(reply.body, phrase) != NULL, "%d %s lacks %d %s", reply.status,
                reply.body, status, phrase);
}

static const char *url_of(const running_hub *hub, const char *path)
{
    return text_of("%s%s", hub->console, path);
}

TEST(every_request_of_the_api_needs_the_token)
{
    const running_hub *hub = *state;
    const char *const paths[] = {"state", "stream", "pupils", "backup", "joining", "debrief", "picture", "nothing"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        const char *url = url_of(hub, text_of("api/%s", paths[i]));
        assert_reply(api_request(url, COMMAND("--get")), 401, "token");
        assert_reply(api_request(url, COMMAND("--oauth2-bearer", SOME_TOKEN)), 401, "token");
    }
    assert_reply(api_request(url_of(hub, "api/commands"), COMMAND("--data", "{\"do\":\"pause\"}")), 401, "token");
    json_auto_t *now = api_get(hub, "api/state");
    assert_true(json_is_false(json_object_get(json_array_get(json_object_get(now, "worlds"), 0), "paused")));
}

TEST(other_sites_are_refused_even_with_the_token)
{
    const running_hub *hub = *state;
    const char *url = url_of(hub, "api/state");
    const char *const headers[] = {"Origin: http://example.org", "Origin: null", "Origin: http://127.0.0.1:1",
                                   "Host: example.org", "Host: 127.0.0.1.example.org"};
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        assert_int_equal(api_request(url, COMMAND("--oauth2-bearer", hub->token, "--header", headers[i])).status, 403);
    const char *own = text_of("Origin: %.*s", (int)strlen(hub->console) - 1, hub->console);
    assert_reply(api_request(url, COMMAND("--oauth2-bearer", hub->token, "--header", own)), 200, "worlds");
}

TEST(pages_come_with_a_strict_policy_and_only_from_their_folder)
{
    const running_hub *hub = *state;
    api_reply page = api_request(hub->console, COMMAND("--include"));
    assert_reply(page, 200, "Content-Security-Policy: default-src 'none'; script-src 'self';");
    assert_null(strstr(page.body, "unsafe"));
    assert_reply(api_request(url_of(hub, "console/mark.svg"), COMMAND("--get")), 200, "<svg");
    assert_reply(api_request(url_of(hub, "console/../models/signs.svg"), COMMAND("--path-as-is")), 400, "no file");
    assert_reply(api_request(url_of(hub, "console/%2e%2e/models/signs.svg"), COMMAND("--path-as-is")), 400, "no file");
}

TEST(bad_and_oversized_requests_get_a_reason)
{
    const running_hub *hub = *state;
    g_autofree char *spaces = g_strnfill(2 << 20, ' ');
    assert_reply(api_call(hub, "api/commands", text_of("@%s", scratch_file("large.json", spaces))), 413, "1 MiB");
    const char *header = text_of("X-Long: %.*sx", 100000, g_strdelimit(spaces, " ", 'x'));
    assert_int_equal(api_request(hub->console, COMMAND("--header", header)).status, 431);
    assert_reply(api_call(hub, "api/commands", "{\"do\":"), 400, "not JSON");
    assert_reply(api_call(hub, "api/commands", "[]"), 400, "object");
    assert_reply(api_call(hub, "api/commands", "{\"do\":\"erase_pupil\",\"pupil\":\"a\",\"relly\":1}"), 400, "relly");
    assert_reply(api_call(hub, "api/stream?rate=nan", NULL), 400, "rate");
    assert_reply(api_call(hub, "api/map?world=999", NULL), 400, "no world");
    assert_reply(api_call(hub, "api/cities?name=..%2Fout", "x"), 400, "name must");
    assert_reply(api_call(hub, "api/cities?name=Letter", "Dear sir"), 400, "that file");
    assert_reply(api_call(hub, "api/commands",
                          "{\"do\":\"save_lesson\",\"name\":\"a\",\"scenario\":{\"version\":1,\"titel\":\"A\"}}"),
                 400, "title");
    assert_reply(api_call(hub, "api/nothing", NULL), 404, "no such");
}

TEST(a_signed_link_opens_only_what_it_names)
{
    const running_hub *hub = *state;
    json_auto_t *answer = api_command(hub, "{\"do\":\"sign_link\",\"link\":\"/api/cities?\"}");
    const char *link = json_text_or(answer, "link", "") + 1;
    assert_reply(api_request(url_of(hub, link), COMMAND("--get")), 200, "harbour");
    assert_int_equal(api_request(url_of(hub, text_of("api/pupils%s", strchr(link, '?'))), COMMAND("--get")).status,
                     401);
    assert_int_equal(api_request(url_of(hub, link), COMMAND("--data", "x")).status, 401);
    const char *forged = text_of("{\"invitation\":\"/api/cities?.%s\"}", strrchr(link, '=') + 1);
    assert_int_equal(api_request(url_of(hub, "api/sign-in"), COMMAND("--data", forged)).status, 400);
}

TEST(a_pass_runs_out_and_cannot_be_prolonged)
{
    g_autofree char *pass = guard_make_pass(SOME_TOKEN, "purpose", 1000);
    assert_true(guard_knows_pass(pass, SOME_TOKEN, "purpose", 1000));
    assert_false(guard_knows_pass(pass, SOME_TOKEN, "purpose", 1001));
    pass[0] = '2';
    assert_false(guard_knows_pass(pass, SOME_TOKEN, "purpose", 1001));
}

TEST(a_tablet_pairs_once_and_only_under_tls)
{
    const running_hub *hub = *state;
    json_auto_t *pairing = api_command(hub, "{\"do\":\"pair\"}");
    g_auto(GStrv) halves =
        g_strsplit(json_text_or(json_array_get(json_object_get(pairing, "ways"), 0), "link", ""), "#invitation=", 2);
    const char *body = text_of("{\"invitation\":\"%s\"}", halves[1]);
    const char *url = text_of("%sapi/sign-in", halves[0]);
    assert_int_equal(api_request(text_of("http%s", url + strlen("https")), COMMAND("--data", body)).status, 0);
    assert_reply(api_request(url, COMMAND("--insecure", "--data", body)), 200, hub->token);
    assert_reply(api_request(url, COMMAND("--insecure", "--data", body)), 400, "has been used");

    GStatBuf status;
    assert_int_equal(g_stat(scratch_path("school/secrets/console-token"), &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
}

static const json_t *find_nearest(const json_t *list, double x, double y)
{
    const json_t *best = NULL;
    double least_m = INFINITY;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        const json_t *place = json_object_get(item, "middle") != NULL ? json_object_get(item, "middle") : item;
        double distance_m = hypot(json_number_at(place, "x") - x, json_number_at(place, "y") - y);
        best = distance_m < least_m ? item : best;
        least_m = fmin(least_m, distance_m);
    }
    return best;
}

static void assert_crossroads(const running_hub *hub, bool is_corrected)
{
    json_auto_t *chart = api_get(hub, "api/map?city=Cross");
    const json_t *north = find_nearest(json_object_get(chart, "roads"), 0, 100);
    const json_t *junction = find_nearest(json_object_get(chart, "junctions"), 0, 0);
    assert_int_equal(json_flag_or(north, "guessed", false), !is_corrected);
    assert_int_equal(json_number_at(north, "limit_kmh") == 35, is_corrected);
    assert_true(json_flag_or(find_nearest(json_object_get(chart, "roads"), 0, -100), "guessed", false));
    assert_int_equal(json_flag_or(junction, "guessed", false), !is_corrected);
    const json_t *entries = json_object_get(junction, "entries");
    assert_int_equal(json_array_size(entries), 4);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        bool is_long_street = fabs(json_number_at(json_array_get(entries, i), "mouth.x")) < 1;
        assert_int_equal(strcmp(json_text_or(json_array_get(entries, i), "sign", ""), "priority") == 0,
                         is_long_street != is_corrected);
    }
}

TEST(corrections_survive_a_map_whose_ids_have_all_changed)
{
    const running_hub *hub = *state;
    assert_reply(api_call(hub, "api/cities?name=Cross", CROSSROADS("1")), 200, "road_km");
    assert_crossroads(hub, false);
    json_decref(api_command(hub, "{\"do\":\"correct\",\"city\":\"Cross\",\"corrections\":["
                                 "{\"lat\":53.001,\"lon\":-6,\"bearing_deg\":0,\"limit_kmh\":35},"
                                 "{\"lat\":53.0002,\"lon\":-6,\"bearing_deg\":180,\"sign\":\"stop\"},"
                                 "{\"lat\":52.9998,\"lon\":-6,\"bearing_deg\":0,\"sign\":\"give_way\"},"
                                 "{\"lat\":54,\"lon\":-6,\"bearing_deg\":0,\"limit_kmh\":20}]}"));
    assert_crossroads(hub, true);
    assert_reply(
        api_call(hub, "api/commands", "{\"do\":\"correct\",\"city\":\"Cross\",\"corrections\":[{\"lat\":53}]}"), 400,
        "lon");
    assert_reply(api_call(hub, "api/cities?name=Cross", CROSSROADS("7")), 200, "stray_correction");
    assert_crossroads(hub, true);
    json_decref(api_command(hub, "{\"do\":\"correct\",\"city\":\"Cross\",\"corrections\":[],\"replace\":true}"));
    assert_crossroads(hub, false);
}

TEST(a_second_start_opens_the_running_console_signed_in)
{
    const running_hub *hub = *state;
    const char *opened = scratch_path("opened");
    const char *opener = scratch_file(
        "xdg-open", text_of("#!/bin/sh\nprintf %%s \"$1\" >'%s.new'; mv '%s.new' '%s'\n", opened, opened, opened));
    g_chmod(opener, 0700);
    assert_runs(COMMAND("env", text_of("PATH=%s:%s", scratch_path(""), g_getenv("PATH")), program_path("causeway-hub"),
                        "serve", "--open", "--listen", "127.0.0.1", "--port", "0", "--data", scratch_path("school")));
    assert_true(wait_for_file(opened, PATIENCE_S));
    g_autofree char *address = NULL;
    assert_true(g_file_get_contents(opened, &address, NULL, NULL));
    assert_true(g_str_has_prefix(address, hub->console));
    assert_null(strstr(address, hub->token));
    const char *body = text_of("{\"invitation\":\"%s\"}", strchr(address, '=') + 1);
    assert_reply(api_request(url_of(hub, "api/sign-in"), COMMAND("--data", body)), 200, hub->token);
}

static bool comes_to_hold(const char *path, const char *phrase)
{
    for (double end_s = clock_now_s() + PATIENCE_S; clock_now_s() < end_s; clock_sleep(POLL_S)) {
        g_autofree char *text = NULL;
        if (g_file_get_contents(path, &text, NULL, NULL) && strstr(text, phrase) != NULL)
            return true;
    }
    return false;
}

TEST(the_stream_tells_each_happening_once_and_does_not_hold_up_the_end)
{
    running_hub *hub = *state;
    process reader = process_start(COMMAND("curl", "--silent", "--no-buffer", "--noproxy", "*", "--oauth2-bearer",
                                           hub->token, url_of(hub, "api/stream?rate=20")));
    assert_true(comes_to_hold(reader.out_path, "event: things\ndata: [{\"world\":"));
    json_decref(api_command(hub, "{\"do\":\"mark\",\"text\":\"two\\u2028lines\"}"));
    json_decref(api_command(hub, "{\"do\":\"pause\"}"));
    assert_true(comes_to_hold(reader.out_path, "\"paused\":true"));

    outcome ending = process_stop(&hub->process, SIGTERM);
    assert_int_equal(ending.status, 0);
    assert_null(strstr(ending.err, hub->token));
    assert_null(strstr(ending.err, "invitation"));
    g_auto(GStrv) pieces = g_strsplit(process_wait(&reader, PATIENCE_S).out, "\"kind\":\"mark\"", -1);
    assert_int_equal(g_strv_length(pieces), 2);
}

/* Waits for the second station to be driving, as that driver of the recording or a later one. */
static json_t *await_driver(const running_hub *hub, json_int_t least_number)
{
    for (double end_s = clock_now_s() + PATIENCE_S; clock_now_s() < end_s; clock_sleep(POLL_S)) {
        json_auto_t *now = api_get(hub, "api/state");
        json_t *station = json_array_get(json_object_get(now, "stations"), 1);
        if (json_integer_value(json_object_get(station, "driver")) >= least_number &&
            !json_flag_or(station, "loading", false))
            return json_incref(station);
    }
    fail_msg("the station never became driver %d", (int)least_number);
    return NULL;
}

static void await_samples_of(const running_hub *hub, const char *name)
{
    g_autofree char *recorded = recording_name(hub->recording);
    const char *path = text_of("api/recording?recording=%s", recorded);
    const char *member = text_of("\"name\":\"%s\",\"pupil\"", name);
    for (double end_s = clock_now_s() + PATIENCE_S; strstr(api_call(hub, path, NULL).body, member) == NULL;
         clock_sleep(POLL_S))
        assert_true(clock_now_s() < end_s);
}

/* The first driver has that name, and lacks no sample. */
static void assert_whole(const char *recording_path, const char *name)
{
    error err;
    recording *source = recording_open(recording_path, &err);
    assert_that(source != NULL, "%s", err.message);
    const recording_contents *contents = recording_contents_of(source);
    const recorded_driver *who = contents->drivers;
    assert_string_equal(who->name, name);
    size_t count = 0;
    sample_run run = {0};
    double t = -INFINITY;
    while (recording_samples_after(source, who, t, &run, &err) && run.count > 0) {
        for (size_t i = 0; i < run.count; i++)
            assert_int_equal(run.items[i].number, count++);
        t = run.items[run.count - 1].motion.t;
    }
    assert_true(count > 0 && count == who->sample_count);
    recording_close(source);
}

TEST(the_recording_that_is_being_written_cannot_be_deleted)
{
    const running_hub *hub = *state;
    g_autofree char *name = recording_name(hub->recording);
    assert_reply(api_call(hub, "api/commands", text_of("{\"do\":\"delete_recordings\",\"recordings\":[\"%s\"]}", name)),
                 400, "in use");
    assert_refuses(COMMAND("causeway-hub", "recordings", "delete", name, "--yes", "--data", scratch_path("school")), 1,
                   "in use");
    assert_reply(api_call(hub, text_of("api/recording?recording=%s", name), NULL), 200, "stages");
    assert_reply(api_call(hub, text_of("api/recording?recording=../recordings/%s", name), NULL), 400, "no recording");
}

TEST(a_pupil_who_is_erased_while_seated_leaves_no_trace_and_no_gap_in_anothers_drive)
{
    const char *name = "李明";
    running_hub hub = hub_start(COMMAND("--city", "pad", "--data", scratch_path("erasing")));
    process other = process_start(COMMAND("causeway-station", "--hub", hub.address, "--name", "Other", "--headless"));
    await_samples_of(&hub, "Other");
    process rig = process_start(COMMAND("causeway-station", "--hub", hub.address, "--name", "Rig", "--headless"));
    json_auto_t *station = await_driver(&hub, 2);
    json_decref(api_command(&hub, text_of("{\"do\":\"save_pupil\",\"name\":\"%s\"}", name)));
    json_decref(api_command(
        &hub, text_of("{\"do\":\"seat\",\"station\":%.0f,\"pupil\":\"%s\"}", json_number_at(station, "id"), name)));
    await_samples_of(&hub, name);

    /* The mark is still on its way to the disk when the erasure is asked for. */
    assert_refuses(COMMAND("causeway-hub", "pupils", "erase", name, "--yes", "--data", scratch_path("erasing")), 1,
                   "console");
    json_decref(api_command(&hub, text_of("{\"do\":\"mark\",\"text\":\"Ask %s\"}", name)));
    json_decref(api_command(&hub, text_of("{\"do\":\"erase_pupil\",\"pupil\":\"%s\"}", name)));
    json_decref(api_command(&hub, "{\"do\":\"load\",\"city\":\"pad\"}"));
    json_decref(await_driver(&hub, 5));
    process reader = process_start(COMMAND("curl", "--silent", "--no-buffer", "--noproxy", "*", "--oauth2-bearer",
                                           hub.token, url_of(&hub, "api/stream")));
    assert_true(comes_to_hold(reader.out_path, "event: things"));
    process_stop(&rig, SIGTERM);
    process_stop(&other, SIGTERM);
    assert_int_equal(process_stop(&hub.process, SIGTERM).status, 0);
    assert_null(strstr(process_wait(&reader, PATIENCE_S).out, name));
    assert_int_equal(process_run(COMMAND("grep", "--recursive", "--quiet", name, scratch_path("erasing"))).status, 1);
    assert_runs(COMMAND("causeway-hub", "check", hub.recording));
    assert_whole(hub.recording, "Other");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_request_of_the_api_needs_the_token),
        cmocka_unit_test(other_sites_are_refused_even_with_the_token),
        cmocka_unit_test(pages_come_with_a_strict_policy_and_only_from_their_folder),
        cmocka_unit_test(bad_and_oversized_requests_get_a_reason),
        cmocka_unit_test(a_signed_link_opens_only_what_it_names),
        cmocka_unit_test(a_pass_runs_out_and_cannot_be_prolonged),
        cmocka_unit_test(a_tablet_pairs_once_and_only_under_tls),
        cmocka_unit_test(corrections_survive_a_map_whose_ids_have_all_changed),
        cmocka_unit_test(a_second_start_opens_the_running_console_signed_in),
        cmocka_unit_test(the_recording_that_is_being_written_cannot_be_deleted),
        cmocka_unit_test(the_stream_tells_each_happening_once_and_does_not_hold_up_the_end),
        cmocka_unit_test(a_pupil_who_is_erased_while_seated_leaves_no_trace_and_no_gap_in_anothers_drive),
    };
    return cmocka_run_group_tests(tests, start_hub, free_hub);
}
