"""Converts a staged scene for Mitsuba 3, which reads no glTF."""

import io
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from glb import Glb, extension, is_matte, node_matrix
from harness import Json
from meshes import Mesh, join, write_ply
from staging import Staged

# A principled dielectric before Blender 4.0, and in Mitsuba, adds its highlight on top of its base.
# glTF's takes that light from the base: on average 9.2%, for an index of 1.5.
UNDER_HIGHLIGHT = 0.908
QUARTER_TURN = node_matrix({"rotation": [0, 0.5**0.5, 0, 0.5**0.5]})


def rgb(values: list[float], factor: float = 1) -> Json:
    return {"type": "rgb", "value": [float(value * factor) for value in values[:3]]}


def bitmap(model: Glb, reference: Json, stem: Path, factor: float = 1) -> Json:
    """The factor is for sRGB images."""
    image = model.document["images"][model.document["textures"][reference["index"]]["source"]]
    path = Path(f"{stem}-{reference['index']}.{image['mimeType'].split('/')[1]}")
    pixels = Image.open(io.BytesIO(model.view(image["bufferView"]))).convert("RGB")
    pixels.point(lambda value: round(value * factor ** (1 / 2.2))).save(path, quality=95)
    return {"type": "bitmap", "filename": str(path)}


def bsdf(model: Glb, material: Json, stem: Path) -> Json:
    factors = material["pbrMetallicRoughness"]
    roughness = float(factors.get("roughnessFactor", 1))
    metallic = float(factors.get("metallicFactor", 1))
    if extension(material, "materials_transmission"):
        facets = {"type": "roughdielectric", "distribution": "ggx", "alpha": roughness**2}
        return {"int_ior": 1.5, "ext_ior": 1.0} | (facets if roughness else {"type": "dielectric"})

    share = 1 if metallic or is_matte(material) else UNDER_HIGHLIGHT
    color = rgb(factors.get("baseColorFactor", [1, 1, 1]), share)
    if "baseColorTexture" in factors:
        color = bitmap(model, factors["baseColorTexture"], stem, share)
    surface: Json = {"type": "diffuse", "reflectance": color}
    if not is_matte(material):
        surface = {"type": "principled", "base_color": color}
        surface |= {"metallic": metallic, "roughness": roughness}
    if "normalTexture" in material:
        normals = bitmap(model, material["normalTexture"], stem) | {"raw": True}
        surface = {"type": "normalmap", "normalmap": normals, "bsdf": surface}
    return {"type": "twosided", "bsdf": surface}


def shape(model: Glb, material: Json, mesh: Mesh, stem: Path) -> Json:
    if mesh.uvs is not None:
        repeats = extension(material.get("normalTexture", {}), "texture_transform")
        mesh.uvs = mesh.uvs * np.array(repeats.get("scale", 1))
    path = Path(f"{stem}.ply")
    write_ply(path, mesh)
    result = {"type": "ply", "filename": str(path), "face_normals": mesh.normals is None}
    result["bsdf"] = bsdf(model, material, stem)
    if "emissiveFactor" in material:
        strength = extension(material, "materials_emissive_strength").get("emissiveStrength", 1)
        result["emitter"] = {"type": "area", "radiance": rgb(material["emissiveFactor"], strength)}
    return result


def shapes_and_suns(path: Path) -> Iterator[Json]:
    """One mesh for each material, which is how Mitsuba is fastest."""
    model = Glb.read(path)
    by_material = defaultdict(list)
    for node, matrix in model.placed_nodes():
        if "mesh" in node:
            for primitive in model.document["meshes"][node["mesh"]]["primitives"]:
                by_material[primitive["material"]].append(model.mesh(primitive).transformed(matrix))
        if lamp := extension(node, "lights_punctual"):
            sun = extension(model.document, "lights_punctual")["lights"][lamp["light"]]
            irradiance = rgb(sun.get("color", [1, 1, 1]), sun["intensity"])
            direction = (-matrix[:3, 2]).tolist()
            yield {"type": "directional", "direction": direction, "irradiance": irradiance}
    for index, parts in by_material.items():
        stem = path.with_name(f"{path.stem}-{index}")
        yield shape(model, model.document["materials"][index], join(parts), stem)


def convert(staged: Staged) -> Json:
    """The scene for mitsuba.load_dict(), without a sensor and with matrices as lists."""
    items = [item for path in staged.models for item in shapes_and_suns(path)]
    background = staged.scene["background"]
    if "file" in background:
        turn = QUARTER_TURN.tolist()
        items.append({"type": "envmap", "filename": background["file"], "to_world": turn})
    elif any(background["color"]):
        items.append({"type": "constant", "radiance": rgb(background["color"])})
    integrator = {"type": "path", "max_depth": staged.scene["render"]["depth"]}
    named = {f"item{index}": item for index, item in enumerate(items)}
    return {"type": "scene", "integrator": integrator} | named
