/* The console's HTTP server, with connections that are too many, silent or slow. */
#include "base/clock.h"
#include "support/api.h"
#include "support/places.h"
#include "support/testing.h"
#include "transport/credentials.h"
#include "web/web.h"

#include <arpa/inet.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#define PATIENCE_S 120
#define GREETING "GET /hello HTTP/1.1\r\nHost: localhost\r\n\r\n"

static json_t *greet(G_GNUC_UNUSED void *context, G_GNUC_UNUSED web_request *request, G_GNUC_UNUSED error *err)
{
    return json_string("hello");
}

static json_t *greet_slowly(void *context, web_request *request, error *err)
{
    clock_sleep(2.5);
    return greet(context, request, err);
}

static const web_route routes[] = {
    {"/hello", greet, .is_public = true}, {"/slow", greet_slowly, .is_public = true}, {0}};

static web_server *serve(web_options options)
{
    options.address = "127.0.0.1";
    options.token = "token";
    options.routes = routes;
    error err;
    web_server *server = web_open(&options, &err);
    assert_that(server != NULL, "%s", err.message);
    return server;
}

static int dial(const web_server *server)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(web_port(server)), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int line = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(connect(line, (struct sockaddr *)&address, sizeof address), 0);
    return line;
}

/* Whether the server says something, as against hanging up. */
static bool speaks(int line)
{
    char bytes[BUFSIZ];
    assert_int_equal(poll(&(struct pollfd){line, POLLIN, 0}, 1, PATIENCE_S * 1000), 1);
    return read(line, bytes, sizeof bytes) > 0;
}

static bool is_greeted(int line)
{
    send(line, GREETING, strlen(GREETING), MSG_NOSIGNAL);
    return speaks(line);
}

static void hang_up(const int *lines, size_t count)
{
    for (size_t i = 0; i < count; i++)
        close(lines[i]);
}

TEST(one_connection_too_many_is_turned_away_until_another_has_gone)
{
    web_server *server = serve((web_options){.idle_limit_s = 10 * PATIENCE_S});
    int lines[WEB_MOST_CONNECTIONS + 1];
    for (size_t i = 0; i <= WEB_MOST_CONNECTIONS; i++)
        lines[i] = dial(server);
    assert_true(is_greeted(lines[WEB_MOST_CONNECTIONS - 1]));
    assert_false(is_greeted(lines[WEB_MOST_CONNECTIONS]));
    assert_true(is_greeted(lines[0]));

    hang_up(lines, 1);
    const char *url = text_of("http://127.0.0.1:%u/hello", web_port(server));
    for (double end_s = clock_now_s() + PATIENCE_S; api_request(url, COMMAND("--get")).status != 200;)
        assert_true(clock_now_s() < end_s);
    hang_up(lines + 1, WEB_MOST_CONNECTIONS);
    web_close(server);
}

TEST(one_tablet_cannot_take_the_others_connections)
{
    hub_credentials keys;
    error err;
    assert_that(hub_credentials_make(&keys, &(hub_key_options){0}, &err), "%s", err.message);
    web_server *server = serve((web_options){.certificate_pem = keys.tls.own.certificate.pem,
                                             .key_pem = keys.tls.own.key_pem,
                                             .idle_limit_s = 10 * PATIENCE_S});
    int lines[WEB_MOST_CONNECTIONS_OF_A_TABLET];
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        lines[i] = dial(server);
    const char *url = text_of("https://127.0.0.1:%u/hello", web_port(server));
    assert_int_equal(api_request(url, COMMAND("--insecure", "--interface", "127.0.0.1")).status, 0);
    assert_int_equal(api_request(url, COMMAND("--insecure", "--interface", "127.0.0.3")).status, 200);
    hang_up(lines, G_N_ELEMENTS(lines));
    web_close(server);
}

TEST(silence_closes_a_connection_also_in_the_middle_of_a_request)
{
    web_server *server = serve((web_options){.idle_limit_s = 1});
    int lines[] = {dial(server), dial(server)};
    send(lines[1], GREETING, strlen(GREETING) / 2, MSG_NOSIGNAL);
    assert_false(speaks(lines[0]) || speaks(lines[1]));
    hang_up(lines, G_N_ELEMENTS(lines));
    web_close(server);
}

TEST(work_that_outlasts_the_idle_limit_is_still_answered)
{
    web_server *server = serve((web_options){.idle_limit_s = 2});
    api_reply reply = api_request(text_of("http://127.0.0.1:%u/slow", web_port(server)), COMMAND("--get"));
    assert_string_equal(reply.body, "\"hello\"");
    web_close(server);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_connection_too_many_is_turned_away_until_another_has_gone),
        cmocka_unit_test(one_tablet_cannot_take_the_others_connections),
        cmocka_unit_test(silence_closes_a_connection_also_in_the_middle_of_a_request),
        cmocka_unit_test(work_that_outlasts_the_idle_limit_is_still_answered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
