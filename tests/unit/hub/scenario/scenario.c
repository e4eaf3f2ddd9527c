#include "scenario/plan.h"

#include "import/resolve.h"
#include "support/class/hazard_trial.h"
#include "support/class/learner_rig.h"
#include "support/driving/sketch.h"
#include "support/places.h"
#include "support/process.h"
#include "support/testing.h"

#define HEAD "{'version':1,'title':'Trial',\n"

static city *open_city(const char *name)
{
    error err;
    g_autofree char *path = city_resolve(name, &err);
    city *town = path != NULL ? city_open(path, &err) : NULL;
    assert_that(town != NULL, "%s", err.message);
    return town;
}

static const char *refusal_of(const char *text, const city *town)
{
    error err = {""};
    scenario *script = scenario_load(scenario_written(text), NULL, &err);
    plan *places = script != NULL && town != NULL ? plan_create(script, town, &err) : NULL;
    plan_free(places);
    scenario_free(script);
    return text_of("%s", err.message);
}

static void assert_refused(const char *text, const city *town, const char *expected)
{
    const char *said = refusal_of(text, town);
    assert_that(strstr(said, expected) != NULL, "wanted \"%s\", and got \"%s\"", expected, said);
}

TEST(a_mistake_is_given_its_line_its_field_and_the_nearest_word)
{
    static const char *const cases[][2] = {
        {HEAD "'trafic':3}", "trial.json:2: trafic: there is no field \"trafic\"; did you mean \"traffic\"?"},
        {HEAD "'summary':'a \\' [, {',\n'events':[{'do':[{'do':'hold'}]},\n{'do':[{'do':'hazard',\n'kind':'chlid'}]}]}",
         ":5: events[1].do[0].kind: there is no choice \"chlid\"; did you mean \"child\"?"},
        {HEAD "'events':[{'do':[\n{'do':'sya','text':'x'}]}]}",
         ":3: events[0].do[0].do: there is no choice \"sya\"; did you mean \"say\"?"},
        {HEAD "'seats':[{'speed':30}]}", "did you mean \"speed_kmh\"?"},
        {HEAD "\r\n\r\n'rain':70}", ":4: rain: it must be from 0 to 1, and is 70"},
        {HEAD "'hour':'9,5'}", "hour: it must be a number, with no quotes"},
        {HEAD "'Hour':9,\n'HOUR':10}", ":3: HOUR: \"hour\" is given twice"},
        {HEAD "'Seats':[{'Speed KMH':9,\n'Prak':true}]}", ":3: seats[0].prak: there is no field"},
        {HEAD "'actors':[{'name':'Van','body':'van'},\n{'name':'van','body':'van'}]}",
         ":3: actors[1].name: actors[0] has this name too"},
        {HEAD "'seats':[\n{'start':{'lat':1}}]}", ":3: seats[0].start: it needs \"lon\""},
        {HEAD "'seats':[true]}", "seats: it must be an object"},
        {HEAD "'events':[{'name':'start','do':[{'do':'hold'}]},\n{'when':{'after':'strat'},'do':[{'do':'hold'}]}]}",
         ":3: events[1].when.after: there is no event \"strat\"; did you mean \"start\"?"},
        {HEAD "'parameters':{'gap_s':1},\n'hour':'$gap'}",
         ":3: hour: there is no parameter \"gap\"; did you mean \"gap_s\"?"},
        {HEAD "'hour':9,\n}", "remove the comma before it"},
        {HEAD "'hour':9,\n'hour':10}", ":3: duplicate object key"},
        {"{'version':2,'novelty':1}", "from a newer Causeway"},
        {HEAD "'rain':0,7}", ":2: string or '}' expected near '7'; write decimals with a point"},
        {HEAD "'city':'maps\\dublin.osm'}", "write / in a path"},
        {"```json\n{}\n```", "remove the lines of ```"},
        {"\n", "the file is empty"},
        {"[]", "it must be an object"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++)
        assert_refused(cases[index][0], NULL, cases[index][1]);
}

TEST(a_file_reads_the_same_with_a_byte_order_mark_or_in_utf_16)
{
    const char *text = "{\"version\":1.0,\"title\":\"Straße 李\"}";
    gsize size = 0;
    g_autofree char *wide = g_convert(text, -1, "UTF-16", "UTF-8", NULL, &size, NULL);
    const char *marked = text_of("\xef\xbb\xbf%s", text);
    error err;
    scenario *both[] = {scenario_parse("a", wide, size, NULL, &err),
                        scenario_parse("b", marked, strlen(marked), NULL, &err)};
    for (size_t index = 0; index < COUNT_OF(both); index++) {
        assert_that(both[index] != NULL, "%s", err.message);
        assert_string_equal(both[index]->title, "Straße 李");
        scenario_free(both[index]);
    }
}

TEST(a_file_reads_the_same_however_its_keys_and_words_are_typed)
{
    const char *typed = scenario_written(
        "{'Version':'1','TITLE':'Trial',' City ':'Pad','Parameters':{'Wet':0.25},'Rain':'$WET','Examiner':'Quiet',"
        "'Looks':'True','Ignore':['Red Light'],'Actors':[{'Name':'Überholer','Body':'VAN','Ahead-Of-Seat':' 1'}],"
        "'Events':[{'Name':7,'For':'All','Do':[{'Do':'Drive','Actor':'überholer','Left M':'-1.5'}]},"
        "{'When':{'After':'7','Arrived':'TRUE'},'Do':[{'DO':'Command','Command':{'Do':'Mark','Text':'Go'}}]}]}");
    json_auto_t *given = json_pack("{sf}", "wET", 0.5);
    error err;
    scenario *script = scenario_load(typed, given, &err);
    assert_that(script != NULL, "%s", err.message);
    g_autofree char *clean =
        g_strdup("{'version':1,'title':'Trial','city':'Pad','parameters':{'wet':0.5},'rain':0.5,'examiner':'quiet',"
                 "'looks':true,'ignore':['red_light'],'actors':[{'name':'Überholer','body':'van','ahead_of_seat':1}],"
                 "'events':[{'name':'7','for':'all','do':[{'do':'drive','actor':'Überholer','left_m':-1.5}]},"
                 "{'when':{'after':'7','arrived':true},'do':[{'do':'command','command':{'do':'mark','text':'Go'}}]}]}");
    json_auto_t *expected = json_loads(g_strdelimit(clean, "'", '"'), 0, NULL);
    assert_true(json_equal(script->file.root, expected));
    assert_string_equal(script->city, "pad");
    scenario_free(script);
    script = scenario_load("Hazard Perception", NULL, &err);
    assert_string_equal(script != NULL ? script->name : err.message, "hazard-perception");
    scenario_free(script);
}

TEST(parameters_are_filled_in_and_then_checked)
{
    const char *path = scenario_written(HEAD "'parameters':{'wet':0.25},'rain':'$wet','summary':'$5 a day'}");
    json_auto_t *wetter = json_pack("{sf}", "wet", 0.75), *absurd = json_pack("{sf}", "wet", 7.0),
                *other = json_pack("{si}", "wte", 1);
    error err;
    scenario *script = scenario_load(path, wetter, &err);
    assert_that(script != NULL, "%s", err.message);
    assert_near(script->conditions.rain, 0.75, 0);
    assert_string_equal(script->summary, "$5 a day");
    scenario_free(script);
    assert_null(scenario_load(path, absurd, &err));
    assert_null(scenario_load(path, other, &err));
    assert_non_null(strstr(err.message, "did you mean \"wet\""));
}

TEST(a_damaged_file_is_read_or_refused_in_one_line)
{
    g_autofree char *whole = NULL;
    gsize size = 0;
    assert_true(g_file_get_contents(source_path("assets/scenarios/car-following.json"), &whole, &size, NULL));
    random_source random = {7};
    size_t refused = 0;
    for (int round = 0; round < 300; round++) {
        g_autofree char *damaged = g_strdup(whole);
        damaged[random_below(&random, (uint32_t)size)] = "\"{}[],:$0-e\\x\xff"[random_below(&random, 14)];
        error err;
        scenario *script = scenario_parse("damaged", damaged, size, NULL, &err);
        assert_true(script != NULL || g_str_has_prefix(err.message, "damaged"));
        refused += script == NULL;
        scenario_free(script);
    }
    assert_between((double)refused, 150, 299);
}

/* The avenue runs along y = 0, and "Street n" along x = 250 n - 2500. */
TEST(places_are_found_by_street_and_by_latitude_and_longitude)
{
    city *town = open_city(avenue_map());
    lat_lon goal = projection_to_globe(&town->origin, (xy){-1500, 100});
    error err;
    scenario *script = scenario_load(
        scenario_written(
            text_of(HEAD "'seats':[{'start':{'street':'the avenue','at':'Street 2','towards':'east','before_m':100},"
                         "'route':[{'lat':%.8f,'lon':%.8f}]}]}",
                    goal.latitude_deg, goal.longitude_deg)),
        NULL, &err);
    plan *places = script != NULL ? plan_create(script, town, &err) : NULL;
    assert_that(places != NULL, "%s", err.message);
    const itinerary *first = plan_seat(places, 0), *second = plan_seat(places, 1);
    assert_between(first->start.at.x, -2000 - 100 - 20, -2000 - 100);
    assert_between(first->start.at.y, -3, -1);
    assert_near(first->start.heading_rad, 0, 0.01);
    assert_between(xy_distance(xy_of(journey_pose_at(first->way, first->end_m).at), (xy){-1500, 100}), 0, 3);
    assert_near(first->end_m - first->start_m, -1500 - first->start.at.x + 100, 10);
    assert_between(first->start.at.x - second->start.at.x, 8, 20);
    /* A class of 20 queues back across a junction. */
    for (unsigned position = 1; position < 20; position++)
        assert_between(plan_seat(places, position - 1)->start.at.x - plan_seat(places, position)->start.at.x, 13, 60);
    plan_free(places);
    scenario_free(script);

    assert_refused(HEAD "'seats':[{'start':{\n'street':'The Avneue'}}]}", town,
                   ":3: seats[0].start.street: this city has no street \"The Avneue\"; did you mean \"The Avenue\"?");
    assert_refused(HEAD "'seats':[{'start':{'street':'Street 2','at':'Street 3'}}]}", town, "that the streets meet");
    assert_refused(HEAD "'seats':[{'start':{'x':-2375,'y':120}}]}", town, "no road within 40 m");
    assert_refused(HEAD "'seats':[{'start':{'find':'roundabout'}}]}", town, "this city has no roundabout");
    assert_refused(HEAD "'seats':[{'start':{'find':'road','x':0,'y':0}}]}", town, "give exactly one of");
    city_close(town);
}

TEST(straight_on_at_a_roundabout_is_the_exit_opposite)
{
    sketch map = sketch_begin(IN_GERMANY);
    sketch_way(&map, "20,0 14,14 0,20 -14,14 -20,0 -14,-14 0,-20 14,-14 20,0", "highway=primary&junction=roundabout");
    const char *const arms[] = {"-300,0 -20,0", "20,0 300,0", "0,-300 0,-20", "0,20 0,300"};
    for (size_t arm = 0; arm < COUNT_OF(arms); arm++)
        sketch_way(&map, arms[arm], "highway=primary&lanes=2");
    city *town = open_city(scratch_file("ring.osm", sketch_to_xml(&map)));
    error err;
    scenario *script = scenario_load(scenario_written(HEAD "'seats':[{'start':{'x':-200,'y':-2,'towards':'east'},"
                                                           "'route':[{'find':'straight_on','beyond_m':400}]}]}"),
                                     NULL, &err);
    plan *places = script != NULL ? plan_create(script, town, &err) : NULL;
    assert_that(places != NULL, "%s", err.message);
    xyz end = journey_pose_at(plan_seat(places, 0)->way, plan_seat(places, 0)->end_m).at;
    assert_between(end.x, 200 - (M_PI - 2) * 20 - 5, 200); /* half of the ring is longer than the way across it */
    assert_between(end.y, -3, -1);
    plan_free(places);
    scenario_free(script);
    city_close(town);
}

/* The only way to the start is 40 m of a one-way street. */
TEST(a_class_with_no_room_behind_the_start_lines_up_ahead_of_it)
{
    sketch map = sketch_begin(IN_GERMANY);
    sketch_way(&map, "-400,0 -250,0 400,0", "highway=primary&oneway=yes&lanes=1");
    sketch_way(&map, "-250,-100 -250,0 -250,100", "highway=residential");
    city *town = open_city(scratch_file("one-way.osm", sketch_to_xml(&map)));
    error err;
    scenario *script =
        scenario_load(scenario_written(HEAD "'seats':[{'start':{'x':-360,'y':0},'route':[{'x':100,'y':0}]}],"
                                            "'actors':[{'name':'lead','body':'van','ahead_of_seat':1,'ahead_m':30}]}"),
                      NULL, &err);
    plan *places = script != NULL ? plan_create(script, town, &err) : NULL;
    assert_that(places != NULL, "%s", err.message);
    for (unsigned position = 0; position < 16; position++) {
        const itinerary *own = plan_seat(places, position);
        assert_between(fabs(own->start.at.x - plan_actor(places, 0)->start.at.x), 6, 400);
        assert_between(fabs(own->start.at.x + 250), 4, 400);
        assert_near(own->start.at.y, 0, 0.1);
        for (unsigned other = 0; other < position; other++) {
            double lead_m = own->start.at.x - plan_seat(places, other)->start.at.x;
            assert_between(fabs(lead_m), 13, 400);
            assert_between(copysign(1, lead_m) * (own->end_m - plan_seat(places, other)->end_m), 13, 400);
        }
    }
    plan_free(places);
    scenario_free(script);
    city_close(town);
}

TEST(check_passes_a_bundled_lesson_and_names_an_unknown_command)
{
    assert_runs(COMMAND("causeway-hub", "check", source_path("assets/scenarios/causal-demo.json")));
    const char *path = scenario_written(
        HEAD "'city':'pad','events':[{'do':[{'do':'command',\n'command':{'do':'mark','txet':'x'}}]}]}");
    assert_refuses(COMMAND("causeway-hub", "check", path), 1, "trial.json:3: events[0].do[0].command");
    assert_refuses(
        COMMAND("causeway-hub", "serve", "--listen", "127.0.0.1", "--port", "0", "--scenario", "roundabuots"), 1,
        "did you mean \"roundabouts\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mistake_is_given_its_line_its_field_and_the_nearest_word),
        cmocka_unit_test(a_file_reads_the_same_with_a_byte_order_mark_or_in_utf_16),
        cmocka_unit_test(a_file_reads_the_same_however_its_keys_and_words_are_typed),
        cmocka_unit_test(parameters_are_filled_in_and_then_checked),
        cmocka_unit_test(a_damaged_file_is_read_or_refused_in_one_line),
        cmocka_unit_test(places_are_found_by_street_and_by_latitude_and_longitude),
        cmocka_unit_test(straight_on_at_a_roundabout_is_the_exit_opposite),
        cmocka_unit_test(a_class_with_no_room_behind_the_start_lines_up_ahead_of_it),
        cmocka_unit_test(check_passes_a_bundled_lesson_and_names_an_unknown_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
