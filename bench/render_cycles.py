"""Renders a job from peers.py. Runs in Blender, or in a Python with bpy: render_cycles.py JOB"""

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import bpy
import mathutils
import numpy as np

Json = dict[str, Any]

SAMPLERS: dict[str, Json] = {
    "pmj": {"sampling_pattern": "PROGRESSIVE_MULTI_JITTER"},
    "sobol-burley": {"sampling_pattern": "SOBOL"},
    "blue-noise": {"sampling_pattern": "AUTOMATIC", "use_light_tree": True},
    "sobol": {"sampling_pattern": "TABULATED_SOBOL", "use_light_tree": True},
    "sobol-no-tree": {"sampling_pattern": "TABULATED_SOBOL", "use_light_tree": False},
}


def z_up(point: list[float]) -> Any:
    return mathutils.Vector((point[0], -point[2], point[1]))


def copy_input(tree: Any, source: Any, target: Any) -> None:
    target.default_value = source.default_value[: len(target.default_value)]
    for link in source.links:
        tree.links.new(link.from_socket, target)


def make_lambertian(tree: Any, principled: Any) -> None:
    """Faster than a principled surface without highlights, which before 4.0 is not Lambert's."""
    diffuse = tree.nodes.new("ShaderNodeBsdfDiffuse")
    copy_input(tree, principled.inputs["Base Color"], diffuse.inputs["Color"])
    for link in principled.outputs[0].links:
        tree.links.new(diffuse.outputs[0], link.to_socket)


def dim_dielectric(tree: Any, principled: Any, share: float) -> None:
    if (
        principled.inputs["Metallic"].default_value
        or principled.inputs["Transmission"].default_value
    ):
        return
    dimmer = tree.nodes.new("ShaderNodeVectorMath")
    dimmer.operation = "SCALE"
    dimmer.inputs["Scale"].default_value = share
    copy_input(tree, principled.inputs["Base Color"], dimmer.inputs[0])
    tree.links.new(dimmer.outputs[0], principled.inputs["Base Color"])


def import_models(job: Json) -> None:
    vars(np).setdefault("bool", bool)  # Blender 3.4's importer needs what NumPy 1.24 removed.
    for path in job["models"]:
        bpy.ops.import_scene.gltf(filepath=path)
    for material in bpy.data.materials:
        tree = material.node_tree
        principled = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
        principled.distribution = "MULTI_GGX" if bpy.app.version >= (4, 0) else "GGX"
        if material.name in job["matte"]:
            make_lambertian(tree, principled)
        elif bpy.app.version < (4, 0):
            dim_dielectric(tree, principled, job["under_highlight"])
    # The importer turns lux into watts; rt takes them as they stand.
    for sun, irradiance in zip(bpy.data.lights, job["suns"], strict=True):
        sun.energy, sun.angle = irradiance, 0


def add_camera(scene: Any, camera: Json) -> None:
    lens = bpy.data.cameras.new("camera")
    lens.sensor_fit = "VERTICAL"
    lens.angle_y = math.radians(camera["vfov"])
    lens.clip_start, lens.clip_end = 0.01, 1e4
    scene.camera = bpy.data.objects.new("camera", lens)
    scene.camera.location = z_up(camera["from"])
    view = z_up(camera["at"]) - z_up(camera["from"])
    scene.camera.rotation_euler = view.to_track_quat("-Z", "Y").to_euler()
    scene.collection.objects.link(scene.camera)


def add_background(scene: Any, background: Json) -> None:
    scene.world = bpy.data.worlds.new("world")
    scene.world.use_nodes = True
    tree = scene.world.node_tree
    color = tree.nodes["Background"].inputs["Color"]
    if "file" in background:
        image = tree.nodes.new("ShaderNodeTexEnvironment")
        image.image = bpy.data.images.load(background["file"])
        tree.links.new(image.outputs["Color"], color)
    else:
        color.default_value = (*background["color"], 1)


def configure(scene: Any, settings: Json) -> None:
    """Turns off all that trades the right picture for less noise."""
    render, cycles = scene.render, scene.cycles
    render.engine = "CYCLES"
    render.resolution_x, render.resolution_y = settings["width"], settings["height"]
    render.use_persistent_data = True  # So that the second render only traces.
    render.use_compositing = render.use_sequencer = False
    render.image_settings.file_format = "OPEN_EXR"
    render.image_settings.color_depth = "32"
    render.image_settings.exr_codec = "NONE"
    cycles.samples = settings["spp"]
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.sample_clamp_direct = cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    cycles.pixel_filter_type, cycles.filter_width = "BOX", 1
    # With no bounces, a path still has two segments: to a surface, and on to a light.
    for kind in ("max", "diffuse", "glossy", "transmission"):
        setattr(cycles, f"{kind}_bounces", settings["depth"] - 2)


def save_picture(output: str) -> None:
    path = f"{output}.exr"
    bpy.data.images["Render Result"].save_render(path)
    image = bpy.data.images.load(path)
    pixels = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(pixels)
    np.save(output, pixels.reshape(image.size[1], image.size[0], -1)[::-1, :, :3])


def main() -> None:
    job = json.loads(Path(sys.argv[-1]).read_text())
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    import_models(job)
    add_camera(scene, job["scene"]["camera"])
    add_background(scene, job["scene"]["background"])
    configure(scene, job["scene"]["render"])

    times = []
    for render in job["renders"]:
        for name, value in SAMPLERS[render["sampler"]].items():
            setattr(scene.cycles, name, value)
        scene.cycles.seed = render["seed"]
        scene.update_tag()  # Or the persistent data keep the old seed.
        start = time.perf_counter()
        bpy.ops.render.render()
        seconds = time.perf_counter() - start
        times.append({"render_s": seconds, "device_s": seconds})
        save_picture(render["output"])
    version = f"Cycles {bpy.app.version_string}"
    Path(job["report"]).write_text(json.dumps({"version": version, "times": times}))


if __name__ == "__main__":
    main()
