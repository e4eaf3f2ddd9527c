/* crowd_stations PORT CITY COUNT: a class too large to run as real processes, until it is killed or loses its hub. Each
 * station reports as a real one does, and has a picture of the usual size. The join code is in the environment. */

#include "base/random.h"
#include "draw/picture.h"
#include "server/library.h"
#include "support/network/crowd.h"
#include "support/testing.h"
#include "transport/join_code.h"

#include <glib.h>

#define PLATOONS_APART_M 150.0

enum {
    PLATOONS_IN_ROW = 5,
    PICTURE_WIDTH = 320,
    PICTURE_HEIGHT = 180,
    GRAIN = 24, /* of noise, which brings the JPEG to about the size of a street's */
};

static note make_picture(void)
{
    static uint8_t rgb[PICTURE_HEIGHT][PICTURE_WIDTH * RGB_SIZE];
    random_source random = {0};
    for (size_t row = 0; row < PICTURE_HEIGHT; row++)
        for (size_t byte = 0; byte < sizeof rgb[row]; byte++)
            rgb[row][byte] = (uint8_t)((double)row + random_between(&random, 0, GRAIN));
    note made = {.kind = REPORT_PICTURE};
    made.bytes = picture_as_jpeg(&(picture){PICTURE_WIDTH, PICTURE_HEIGHT, rgb[0]}, &made.size);
    return made;
}

int main(int argc, char **argv)
{
    assert_that(argc == 4, "give the port, the city and how many stations");
    error err;
    library *cities = library_create();
    const school_city *town = library_open_city(cities, argv[2], &err);
    assert_that(town != NULL, "%s", err.message);
    size_t platoon_count = strtoul(argv[3], NULL, 10) / PLATOON_SIZE;
    g_autofree lap *laps = g_new(lap, platoon_count);
    for (size_t index = 0; index < platoon_count; index++) {
        div_t place = div((int)index, PLATOONS_IN_ROW);
        laps[index] =
            (lap){.centre = xy_scale((xy){place.rem, place.quot}, PLATOONS_APART_M), .radius_m = 45, .speed_m_s = 8};
    }
    note view = make_picture();
    crowd *stations = crowd_join(&(crowd_options){.port = (uint16_t)strtoul(argv[1], NULL, 10),
                                                  .code = g_getenv(JOIN_CODE_VARIABLE),
                                                  .may_be_lost = true,
                                                  .city = town->offer.digest,
                                                  .sends_samples = true,
                                                  .picture = view,
                                                  .platoon_count = platoon_count,
                                                  .laps = laps});
    while (!crowd_is_lost(stations))
        crowd_run(stations, 1);
    crowd_free(stations);
    g_free((void *)view.bytes);
    library_free(cities);
    return EXIT_SUCCESS;
}
