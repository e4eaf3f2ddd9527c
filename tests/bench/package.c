/* Builds from a clone, installs the Debian package into a clean root that has only what it declares, and uses both
 * installations as a newcomer would. It needs root and takes minutes; tests/system/installed.c is the short form. */

#include "support/bench.h"
#include "support/places.h"
#include "support/process.h"
#include "support/testing.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PATIENCE_S 1800.0

static double seconds_for(const char *script)
{
    process shell = process_start(COMMAND("bash", "-euc", script, source_path(""), scratch_path("")));
    outcome result = process_wait(&shell, PATIENCE_S);
    size_t length = strlen(result.err);
    assert_that(result.status == 0, "%s\nended with %d: %s", script, result.status,
                result.err + (length > 4000 ? length - 4000 : 0));
    return result.wall_s;
}

int main(int argc, char **argv)
{
    if (bench_is_short(argc, argv) || geteuid() != 0) {
        puts("The package is tried only by `./run bench package`, as root.");
        return 77;
    }
    bench_table("Installing, in seconds", "");
    bench_row("Clone, build and package",
              seconds_for("cd \"$1\"; git clone -q \"file://$0\" clone; cmake -S clone -B built -G Ninja "
                          "-DBUILD_TESTING=OFF; cmake --build built; cd built; cpack; mv ./*.deb ../causeway.deb"),
              NAN, "");
    bench_row("Build the hub alone, with no SDL or OpenGL",
              seconds_for("cd \"$1\"; cmake -S clone -B alone -G Ninja -DCAUSEWAY_RIG_PROGRAMS=OFF; cmake --build "
                          "alone; cmake --install alone --prefix \"$PWD/hub alone\"; \"hub alone/bin/causeway-hub\" "
                          "--version; ! grep -qE 'lSDL2|lepoxy' alone/CMakeCache.txt"),
              NAN, "");
    bench_row("Install to a prefix, remove the source, and use",
              seconds_for("cd \"$1\"; cmake --install built --prefix \"$PWD/my programs\"; cp clone/tests/first-use .; "
                          "rm -rf clone built; ./first-use \"$PWD/my programs/bin\" work"),
              NAN, "");
    bench_row(
        "Make a clean root with the package, and use it",
        seconds_for(
            "cd \"$1\"; chmod a+rx .; . /etc/os-release; cat /etc/apt/sources.list.d/$ID.sources "
            ">apt.sources;mmdebstrap --variant=apt --include=\"$PWD/causeway.deb\" "
            "--hook-dir=/usr/share/mmdebstrap/hooks/file-mirror-automount --customize-hook='copy-in first-use /tmp' "
            "--customize-hook='chroot \"$1\" setpriv --reuid=1000 --regid=1000 --clear-groups env -i HOME=/tmp/home "
            "PATH=/usr/bin /tmp/first-use /usr/bin /tmp/home' \"$VERSION_CODENAME\" /dev/null apt.sources"),
        NAN, "");
    return 0;
}
