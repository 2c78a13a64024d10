#include "options.h"

#include <string.h>

#include "commands.h"

const char *const backend_names[] = {"auto", "vulkan", "cpu", NULL};
const char *const tonemap_names[] = {"raw", "gamma2", "srgb", "neutral", NULL};
const char *const vector_op_names[] = {"add", "scale", "saxpy", NULL};
static const char *const integrator_names[] = {"path", "normals", "gradient", NULL};
static const char *const pass_names[] = {"depth", "normal", "albedo", "id", NULL};
static const char *const up_axis_names[] = {"y", "z", NULL};

#define STORE(value_kind, member) .kind = (value_kind), .field = offsetof(Arguments, member)
#define FLAG(member) STORE(VALUE_NONE, member)
#define TEXT(member) STORE(VALUE_TEXT, member)
#define CHOICE(member, names) STORE(VALUE_CHOICE, member), .choices = (names)
#define INTEGER(member, low, high) STORE(VALUE_INTEGER, member), .least = (low), .most = (high)
#define REAL(member, low, high) STORE(VALUE_REAL, member), .least = (low), .most = (high)
#define POINT(member) STORE(VALUE_TRIPLE, member), .least = -FAR, .most = FAR
#define FAR 1e15

static const Option output_options[] = {
    {"--output", "FILE", "A .png, .ppm, .pfm, .hdr or .exr; - is stdout; repeatable",
     STORE(VALUE_REPEATED, outputs), .alias = "-o"},
    {"--ascii", NULL, "Write PPM as text (P3)", FLAG(ascii)},
    {"--tonemap", NULL, "How light becomes 8-bit colour", CHOICE(tonemap, tonemap_names)},
    {"--exposure", "EV", "Brighten 8-bit outputs by this many stops", REAL(exposure, -64, 64)},
    {0},
};

static const Option picture_options[] = {
    {"--width", "N", "In pixels; alone, it keeps the scene's aspect", INTEGER(width, 1, 65536)},
    {"--height", "N", "In pixels; alone, it keeps the scene's aspect", INTEGER(height, 1, 65536)},
    {"--spp", "N", "Samples per pixel", INTEGER(spp, 1, RT_MAX_SPP)},
    {"--depth", "N", "Most ray segments in a path", INTEGER(depth, 1, 65536)},
    {"--seed", "N", "Another seed gives other noise", INTEGER(seed, 0, UINT32_MAX)},
    {"--integrator", NULL, "What a pixel shows", CHOICE(integrator, integrator_names)},
    {"--no-light-sampling", NULL, "Find lights only by chance", FLAG(no_light_sampling)},
    {0},
};

static const Option presentation_options[] = {
    {"--background", "RRGGBB|transparent", "What the camera sees behind the objects",
     STORE(VALUE_BACKGROUND, background)},
    {"--ground", NULL, "Show the objects' shadow on an invisible floor", FLAG(ground)},
    {"--turntable", "N", "Render N views round the objects, to {frame} in -o",
     INTEGER(turntable, 1, 10000)},
    {"--aov", "depth,normal,albedo,id", "Add any of these layers to .exr outputs",
     STORE(VALUE_SET, passes), .choices = pass_names},
    {"--denoise", NULL, "Remove noise with Open Image Denoise", FLAG(denoise)},
    {0},
};

static const Option long_render_options[] = {
    {"--time", "SECONDS", "Render for this long", REAL(time, 1e-3, 1e9)},
    {"--noise", "X", "Render until the estimated RMS error is this low", REAL(noise, 1e-9, 1e9)},
    {"--checkpoint", "FILE", "Keep progress in this .exr, and go on from it", TEXT(checkpoint)},
    {"--checkpoint-every", "SECONDS", "Between saves (default: by their cost)",
     REAL(checkpoint_every, 1e-3, 1e9)},
    {"--shard", "K/N", "Render part K (from 0) of N, for 'rt merge'", STORE(VALUE_SHARD, shard),
     .most = RT_MAX_SPP},
    {0},
};

static const Option merge_options[] = {
    {"--background", "RRGGBB", "What shows behind transparent shards",
     STORE(VALUE_BACKGROUND, background)},
    {"--threads", "N", "CPU threads (default: one per core)", INTEGER(threads, 1, 1024)},
    {0},
};

static const Option camera_options[] = {
    {"--camera", "N", "Start from this camera of the file, from 0", INTEGER(camera, 0, UINT32_MAX)},
    {"--from", "X,Y,Z", "Where the camera is", POINT(from)},
    {"--at", "X,Y,Z", "What it looks at", POINT(at)},
    {"--up", "X,Y,Z", "Which way is up in the picture", POINT(up)},
    {"--vfov", "DEG", "Vertical field of view", REAL(vfov, 1e-6, 179.999)},
    {"--aperture", "D", "Lens diameter; 0 is a pinhole", REAL(aperture, 0, FAR)},
    {"--focus", "D", "Distance that is sharp; 0 is that of --at", REAL(focus, 0, FAR)},
    {0},
};

static const Option scene_options[] = {
    {"--env", "FILE|R,G,B", "Light the scene with an HDRI or a uniform colour",
     STORE(VALUE_ENVIRONMENT, environment), .most = FAR},
    {"--up-axis", NULL, "Which way a model stands", CHOICE(up_axis, up_axis_names)},
    {"--asset-root", "DIR", "The folder tree that a model may read from", TEXT(asset_root)},
    {"--strict", NULL, "Fail on anything that cannot be rendered faithfully", FLAG(strict)},
    {0},
};

static const Option diff_options[] = {
    {"--max-rmse", "X", "Exit with 1 above this error (default 0)", REAL(max_rmse, 0, FAR)},
    {"--output", "FILE", "Save a heat map of the error", STORE(VALUE_REPEATED, outputs),
     .alias = "-o"},
    {0},
};

static const Option vecadd_options[] = {
    {"--op", NULL, "The operation (default add)", CHOICE(op, vector_op_names)},
    {"--n", "N", "Elements in each vector (default 16777216)", INTEGER(n, 1, 1ull << 40)},
    {0},
};

static const Option device_options[] = {
    {"--backend", NULL, "auto is the best hardware GPU, else the CPU",
     CHOICE(backend, backend_names)},
    {"--device", "N|NAME", "Which GPU of 'rt devices'", TEXT(device)},
    {"--threads", "N", "CPU threads (default: one per core)", INTEGER(threads, 1, 1024)},
    {0},
};

static const Option general_options[] = {
    {"--json", NULL, "Print results as JSON, one object a line", FLAG(json)},
    {"--quiet", NULL, "Leave out progress and notes", FLAG(quiet), .alias = "-q"},
    {"--help", NULL, "Show this help", FLAG(help), .alias = "-h"},
    {"--version", NULL, "Show the version", FLAG(version)},
    {0},
};

const OptionGroup option_groups[] = {
    {"Output", COMMAND_RENDER | COMMAND_MERGE, output_options},
    {"Picture", COMMAND_RENDER | COMMAND_BENCH, picture_options},
    {"Presentation", COMMAND_RENDER, presentation_options},
    {"Camera", COMMAND_RENDER | COMMAND_BENCH, camera_options},
    {"Scene", COMMAND_RENDER | COMMAND_BENCH, scene_options},
    {"Long renders", COMMAND_RENDER, long_render_options},
    {"Merging", COMMAND_MERGE, merge_options},
    {"Comparison", COMMAND_DIFF, diff_options},
    {"Vectors", COMMAND_VECADD, vecadd_options},
    {"Device", COMMAND_RENDER | COMMAND_BENCH | COMMAND_VECADD, device_options},
    {"General", ANY_COMMAND, general_options},
    {0},
};

const Option *option_find(const char *name, unsigned command_bits) {
    for (const OptionGroup *group = option_groups; group->title; group++) {
        if (!(group->commands & command_bits))
            continue;
        for (const Option *option = group->options; option->name; option++)
            if (strcmp(name, option->name) == 0 ||
                (option->alias && strcmp(name, option->alias) == 0))
                return option;
    }
    return NULL;
}

Line option_value_syntax(const Option *option) {
    if (option->kind != VALUE_CHOICE)
        return line_format("%s", option->placeholder ? option->placeholder : "");
    Line syntax = line_format("%s", option->choices[0]);
    for (const char *const *choice = option->choices + 1; *choice; choice++)
        syntax = line_format("%s|%s", syntax.text, *choice);
    return syntax;
}

Line option_term(const Option *option) {
    const Line syntax = option_value_syntax(option);
    return option->alias ? line_format("%s, %s %s", option->alias, option->name, syntax.text)
                         : line_format("%s %s", option->name, syntax.text);
}
