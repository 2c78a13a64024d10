#include "import/builtin.h"

#include <string.h>

#include "base/memory.h"

const BuiltinFile *builtin_file(const char *stem, const char *extension) {
    const size_t length = strlen(stem);
    for (const BuiltinFile *file = builtin_files; file->name; file++)
        if (strncmp(file->name, stem, length) == 0 && strcmp(file->name + length, extension) == 0)
            return file;
    return NULL;
}

const rt_builtin_scene *rt_builtin_scene_at(size_t index) {
    static const rt_builtin_scene scenes[] = {
        {"gradient", "Red across, green upwards: the first picture of the series"},
        {"sky", "Rays that hit nothing"},
        {"sphere", "A flat red sphere against the sky"},
        {"normals", "A sphere and the ground, coloured by their normals"},
        {"diffuse", "A grey sphere on grey ground"},
        {"metal", "A matte sphere between two of brushed metal"},
        {"three-spheres", "Hollow glass, matte and metal, through a wide lens"},
        {"cover", "The cover of \"Ray Tracing in One Weekend\""},
        {"bouncing", "The cover with motion blur, on checkered ground"},
        {"quads", "Five coloured quads"},
        {"marble", "Perlin turbulence on two spheres"},
        {"planet", "An image texture on a sphere"},
        {"simple-light", "A sphere lit by a quad and by another sphere"},
        {"cornell", "The Cornell box"},
        {"cornell-smoke", "The Cornell box with blocks of smoke and of fog"},
        {"cornell-glass", "The Cornell box with a glass ball and its caustic"},
        {"next-week", "The cover of \"Ray Tracing: The Next Week\""},
    };
    return index < COUNT_OF(scenes) ? &scenes[index] : NULL;
}
