// Incoherent single rays on one thread: rt's traversal beside Embree's, checked ray by ray.
//
//   embree_avx2 SCENE [RAYS]     prints one JSON object
//
// The rays are the diffuse bounces of paths from the scene's camera. Only meshes take part.
#include "pack/kernel_inputs.h"

#include "base/error.h"
#include "kernel/camera.h"
#include "kernel/trace.h"
#include "pack/view.h"
#include "scene/scene.h"

#include <embree3/rtcore.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { DEFAULT_RAYS = 1000000, BOUNCES = 4, ROUNDS = 5 };

// The share of rays that may differ: one that grazes an edge can fall either way.
static const double most_mismatches = 1e-4;

typedef struct {
    vec3 origin, direction;
} Probe;

typedef struct {
    KernelInputs inputs;
    RTCScene embree;
    size_t triangle_count;
    Probe *probes;
    size_t count;
    float reach; // Of an any-hit ray: the mean distance to a hit, so that some are blocked.
} Bench;

// Answers one query for one ray with a distance, which is FAR where nothing is hit.
typedef float Query(const Bench *bench, Probe probe);

// ---- The queries

static struct RTCRay embree_ray(Probe probe, float t_max) {
    return (struct RTCRay){.org_x = probe.origin[0],
                           .org_y = probe.origin[1],
                           .org_z = probe.origin[2],
                           .dir_x = probe.direction[0],
                           .dir_y = probe.direction[1],
                           .dir_z = probe.direction[2],
                           .tfar = t_max,
                           .mask = ~0u};
}

static struct RTCRayHit embree_hit(const Bench *bench, Probe probe) {
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    struct RTCRayHit found = {embree_ray(probe, FAR), {.geomID = RTC_INVALID_GEOMETRY_ID}};
    rtcIntersect1(bench->embree, &context, &found);
    return found;
}

static float embree_closest(const Bench *bench, Probe probe) {
    return embree_hit(bench, probe).ray.tfar;
}

static float embree_any(const Bench *bench, Probe probe) {
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    struct RTCRay ray = embree_ray(probe, bench->reach);
    rtcOccluded1(bench->embree, &context, &ray);
    return ray.tfar < 0 ? 0 : FAR;
}

__attribute__((flatten)) static float rt_closest(const Bench *bench, Probe probe) {
    (void)bench;
    return closest_hit(ray_from(probe.origin, probe.direction, 0)).t;
}

__attribute__((flatten)) static float rt_any(const Bench *bench, Probe probe) {
    return is_blocked(ray_from(probe.origin, probe.direction, 0), bench->reach) ? 0 : FAR;
}

// ---- The same triangles and rays for both

static void keep_only_meshes(rt_scene *scene) {
    size_t kept = 0;
    for (size_t i = 0; i < scene->objects.count; i++)
        if (scene->objects.items[i].kind == OBJECT_MESH)
            scene->objects.items[kept++] = scene->objects.items[i];
    scene->objects.count = kept;
}

static void add_to_embree(Bench *bench, RTCDevice device, const SceneMesh *mesh,
                          const Affine *transform) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh->indices,
                               0, 3 * sizeof *mesh->indices, mesh->triangle_count);
    vec3 *vertices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                             sizeof *vertices, mesh->vertex_count);
    for (size_t i = 0; vertices && i < mesh->vertex_count; i++) {
        const float *at = mesh->positions + 3 * i;
        const Point placed = affine_point(transform, (Point){{at[0], at[1], at[2]}});
        vertices[i] = world_point(&bench->inputs.world, placed);
    }
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(bench->embree, geometry);
    rtcReleaseGeometry(geometry);
    bench->triangle_count += mesh->triangle_count;
}

// With Embree's best tree and its fastest triangle test, which is not watertight as rt's is.
static void build_embree(Bench *bench, RTCDevice device, const rt_scene *scene) {
    bench->embree = rtcNewScene(device);
    rtcSetSceneBuildQuality(bench->embree, RTC_BUILD_QUALITY_HIGH);
    for (size_t i = 0; i < scene->objects.count; i++) {
        const SceneObject *object = &scene->objects.items[i];
        add_to_embree(bench, device, &scene->meshes.items[object->mesh], &object->transform);
    }
    rtcCommitScene(bench->embree);
}

static float next_random(uint32_t *counter) {
    return unit_float(hash(++*counter));
}

static Probe random_camera_ray(const rt_settings *settings, uint32_t *counter) {
    const float x = (next_random(counter) - 0.5f) * (float)settings->width;
    const float y = (next_random(counter) - 0.5f) * (float)settings->height;
    const Ray ray = camera_ray(vec2(x, y), (Sampler){0});
    return (Probe){ray.origin, ray.direction};
}

static Probe diffuse_bounce(Probe probe, const struct RTCRayHit *found, uint32_t *counter) {
    vec3 normal = direction_or(vec3(found->hit.Ng_x, found->hit.Ng_y, found->hit.Ng_z), splat(0));
    normal = dot(normal, probe.direction) > 0 ? -normal : normal;
    const vec3 point = probe.origin + found->ray.tfar * probe.direction;
    const float lift = 1e-5f * (max_component(abs(point)) + found->ray.tfar);
    const float u = next_random(counter);
    const float v = next_random(counter);
    return (Probe){point + lift * normal,
                   from_frame(frame_around(normal), sample_cosine(vec2(u, v)))};
}

// Makes up to `wanted` rays; fewer if the camera hardly sees a triangle.
static void make_probes(Bench *bench, const rt_settings *settings, size_t wanted) {
    uint32_t counter = 0;
    double distance_sum = 0, distance_count = 0;
    for (size_t path = 0; path < 100 * wanted && bench->count < wanted; path++) {
        Probe probe = random_camera_ray(settings, &counter);
        for (int bounce = 0; bounce < BOUNCES && bench->count < wanted; bounce++) {
            const struct RTCRayHit found = embree_hit(bench, probe);
            if (found.hit.geomID == RTC_INVALID_GEOMETRY_ID)
                break;
            distance_sum += bounce > 0 ? found.ray.tfar : 0;
            distance_count += bounce > 0;
            probe = diffuse_bounce(probe, &found, &counter);
            bench->probes[bench->count++] = probe;
        }
    }
    bench->reach = distance_count > 0 ? (float)(distance_sum / distance_count) : FAR;
}

// ---- Measuring

static double thread_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// `query` is volatile so that both tracers pay for a call.
static double mrays_per_second(const Bench *bench, Query *volatile query) {
    const double start = thread_seconds();
    for (size_t i = 0; i < bench->count; i++)
        query(bench, bench->probes[i]);
    return (double)bench->count / (thread_seconds() - start) / 1e6;
}

// Prints the best rates of alternating rounds. Returns whether the answers agree.
static bool compare(const Bench *bench, const char *name, Query *ours, Query *theirs) {
    size_t hits = 0, mismatches = 0;
    for (size_t i = 0; i < bench->count; i++) {
        const Probe probe = bench->probes[i];
        const float a = ours(bench, probe), b = theirs(bench, probe);
        hits += b < FAR;
        mismatches += abs(a - b) > 1e-4f * (min(a, b) + max_component(abs(probe.origin)));
    }
    double our_rate = 0, their_rate = 0;
    for (int round = 0; round < ROUNDS; round++) {
        our_rate = fmax(our_rate, mrays_per_second(bench, ours));
        their_rate = fmax(their_rate, mrays_per_second(bench, theirs));
    }
    printf(",\n \"%s\": {\"rt_mrays_per_second\": %.2f, \"embree_mrays_per_second\": %.2f, "
           "\"ratio\": %.3f, \"hits\": %zu, \"mismatches\": %zu}",
           name, our_rate, their_rate, our_rate / their_rate, hits, mismatches);
    return (double)mismatches <= most_mismatches * (double)bench->count;
}

static bool report(const Bench *bench, rt_error *error) {
    if (bench->count == 0)
        return fail(error, RT_ERROR_INPUT, "the camera sees no triangles");
    printf("{\"embree\": \"%s\", \"triangles\": %zu, \"rays\": %zu", RTC_VERSION_STRING,
           bench->triangle_count, bench->count);
    const bool closest_agree = compare(bench, "closest_hit", rt_closest, embree_closest);
    const bool any_agree = compare(bench, "any_hit", rt_any, embree_any);
    puts("}");
    return (closest_agree && any_agree) || fail(error, RT_ERROR_INPUT, "the hits differ");
}

static bool run(const rt_scene *scene, const rt_world *world, size_t rays, rt_error *error) {
    const rt_settings settings = rt_scene_settings(scene, 0, 0);
    Bench bench = {.inputs.world = *world};
    if (!pack_view(world, &settings, &bench.inputs.view, &bench.inputs.world.features, error))
        return false;
    bench.probes = ALLOCATE(Probe, rays, error);
    if (!bench.probes)
        return false;
    kernel_inputs = &bench.inputs;
    RTCDevice device = rtcNewDevice(NULL);
    build_embree(&bench, device, scene);
    bool done = rtcGetDeviceError(device) == RTC_ERROR_NONE ||
                fail(error, RT_ERROR_DEVICE, "Embree could not build the scene");
    if (done) {
        make_probes(&bench, &settings, rays);
        done = report(&bench, error);
    }
    kernel_inputs = NULL;
    rtcReleaseScene(bench.embree);
    rtcReleaseDevice(device);
    free(bench.probes);
    return done;
}

int main(int argc, char **argv) {
    const size_t rays = argc == 3 ? strtoul(argv[2], NULL, 10) : DEFAULT_RAYS;
    if (argc < 2 || argc > 3 || rays == 0) {
        fprintf(stderr, "usage: %s SCENE [RAYS]\n", argv[0]);
        return 2;
    }
    rt_error error;
    rt_scene *scene = rt_scene_load(argv[1], NULL, &error);
    if (scene)
        keep_only_meshes(scene);
    rt_world *world = scene ? rt_world_build(scene, NULL, &error) : NULL;
    const bool done = world && run(scene, world, rays, &error);
    if (!done)
        fprintf(stderr, "%s\n", error.message);
    rt_world_destroy(world);
    rt_scene_destroy(scene);
    return done ? 0 : 1;
}
