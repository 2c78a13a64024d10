// Builds a scene in memory, and renders it from two sides to left.png and right.png.
//
//   cc two_views.c $(pkg-config --cflags --libs rtrender) -o two_views
#include <stdio.h>

#include <rt/rt.h>

static bool add_ground(rt_scene *scene, rt_error *error) {
    const rt_material gray = {RT_MATERIAL_DIFFUSE, .color = {0.5f, 0.5f, 0.5f}};
    const double corner[3] = {-50, 0, -50}, u[3] = {0, 0, 100}, v[3] = {100, 0, 0};
    uint32_t material;
    return rt_scene_add_material(scene, &gray, &material, error) &&
           rt_scene_add_quad(scene, corner, u, v, material, error);
}

static bool add_ball(rt_scene *scene, double x, rt_material look, rt_error *error) {
    uint32_t material;
    return rt_scene_add_material(scene, &look, &material, error) &&
           rt_scene_add_sphere(scene, (double[]){x, 1, 0}, 1, material, error);
}

static bool fill(rt_scene *scene, rt_error *error) {
    const rt_material glass = {RT_MATERIAL_GLASS, .ior = 1.5f};
    const rt_material red = {RT_MATERIAL_PBR, .color = {0.8f, 0.1f, 0.1f}, .roughness = 0.2f};
    const rt_material gold = {RT_MATERIAL_METAL, .color = {0.9f, 0.7f, 0.3f}, .fuzz = 0.1f};
    return add_ground(scene, error) && add_ball(scene, -2.1, glass, error) &&
           add_ball(scene, 0, red, error) && add_ball(scene, 2.1, gold, error);
}

static void show_progress(void *name, double fraction_done) {
    fprintf(stderr, "\r%s: %3.0f%%", (const char *)name, 100 * fraction_done);
}

static bool render_from(rt_renderer *renderer, rt_settings settings, double x, char *path,
                        rt_error *error) {
    settings.camera = (rt_camera){.from = {x, 3, 9}, .at = {0, 1, 0}, .up = {0, 1, 0}, .vfov = 25};
    settings.spp = 16;
    const rt_callbacks callbacks = {.progress = show_progress, .user = path};
    const rt_save_options options = {.tonemap = settings.tonemap};

    rt_image *image = rt_render(renderer, &settings, &callbacks, NULL, error);
    const bool saved = image && rt_image_save(image, path, &options, error);
    rt_image_destroy(image);
    fputc('\n', stderr);
    return saved;
}

int main(void) {
    rt_error error;
    rt_scene *scene = rt_scene_create(&error);
    rt_world *world = scene && fill(scene, &error) ? rt_world_build(scene, NULL, &error) : NULL;
    rt_device *device = world ? rt_device_open(NULL, &error) : NULL;
    rt_renderer *renderer = device ? rt_renderer_create(device, world, &error) : NULL;

    bool done = false;
    if (renderer) {
        const rt_settings settings = rt_scene_settings(scene, 320, 160);
        done = render_from(renderer, settings, -4, "left.png", &error) &&
               render_from(renderer, settings, 4, "right.png", &error);
    }
    if (!done)
        fprintf(stderr, "%s\n", error.message);

    rt_renderer_destroy(renderer);
    rt_device_destroy(device);
    rt_world_destroy(world);
    rt_scene_destroy(scene);
    return done ? 0 : 1;
}
