// What a stranger does: clone, build, install, and throw the source away.
#include "support/check.h"
#include "support/shell.h"

static void an_install_outlives_its_source(void **state) {
    (void)state;
    // A repository of the files as they are now, committed or not.
    shell_ok("export GIT_DIR=\"$PWD/rt.git\" && git init -q --bare &&"
             " export GIT_WORK_TREE='" SOURCE_DIR "' && git add --all &&"
             " git -c user.name=test -c user.email=test@example.org commit -qm Snapshot");
    shell_ok("git clone -q \"file://$PWD/rt.git\" 'the source'");
    // Unoptimised, only to save time.
    shell_ok("cmake -S 'the source' -B build -DRT_BUILD_TESTS=OFF -DCMAKE_BUILD_TYPE=None"
             " -DCMAKE_INSTALL_PREFIX=\"$PWD/prefix\" -DCMAKE_INSTALL_LIBDIR=lib");
    shell_ok("cmake --build build --parallel $(nproc) > log && cmake --install build");
    shell_ok("rm -rf rt.git 'the source' build");

    // This scene has a texture, and Vulkan needs the shaders.
    shell_ok("prefix/bin/rt planet --backend cpu --width 32 --spp 4 -o installed.pfm");
    shell_ok("rt planet --backend cpu --width 32 --spp 4 -o built.pfm");
    shell_ok("rt diff installed.pfm built.pfm --max-rmse 0.01");
    shell_ok("prefix/bin/rt vecadd --backend vulkan --n 1000");
    shell_ok("export PKG_CONFIG_PATH=prefix/lib/pkgconfig LD_LIBRARY_PATH=prefix/lib &&"
             " cc prefix/share/doc/rtrender/examples/two_views.c -o two_views"
             " $(pkg-config --cflags --libs rtrender) && ./two_views && test -s right.png");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_install_outlives_its_source)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
