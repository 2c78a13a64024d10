#include "delivery.h"

#include <string.h>

#include "options.h"

void delivery_set_image(Delivery *delivery, rt_image *image, const Report *report) {
    delivery->image = image;
    delivery->settings = *report->settings;
    delivery->device = *report->device;
    delivery->render = report->render;
    delivery->facts = delivery->arguments->json ? report_json(report) : NULL;
    delivery->saved = json_array();
}

void delivery_add_error(Delivery *delivery, const rt_error *error) {
    const bool batch = delivery->arguments->operands.count > 1;
    const Line line = line_about(batch ? delivery->picture.source : "", error->message);
    if (!delivery->errors)
        delivery->errors = json_array();
    json_array_append_new(delivery->errors, json_text(line.text));
    delivery->code = !batch && error->status == RT_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_FAILED;
}

rt_save_options save_options(const Arguments *arguments, rt_tonemap tonemap) {
    rt_save_options options = {
        .tonemap = tonemap,
        .exposure = (float)arguments->exposure.value,
        .ascii = arguments->ascii,
        .threads = (uint32_t)arguments->threads.value,
        .has_backdrop = arguments->background.kind == BACKGROUND_COLOR,
    };
    memcpy(options.backdrop, arguments->background.rgb, sizeof options.backdrop);
    return options;
}

void delivery_save(Delivery *delivery) {
    if (!delivery->image)
        return;
    const Stopwatch watch = stopwatch_start();
    const rt_save_options options = save_options(delivery->arguments, delivery->settings.tonemap);
    const Words patterns = output_patterns(delivery->arguments);
    for (size_t i = 0; i < patterns.count; i++) {
        Path path = output_path(patterns.items[i], delivery->picture);
        if (delivery->render.cancelled)
            path = output_partial(path.text);
        rt_error error;
        if (rt_image_save(delivery->image, path.text, &options, &error))
            json_array_append_new(delivery->saved, json_text(path.text));
        else
            delivery_add_error(delivery, &error);
    }
    delivery->write_ms = stopwatch_ms(watch);
}

static Line describe_samples(const rt_render_report *render) {
    Line line = line_format("%u spp", render->spp);
    if (render->resumed_spp > 0)
        line = line_format("%s (%.6g resumed)", line.text, render->resumed_spp);
    if (render->noise > 0)
        line = line_format("%s, noise %.3g", line.text, render->noise);
    return line;
}

static void announce_files(const Delivery *delivery) {
    const double seconds = (delivery->making_ms + delivery->write_ms) / 1e3;
    const rt_settings *settings = &delivery->settings;
    const Line samples = describe_samples(&delivery->render);
    for (size_t i = 0; i < json_array_size(delivery->saved); i++) {
        const char *path = json_string_value(json_array_get(delivery->saved, i));
        if (strcmp(path, "-") == 0)
            path = "standard output";
        if (delivery->render.cancelled)
            failure("interrupted at %u spp; the picture so far is in %s", delivery->render.spp,
                    path);
        else if (!delivery->arguments->quiet)
            note("%s: %ux%u, %s, %.2f s on %s (%s)", path, settings->width, settings->height,
                 samples.text, seconds, delivery->device.name,
                 backend_names[delivery->device.backend]);
    }
}

static json_t *picture_json(const Delivery *delivery, double total_ms) {
    json_t *object = json_incref(delivery->facts);
    json_t *times = json_incref(json_object_get(object, "time_ms"));
    json_set(&times, "write", json_rounded(delivery->write_ms));
    json_set(&times, "total", json_rounded(total_ms));
    json_set(&object, "time_ms", times);
    json_set(&object, "tonemap", json_text(tonemap_names[delivery->settings.tonemap]));
    json_set(&object, "interrupted", json_boolean(delivery->render.cancelled));
    json_set(&object, "outputs", json_incref(delivery->saved));
    if (delivery->arguments->turntable.given)
        json_set(&object, "frame", json_integer(delivery->picture.frame));
    return object;
}

static json_t *failure_json(const Delivery *delivery) {
    return json_pack("{so sO}", "scene", json_text(delivery->picture.source), "error",
                     json_array_get(delivery->errors, 0));
}

ExitCode delivery_finish(Delivery *delivery) {
    const Arguments *arguments = delivery->arguments;
    const double total_ms = stopwatch_ms(delivery->since_start);
    ExitCode code = delivery->code;
    for (size_t i = 0; i < json_array_size(delivery->errors); i++)
        failure("%s", json_string_value(json_array_get(delivery->errors, i)));
    announce_files(delivery);
    if (arguments->json && code == EXIT_DONE)
        code = print_json(picture_json(delivery, total_ms));
    else if (arguments->json && arguments->operands.count > 1)
        print_json(failure_json(delivery));
    rt_image_destroy(delivery->image);
    json_decref(delivery->errors);
    json_decref(delivery->facts);
    json_decref(delivery->saved);
    return code;
}
