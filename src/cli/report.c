#include "report.h"

#include <math.h>

#include "options.h"

const char *const phase_names[PHASE_COUNT] = {"startup", "load",   "build", "upload",
                                              "prepare", "render", "device"};

static bool on_vulkan(const Report *report) {
    return report->device->backend == RT_BACKEND_VULKAN;
}

double report_phase_ms(const Report *report, Phase phase) {
    const double ms[PHASE_COUNT] = {
        [PHASE_STARTUP] = report->startup_ms,
        [PHASE_LOAD] = report->subject->load_ms,
        [PHASE_BUILD] = report->subject->build_ms,
        [PHASE_UPLOAD] = report->upload_ms,
        [PHASE_PREPARE] = report->render.prepare_ms,
        [PHASE_RENDER] = report->render.render_ms,
        [PHASE_DEVICE] = on_vulkan(report) ? report->render.device_ms : NAN,
    };
    return ms[phase];
}

double report_megasamples_per_second(const Report *report) {
    const double pixels = (double)report->settings->width * report->settings->height;
    const double spp = fmax(report->render.spp - report->render.resumed_spp, 0);
    return pixels * spp / report->render.render_ms / 1e3;
}

static json_t *triple_json(const double value[3]) {
    return json_pack("[fff]", value[0], value[1], value[2]);
}

static json_t *matrix3_json(const double m[3][3]) {
    return json_pack("[ooo]", triple_json(m[0]), triple_json(m[1]), triple_json(m[2]));
}

static json_t *row_json(const double row[4]) {
    return json_pack("[ffff]", row[0], row[1], row[2], row[3]);
}

static json_t *matrix4_json(const double m[4][4]) {
    return json_pack("[oooo]", row_json(m[0]), row_json(m[1]), row_json(m[2]), row_json(m[3]));
}

static json_t *camera_json(const rt_settings *settings) {
    const rt_camera *camera = &settings->camera;
    const rt_matrices matrices = rt_camera_matrices(settings);
    json_t *object = json_pack("{so so so sf sf sf sf}", "from", triple_json(camera->from), "at",
                               triple_json(camera->at), "up", triple_json(camera->up), "vfov",
                               camera->vfov, "aperture", camera->aperture, "focus", camera->focus,
                               "ortho_height", camera->ortho_height);
    json_set(&object, "camera_to_world", matrix4_json(matrices.camera_to_world));
    json_set(&object, "world_to_camera", matrix4_json(matrices.world_to_camera));
    json_set(&object, "intrinsics", matrix3_json(matrices.intrinsics));
    return object;
}

static json_t *times_json(const Report *report) {
    json_t *times = json_object();
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        if (!isnan(report_phase_ms(report, phase)))
            json_set(&times, phase_names[phase], json_rounded(report_phase_ms(report, phase)));
    if (report->denoise_ms > 0)
        json_set(&times, "denoise", json_rounded(report->denoise_ms));
    return times;
}

json_t *report_json(const Report *report) {
    const rt_settings *settings = report->settings;
    json_t *object = json_object();
    json_set(&object, "scene", json_text(report->subject->source));
    json_set(&object, "backend", json_text(backend_names[report->device->backend]));
    json_set(&object, "device", json_text(report->device->name));
    json_set(&object, "width", json_integer(settings->width));
    json_set(&object, "height", json_integer(settings->height));
    json_set(&object, "spp", json_integer(report->render.spp));
    json_set(&object, "resumed_spp", json_rounded(report->render.resumed_spp));
    if (report->render.noise > 0)
        json_set(&object, "noise", json_real(report->render.noise));
    json_set(&object, "depth", json_integer(settings->depth));
    json_set(&object, "seed", json_integer(settings->seed));
    json_set(&object, "camera", camera_json(settings));
    json_set(&object, "warnings", json_deep_copy(report->subject->warnings));
    json_set(&object, "time_ms", times_json(report));
    json_set(&object, "msamples_per_second", json_rounded(report_megasamples_per_second(report)));
    if (on_vulkan(report))
        json_set(&object, "longest_submit_ms", json_rounded(report->render.longest_submit_ms));
    return object;
}
