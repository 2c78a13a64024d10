#include <rt/rt.h>

const char *rt_version(void) {
    return RT_VERSION;
}
