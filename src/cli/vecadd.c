// rt vecadd: the plain compute stage.
#include <inttypes.h>
#include <stdio.h>

#include "commands.h"
#include "opener.h"
#include "options.h"

enum { DEFAULT_ELEMENTS = 1 << 24 };

static ExitCode run_on(rt_device *device, const Arguments *arguments) {
    const rt_vector_op op = (rt_vector_op)arguments->op.value;
    const uint64_t n = arguments->n.given ? arguments->n.value : DEFAULT_ELEMENTS;
    rt_vector_report report;
    rt_error error;
    if (!rt_vector_run(device, op, n, &report, &error))
        return library_error(&error);

    const rt_device_info *info = rt_device_describe(device);
    if (!arguments->json) {
        printf("%s of %" PRIu64 " elements, all correct: %.3f ms, %.1f GB/s on %s (%s)\n",
               vector_op_names[op], n, report.device_ms, report.gigabytes_per_second, info->name,
               backend_names[info->backend]);
        return EXIT_DONE;
    }
    json_t *object = json_object();
    json_set(&object, "op", json_text(vector_op_names[op]));
    json_set(&object, "n", json_integer((json_int_t)n));
    json_set(&object, "backend", json_text(backend_names[info->backend]));
    json_set(&object, "device", json_text(info->name));
    json_set(&object, "time_ms", json_pack("{so}", "device", json_rounded(report.device_ms)));
    json_set(&object, "gigabytes_per_second", json_rounded(report.gigabytes_per_second));
    return print_json(object);
}

ExitCode run_vecadd(const Arguments *arguments) {
    Opener opener;
    opener_start(&opener, (rt_backend)arguments->backend.value, arguments);
    rt_error error;
    rt_device *device = opener_wait(&opener, &error);
    const ExitCode code = device ? run_on(device, arguments) : library_error(&error);
    opener_close(&opener);
    return code;
}
