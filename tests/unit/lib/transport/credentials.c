#include "transport/credentials.h"

#include "base/paths.h"
#include "support/places.h"
#include "support/testing.h"
#include "transport/gate.h"
#include "transport/line.h"

#include "base/clock.h"

#include <glib.h>
#include <string.h>

#define PATIENCE_S 20.0

TEST(a_code_is_read_however_it_is_typed_or_pasted)
{
    const char *const forms[] = {"10ABC-DEFGH-JKMNP-QRSTV", " loabc defgh jkmnp qrstv\r\n", "IOABCDEFGHJKMNPQRSTV",
                                 "\uFEFF10ABC\u2013DEFGH\u2011JKMNP\u00A0QRSTV", "１０ＡＢＣ－DEFGH-JKMNP-QRSTV"};
    join_code code;
    error err;
    for (size_t index = 0; index < G_N_ELEMENTS(forms); index++) {
        char text[JOIN_CODE_TEXT_CAPACITY];
        assert_that(join_code_parse(&code, forms[index], &err), "%s: %s", forms[index], err.message);
        join_code_format(&code, text);
        assert_string_equal(text, forms[0]);
    }
    const char *const wrong[] = {"", "10ABC-DEFGH-JKMNP-QRST", "10ABC-DEFGH-JKMNP-QRSTVW", "10ABC-DEFGH-JKMNP-QRSTU",
                                 "\xFF"};
    for (size_t index = 0; index < G_N_ELEMENTS(wrong); index++) {
        assert_false(join_code_parse(&code, wrong[index], &err));
        assert_null(strstr(err.message, "DEFGH"));
    }
}

static hub_credentials make_hub(hub_key_options options)
{
    hub_credentials hub;
    error err;
    assert_that(hub_credentials_make(&hub, &options, &err), "%s", err.message);
    return hub;
}

static bool makes_station(credentials *station, const hub_credentials *whose_code, const hub_credentials *shown)
{
    join_code code;
    error err;
    assert_true(join_code_parse(&code, whose_code->code, &err));
    return station_credentials_make(station, &code, &shown->tls.own.certificate, &err);
}

static bool connects(const credentials *hub, const credentials *station, double patience_s)
{
    error err;
    const gate *opened = gate_open(hub, 0, 1, &err);
    assert_that(opened != NULL, "%s", err.message);
    hub_line *line = hub_line_open(&(hub_address){LOOPBACK_HOST, gate_port(opened)}, station, &err);
    line_event event;
    for (double end_s = clock_now_s() + patience_s; !hub_line_reaches_desk(line) && clock_now_s() < end_s;)
        hub_line_wait(line, end_s, &event);
    bool has_connected = hub_line_reaches_desk(line);
    hub_line_retire(line);
    return has_connected;
}

TEST(one_who_knows_the_code_cannot_pose_as_the_hub)
{
    hub_credentials hub = make_hub((hub_key_options){0});
    hub_credentials impostor = make_hub((hub_key_options){0});
    impostor.tls.peer = hub.tls.peer;
    credentials station;
    assert_false(makes_station(&station, &hub, &impostor));
    assert_true(makes_station(&station, &hub, &hub));
    assert_true(connects(&hub.tls, &station, PATIENCE_S));
    assert_false(connects(&impostor.tls, &station, 1));
}

TEST(the_code_outlasts_a_new_address_and_a_damaged_key_is_never_replaced_in_silence)
{
    hub_credentials hub = make_hub((hub_key_options){.is_kept = true});
    assert_string_equal(make_hub((hub_key_options){.is_kept = true, .listen_host = "10.0.0.2"}).code, hub.code);

    g_autofree char *path = path_in_config(HUB_KEY_FILE);
    assert_true(g_file_set_contents(path, "[hub]\nversion = 1\nseed = 12\n", -1, NULL));
    error err;
    assert_false(hub_credentials_make(&hub, &(hub_key_options){.is_kept = true}, &err));
    assert_non_null(strstr(err.message, "--renew"));
}

TEST(a_host_name_takes_the_place_of_a_number_that_it_leads_to)
{
    hub_address address = {LOOPBACK_HOST, 7420};
    hub_address_prefer_name(&address, "", PATIENCE_S);
    assert_string_equal(address.host, LOOPBACK_HOST);
    hub_address_prefer_name(&address, "localhost", PATIENCE_S);
    assert_string_equal(address.host, "localhost");
    assert_int_equal(address.port, 7420);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_code_is_read_however_it_is_typed_or_pasted),
        cmocka_unit_test(one_who_knows_the_code_cannot_pose_as_the_hub),
        cmocka_unit_test(the_code_outlasts_a_new_address_and_a_damaged_key_is_never_replaced_in_silence),
        cmocka_unit_test(a_host_name_takes_the_place_of_a_number_that_it_leads_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
