// Scenes with exact answers: furnaces, transmittance, and what `depth` counts.
#include <math.h>
#include <stdio.h>

#include "support/render.h"
#include "support/scene_parts.h"

// ---- Under an even white sky, what absorbs nothing cannot be seen

static const char *const LOSSLESS[] = {
    "'type':'diffuse'",
    "'type':'metal'",
    "'type':'glass'",
    "'type':'fog','density':2",
    "'type':'pbr','metallic':1,'roughness':1",
    "'type':'pbr','metallic':0.5,'roughness':0.3",
    "'type':'pbr','roughness':0",
    "'type':'pbr','roughness':0.6,'clearcoat':1,'clearcoat_roughness':0.2",
    "'type':'pbr','sheen_color':[1,1,1],'sheen_roughness':0.5",
    "'type':'pbr','transmission':1,'roughness':0",
    "'type':'pbr','transmission':1,'roughness':0.5",
    "'type':'pbr','transmission':1,'roughness':0.4,'solid':false",
};

// A row of balls, one of each material, so that Vulkan compiles one kernel for them all.
static rt_scene *furnace(void) {
    char balls[4096];
    int length = 0;
    for (size_t i = 0; i < COUNT_OF(LOSSLESS); i++)
        length += snprintf(balls + length, sizeof balls - (size_t)length,
                           "%s{'type':'sphere','center':[%zu,0,0],'radius':1,'material':{%s}}",
                           i ? "," : "", 3 * i, LOSSLESS[i]);
    return scene_of("{%s,'objects':[%s]}", WHITE_BACKGROUND, balls);
}

static void white_furnace(void **state) {
    for (Form form = AS_SHAPES; form <= AS_MESHES; form++) {
        rt_world *world = build_world(in_form(furnace(), form), false);
        for (size_t i = 0; i < COUNT_OF(LOSSLESS); i++) {
            const double x = 3 * (double)i;
            const rt_settings settings = {{{x, 0, 5}, {x, 0, 0}, {0, 1, 0}, .vfov = 20},
                                          .width = 8,
                                          .height = 8,
                                          .spp = 128,
                                          .depth = 200};
            rt_image *image = render_world(*state, world, &settings);
            const double mean = mean_color(image).rgb[1];
            rt_image_destroy(image);
            if (fabs(mean - 1) > 0.01)
                fail_msg("%s gives %g in form %u", LOSSLESS[i], mean, form);
        }
        rt_world_destroy(world);
    }
}

// A convex object cannot see itself, so two segments give its albedo exactly, unless a ray hits
// the surface that it leaves.
static void convex_objects_do_not_shade_themselves(void **state) {
    const char *const shapes[] = {
        "'type':'sphere','center':[0,0,0],'radius':1",
        "'type':'sphere','center':[0,0,-1000],'radius':1001",
        "'type':'box','min':[-900,-1,-1],'max':[700,1,1]",
        "'type':'quad','corner':[-900,-800,0],'u':[2000,0,0],'v':[0,1500,0]",
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        for (Form form = 0; form < (i < 2 ? AS_MESHES : FORM_COUNT); form++) {
            rt_scene *scene =
                scene_of("{%s,'camera':{'from':[0,0,50],'at':[0,0,0],'vfov':1},'objects':[{%s,"
                         "'transform':[{'rotate_x':31},{'rotate_y':22}],"
                         "'material':{'type':'diffuse','color':[0.5,0.5,0.5]}}]}",
                         WHITE_BACKGROUND, shapes[i]);
            assert_color(render_mean(*state, in_form(scene, form), (Shot){16, 16, 128, .depth = 2}),
                         grey(0.5), 1e-6);
        }
}

// ---- The sky, seen along the z axis through what absorbs

#define SLAB(near, far, material)                                                                  \
    "{'type':'box','min':[-9,-7," #far "],'max':[8,9," #near "],'material':{" material "}}"
#define SMOKE(density) "'type':'fog','color':[0,0,0],'density':" #density

static rt_scene *looking_through(const char *objects) {
    return scene_of("{%s,'camera':{'from':[0,0,0],'at':[0,0,-1],'vfov':0.1},'objects':[%s]}",
                    WHITE_BACKGROUND, objects);
}

static Color seen(void **state, rt_scene *scene) {
    return render_mean(*state, scene, (Shot){16, 16, .spp = 512});
}

static void through_fog(void **state) {
    assert_color(seen(state, looking_through(SLAB(-1, -3, SMOKE(0.4)))), grey(exp(-0.8)), 0.003);
    assert_color(seen(state, looking_through("{'type':'sphere','center':[0.6,0,-3],'radius':1,"
                                             "'material':{" SMOKE(0.5) "}}")),
                 grey(exp(-0.5 * 1.6)), 0.003);
}

static void from_inside_fog(void **state) {
    assert_color(seen(state, looking_through(SLAB(5, -3, SMOKE(0.4)))), grey(exp(-1.2)), 0.003);
}

static void through_overlapping_fogs(void **state) {
    const char *const slabs = SLAB(1, -2, SMOKE(0.1)) "," SLAB(-1, -4, SMOKE(0.05)) "," //
        SLAB(-1, -4, SMOKE(0.1)) "," SLAB(-6, -7, SMOKE(0.2)) "," SLAB(9, 3, SMOKE(5));
    assert_color(seen(state, looking_through(slabs)), grey(exp(-0.2 - 0.15 - 0.3 - 0.2)), 0.01);
}

#define REFLECTANCE 0.04 // Of glass, head on.

// The share of what has entered a slab that leaves it again, on either side.
static double escaping(double first_crossing, double crossing) {
    return (1 - REFLECTANCE) * first_crossing / (1 - REFLECTANCE * crossing);
}

static double through_slab(double optical_depth) {
    return REFLECTANCE + (1 - REFLECTANCE) * escaping(exp(-optical_depth), exp(-optical_depth));
}

static void through_fog_in_glass(void **state) {
    const char *const slab = SLAB(-1, -3, "'type':'glass'") "," SLAB(-1, -3, SMOKE(0.4));
    assert_color(seen(state, looking_through(slab)), grey(through_slab(0.8)), 0.005);
}

#define TINTED(absorption) "'type':'pbr','roughness':0,'transmission':1,'absorption':" absorption

static void through_an_absorbing_solid(void **state) {
    for (Form form = AS_SHAPES; form <= AS_MESHES; form++)
        assert_color(
            seen(state, in_form(looking_through(SLAB(-1, -3, TINTED("[0.1,0.5,2]"))), form)),
            rgb(through_slab(0.2), through_slab(1), through_slab(4)), 0.003);
}

// Blue is not absorbed, and so gives the scale of radiance in the glass.
static void from_inside_an_absorbing_solid(void **state) {
    const Color color = seen(state, looking_through(SLAB(1, -2, TINTED("[0.5,0,0]"))));
    assert_near(color.rgb[0] / color.rgb[2], escaping(exp(-1.0), exp(-1.5)), 0.002);
}

// ---- Depth

// Walls that emit 1 and reflect half: each segment adds half of what the one before did.
static void each_segment_adds_one_bounce(void **state) {
    const uint32_t depths[] = {1, 2, 3, 5, 40};
    for (Form form = AS_SHAPES; form <= AS_MESHES; form++)
        for (size_t i = 0; i < COUNT_OF(depths); i++) {
            rt_scene *scene = looking_through(
                SLAB(4, -6, "'type':'pbr','color':[0.5,0.5,0.5],'specular':0,'emission':[1,1,1]"));
            assert_color(
                render_mean(*state, in_form(scene, form), (Shot){8, 8, 256, .depth = depths[i]}),
                grey(2 - pow(0.5, depths[i] - 1)), 0.004);
        }
}

static void a_path_that_runs_out_adds_nothing(void **state) {
    const char *const slab = SLAB(-1, -3, "'type':'glass'") "," SLAB(9, 8, SMOKE(1e-9));
    const double expected[] = {0, REFLECTANCE, REFLECTANCE + 0.96 * 0.96};
    for (uint32_t depth = 1; depth <= 3; depth++)
        assert_near(
            render_mean(*state, looking_through(slab), (Shot){8, 8, 512, .depth = depth}).rgb[0],
            expected[depth - 1], 0.002);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(white_furnace),
        cmocka_unit_test(convex_objects_do_not_shade_themselves),
        cmocka_unit_test(through_fog),
        cmocka_unit_test(from_inside_fog),
        cmocka_unit_test(through_overlapping_fogs),
        cmocka_unit_test(through_fog_in_glass),
        cmocka_unit_test(through_an_absorbing_solid),
        cmocka_unit_test(from_inside_an_absorbing_solid),
        cmocka_unit_test(each_segment_adds_one_bounce),
        cmocka_unit_test(a_path_that_runs_out_adds_nothing),
    };
    return run_on_both_back_ends(tests);
}
