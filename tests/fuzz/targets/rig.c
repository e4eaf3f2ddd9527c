/* Rig files and personal profiles. */
#include "fuzz/fuzz.h"
#include "rig/profile.h"

int fuzz_one(const uint8_t *bytes, size_t size)
{
    const char *path = fuzz_file(bytes, size);
    error err;
    rig_setup setup;
    profile adapted;
    if (setup_load(&setup, path, &err)) {
        REQUIRE(fabs(force_for_device(&setup.force, 1)) <= 1 && fabs(force_resting_centring(&setup.force)) <= 1);
        REQUIRE(setup.force.rate_hz > 0 && is_believable(setup.force.rate_hz));
    } else if (profile_load(&adapted, path, &err)) {
        REQUIRE(adapted.force_limit >= 0 && adapted.force_limit <= 1);
        REQUIRE(setup_load(&setup, SAMPLES "version-1.rig.ini", &err));
        profile_apply(&adapted, &setup, &err);
    }
    return 0;
}
