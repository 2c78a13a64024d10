"""Scenes that stress one thing each. They are the same on every run."""

from pathlib import Path

import numpy as np

import meshes
from harness import Json

GROUND = {
    "type": "quad",
    "corner": [-60, 0, 60],
    "u": [120, 0, 0],
    "v": [0, 0, -120],
    "material": {"type": "diffuse", "color": [0.5, 0.5, 0.5]},
}
OVER_THE_GROUND = {"from": [0, 25, 70], "at": [0, 0, 10], "vfov": 35}


def on_the_ground(random: np.random.Generator, height: float) -> list[float]:
    return [random.uniform(-50, 50), height, random.uniform(-50, 50)]


def sphere_cloud(count: int) -> Json:
    """Spheres all through a cube, with radii that span a factor of 30 and mostly small."""
    random = np.random.default_rng(1)
    materials: Json = {
        f"diffuse{i}": {"type": "diffuse", "color": random.uniform(0.1, 0.9, 3).tolist()}
        for i in range(8)
    }
    materials |= {"metal": {"type": "metal", "color": [0.8, 0.7, 0.6], "fuzz": 0.1}}
    materials |= {"glass": {"type": "glass"}}
    names = list(materials)
    centers = random.uniform(-50, 50, (count, 3)).round(4).tolist()
    radii = (0.08 * 30 ** random.random(count) ** 4).round(4).tolist()
    spheres = [
        {"type": "sphere", "center": center, "radius": radius, "material": names[i % len(names)]}
        for i, (center, radius) in enumerate(zip(centers, radii, strict=True))
    ]
    camera = {"from": [110, 60, 130], "at": [0, 0, 0], "vfov": 30}
    return {"camera": camera, "materials": materials, "objects": spheres}


def many_lights(count: int) -> Json:
    """Small lamps of all colours over the ground, in the dark."""
    random = np.random.default_rng(2)
    lamps = [
        {
            "type": "sphere",
            "center": on_the_ground(random, random.uniform(0.5, 3)),
            "radius": 0.25,
            "material": {"type": "light", "color": random.uniform(0, 6e4 / count, 3).tolist()},
        }
        for _ in range(count)
    ]
    night = {"type": "color", "color": [0, 0, 0]}
    return {"camera": OVER_THE_GROUND, "background": night, "objects": [GROUND, *lamps]}


def many_instances(count: int, folder: Path) -> Json:
    """One mesh of 10,000 triangles, stretched and turned differently each time."""
    random = np.random.default_rng(3)
    meshes.write_ply(folder / "instance.ply", meshes.unit_sphere(10_000))
    copies = [
        {
            "type": "model",
            "file": "instance.ply",
            "transform": [
                {"scale": random.uniform(0.1, 0.6, 3).tolist()},
                {"rotate_x": random.uniform(0, 180)},
                {"translate": on_the_ground(random, 0.4)},
            ],
        }
        for _ in range(count)
    ]
    return {"camera": OVER_THE_GROUND, "objects": [GROUND, *copies]}
