// rt merge: shards in, one picture out.
#include "commands.h"
#include "delivery.h"
#include "plan.h"
#include "signals.h"

// Adds each path that it wrote to `saved`. One failure does not cost the other outputs.
static ExitCode save(const rt_image *image, const rt_settings *settings, const Arguments *arguments,
                     json_t *saved) {
    if (arguments->background.kind != BACKGROUND_SCENE && !settings->transparent)
        return usage_error("--background needs shards rendered with '--background transparent'");
    const rt_save_options options =
        save_options(arguments, arguments->tonemap.given ? (rt_tonemap)arguments->tonemap.value
                                                         : settings->tonemap);
    ExitCode code = EXIT_DONE;
    for (size_t i = 0; i < arguments->outputs.count; i++) {
        const char *path = arguments->outputs.items[i];
        rt_error error;
        if (!rt_image_save(image, path, &options, &error)) {
            code = library_error(&error);
            continue;
        }
        json_array_append_new(saved, json_text(path));
        if (!arguments->quiet)
            note("%s: %ux%u, %u spp from %zu shards", path, image->width, image->height,
                 settings->spp, arguments->operands.count);
    }
    return code;
}

ExitCode run_merge(const Arguments *arguments) {
    const Stopwatch watch = stopwatch_start();
    if (arguments->outputs.count == 0)
        return usage_error("no output is named; usage: %s", arguments->command->usage);
    ExitCode code = plan_check_plain(arguments);
    if (code != EXIT_DONE)
        return code;

    const Words *parts = &arguments->operands;
    rt_settings settings;
    rt_error error;
    rt_image *image =
        rt_merge(parts->items, parts->count, (uint32_t)arguments->threads.value, &settings, &error);
    if (!image)
        return library_error(&error);
    json_t *saved = json_array();
    signals_defer(true);
    code = save(image, &settings, arguments, saved);
    if (code == EXIT_DONE && arguments->json)
        code = print_json(json_pack("{si si si si sO s{so}}", "shards", (int)parts->count, "width",
                                    (int)image->width, "height", (int)image->height, "spp",
                                    (int)settings.spp, "outputs", saved, "time_ms", "total",
                                    json_rounded(stopwatch_ms(watch))));
    json_decref(saved);
    rt_image_destroy(image);
    return code;
}
