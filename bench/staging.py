"""Turns one of rt's scenes into files from which rt and its peers render the same picture."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import meshes
from glb import Glb, extension, node_matrix
from harness import BenchError, Json, find_asset

SPHERE_TRIANGLES = 65536
SOLID = {"KHR_materials_volume": {"thicknessFactor": 1}}
MATTE = {"KHR_materials_specular": {"specularFactor": 0}}


@dataclass
class Staged:
    path: Path  # The scene for rt.
    scene: Json  # Its content.
    models: list[Path]  # All its objects as .glb files, for the peers.


def simplify(material: Json) -> None:
    """Leaves what every peer has: no sheen, no tinted highlight, no thin glass."""
    extensions = material.setdefault("extensions", {})
    if sheen := extensions.pop("KHR_materials_sheen", None):
        material["pbrMetallicRoughness"]["baseColorFactor"] = [*sheen["sheenColorFactor"], 1]
    if "specularColorFactor" in extension(material, "materials_specular"):
        del extensions["KHR_materials_specular"]
    if "KHR_materials_transmission" in extensions:
        extensions |= SOLID
    if normal_map := material.get("normalTexture"):
        normal_map["scale"] = 1
        normal_map.get("extensions", {}).get("KHR_texture_transform", {}).pop("rotation", None)


def gltf_material(name: str, material: Json) -> Json:
    color = material.get("color", [1, 1, 1])
    factors = {
        "baseColorFactor": [*color, 1],
        "metallicFactor": material.get("metallic", 0),
        "roughnessFactor": material.get("roughness", 0.5),
    }
    result: Json = {"name": name, "doubleSided": True, "pbrMetallicRoughness": factors}
    if material["type"] == "diffuse":
        result["extensions"] = MATTE
    elif material["type"] == "light":
        factors["baseColorFactor"] = [0, 0, 0, 1]
        result["emissiveFactor"] = [channel / max(color) for channel in color]
        strength = {"KHR_materials_emissive_strength": {"emissiveStrength": max(color)}}
        result["extensions"] = MATTE | strength
    elif material["type"] != "pbr":
        raise BenchError(f"the peers have no material like {material['type']}")
    elif material.get("transmission"):
        result["extensions"] = SOLID | {"KHR_materials_transmission": {"transmissionFactor": 1}}
    return result


def step_matrix(step: Json) -> meshes.Array:
    ((name, value),) = step.items()
    if not name.startswith("rotate_"):
        return node_matrix({{"translate": "translation", "scale": "scale"}[name]: value})
    half = math.radians(value) / 2
    axis = [math.sin(half) * (letter == name[-1]) for letter in "xyz"]
    return node_matrix({"rotation": [*axis, math.cos(half)]})


def triangulate(shape: Json) -> meshes.Mesh:
    steps = shape.get("transform", [])
    if shape["type"] == "quad":
        mesh = meshes.quad(*np.array([shape["corner"], shape["u"], shape["v"]]))
    elif shape["type"] == "box":
        mesh = meshes.box(*np.array([shape["min"], shape["max"]]))
    else:
        mesh = meshes.unit_sphere(SPHERE_TRIANGLES)
        steps = [{"scale": shape["radius"]}, {"translate": shape["center"]}, *steps]
    for step in steps:
        mesh = mesh.transformed(step_matrix(step))
    return mesh


def stage(scene: Json, assets: Path | None, folder: Path, *, simplified: bool = True) -> Staged:
    """Takes quads, boxes, spheres and untransformed .glb models. Changes the scene's paths."""
    folder.mkdir(exist_ok=True)
    if "file" in scene["background"]:
        scene["background"]["file"] = str(find_asset(assets, scene["background"]["file"]))
    models, shapes = [], Glb()
    for index, item in enumerate(scene["objects"]):
        if item["type"] == "model":
            model = Glb.read(find_asset(assets, item["file"]))
            for material in model.document["materials"] if simplified else []:
                simplify(material)
            models.append(folder / item["file"])
            model.write(models[-1])
        else:
            given = item["material"]
            material = scene["materials"][given] if isinstance(given, str) else given
            shapes.add_mesh(triangulate(item), gltf_material(f"shape{index}", material))
    if shapes.binary:
        models.append(folder / "shapes.glb")
        shapes.write(models[-1])
    path = folder / "scene.json"
    path.write_text(json.dumps(scene))
    return Staged(path, scene, models)
