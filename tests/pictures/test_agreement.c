// Vulkan follows the same paths as the CPU, at sizes that are no multiple of the workgroup's.
#include <string.h>

#include "support/devices.h"
#include "support/same_paths.h"
#include "support/scene_parts.h"

static void check_agreement(rt_device *vulkan, rt_scene *for_cpu, rt_scene *for_vulkan, Shot shot) {
    rt_device *cpu = open_cpu_device(0);
    const Baseline baseline = render_baseline(cpu, for_cpu, shot);
    rt_device_destroy(cpu);
    assert_same_paths(render_scene(vulkan, for_vulkan, shot), baseline);
    rt_image_destroy(baseline.image);
}

static void on_built_in_scenes(void **state) {
    const char *const names[] = {"gradient", "normals", "cover", "marble", "cornell-smoke"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        print_message("%s\n", names[i]);
        check_agreement(*state, load_scene(names[i]), load_scene(names[i]),
                        (Shot){61, 35, .spp = 16});
    }
}

static void at_any_size(void **state) {
    const Shot shots[] = {
        {1, 1, .spp = 99}, {7, 9, .spp = 33}, {131, 3, .spp = 5}, {2, 67, .spp = 7}};
    for (size_t i = 0; i < COUNT_OF(shots); i++)
        check_agreement(*state, load_scene("normals"), load_scene("normals"), shots[i]);
}

static void on_instances_of_every_material(void **state) {
    check_agreement(*state, showcase(AS_INSTANCES), showcase(AS_INSTANCES),
                    (Shot){45, 27, .spp = 32});
}

// The ray crosses between two mirrors 40,000 times on its way to the sky. Mesa 22's software
// device cannot loop so long, and its black pixel must not pass for a result.
static void a_path_that_the_driver_cuts_short_is_an_error(void **state) {
    rt_scene *scene = scene_of(
        "{%s,'camera':{'from':[0,0.5,0],'at':[2.5e-5,1.5,0],'up':[0,0,1],'vfov':1e-5},'objects':["
        "{'type':'quad','corner':[-1,0,-1],'u':[2,0,0],'v':[0,0,2],'material':{'type':'metal'}},"
        "{'type':'quad','corner':[-1,1,-1],'u':[2,0,0],'v':[0,0,2],'material':{'type':'metal'}}]}",
        WHITE_BACKGROUND);
    const rt_settings settings = shot_settings(scene, (Shot){1, 1, .spp = 3, .depth = 65536});
    rt_world *world = build_world(scene, false);
    rt_error error;
    rt_renderer *renderer = rt_renderer_create(*state, world, &error);
    assert_ok(renderer, error);
    rt_image *image = rt_render(renderer, &settings, NULL, NULL, &error);

    const rt_device_info *device = rt_device_describe(*state);
    if (device->software && (!image || strstr(device->driver, "Mesa 22"))) {
        assert_fails_with(image, error, "cut a long path short");
    } else {
        assert_ok(image, error);
        assert_color(mean_color(image), grey(1), 0);
    }
    rt_image_destroy(image);
    rt_renderer_destroy(renderer);
    rt_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_built_in_scenes),
        cmocka_unit_test(at_any_size),
        cmocka_unit_test(on_instances_of_every_material),
        cmocka_unit_test(a_path_that_the_driver_cuts_short_is_an_error),
    };
    return cmocka_run_group_tests(tests, set_up_vulkan_device, tear_down_device);
}
