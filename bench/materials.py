#!/usr/bin/env python3
"""Compares rough plastic, metal and glass balls in an environment with the peers' own."""

import itertools
from pathlib import Path

import numpy as np

import pictures
from harness import Json, make_parser, open_session
from peers import add_peer_options, chosen_peers
from pictures import Picture
from staging import stage

MATERIALS: dict[str, Json] = {
    "plastic": {"color": [0.6, 0.3, 0.1]},
    "metal": {"color": [0.9, 0.6, 0.3], "metallic": 1},
    "glass": {"transmission": 1},
}
ROUGHNESSES = (0, 0.15, 0.3, 0.6, 1)
CELL_PIXELS = 24
SPACING = 2.4  # Of balls with radius 1.
DISTANCE = 200


def write_environment(path: Path) -> None:
    """A sky over dark ground with a broad, warm lamp: highlights that converge quickly."""
    down, turn = np.meshgrid(*((np.arange(n) + 0.5) / n for n in (256, 512)), indexing="ij")
    sky = 0.1 + 0.7 / (1 + np.exp(30 * (down - 0.5)))
    lamp = 8 * np.exp(-((down - 0.3) ** 2 + (2 * (turn - 0.62)) ** 2) / 0.012)
    radiance = sky[..., None] * [0.8, 0.9, 1] + lamp[..., None] * [1, 0.9, 0.7]
    # Every peer reads Radiance's format: three mantissas and an exponent for each pixel.
    exponent = np.frexp(radiance.max(axis=-1, keepdims=True))[1]
    mantissas = np.minimum(np.round(np.ldexp(radiance, 8 - exponent)), 255)
    pixels = np.dstack([mantissas, exponent + 128]).astype(np.uint8)
    path.write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 256 +X 512\n" + pixels.tobytes())


def grid_scene(spp: int) -> Json:
    """A row for each material and a column for each roughness, seen from far away."""
    rows, columns = len(MATERIALS), len(ROUGHNESSES)
    balls = [
        {
            "type": "sphere",
            "center": [SPACING * (column - (columns - 1) / 2), SPACING * ((rows - 1) / 2 - row), 0],
            "radius": 1,
            "material": {"type": "pbr", "roughness": roughness} | material,
        }
        for row, material in enumerate(MATERIALS.values())
        for column, roughness in enumerate(ROUGHNESSES)
    ]
    vfov = float(np.degrees(2 * np.arctan(rows * SPACING / 2 / DISTANCE)))
    size = {"width": columns * CELL_PIXELS, "height": rows * CELL_PIXELS}
    return {
        "camera": {"from": [0, 0, DISTANCE], "at": [0, 0, 0], "vfov": vfov},
        "render": size | {"spp": spp, "depth": 32},
        "background": {"type": "image", "file": "environment.hdr"},
        "objects": balls,
    }


def balls_of(picture: Picture) -> Picture:
    """By row and column, each ball's own square with the background round it blacked out."""
    offsets = ((np.arange(CELL_PIXELS) + 0.5) / CELL_PIXELS - 0.5) * SPACING
    inside = np.hypot(*np.meshgrid(offsets, offsets)) < 0.95
    cells = picture.reshape(len(MATERIALS), CELL_PIXELS, len(ROUGHNESSES), CELL_PIXELS, 3)
    return np.asarray(cells.swapaxes(1, 2) * inside[..., None], np.float32)


def differences(ours: Picture, theirs: Picture) -> dict[str, Json]:
    our_balls, their_balls = balls_of(ours), balls_of(theirs)
    table: dict[str, Json] = {name: {} for name in MATERIALS}
    for (row, name), (column, roughness) in itertools.product(
        enumerate(MATERIALS), enumerate(ROUGHNESSES)
    ):
        pair = our_balls[row, column], their_balls[row, column]
        table[name][str(roughness)] = {
            "mean": pictures.mean_difference(*pair),
            "blocks": pictures.block_difference(*pair, rows=6),
        }
    return table


def main() -> None:
    parser = make_parser(__doc__)
    add_peer_options(parser)
    parser.add_argument("--spp", type=int, default=1024, help="a power of 4")
    arguments = parser.parse_args()
    peers = chosen_peers(arguments)

    with open_session(arguments) as session:
        folder = session.rt.folder
        write_environment(folder / "environment.hdr")
        staged = stage(grid_scene(arguments.spp), folder, folder)
        ours = session.rt.render(staged.path).picture
        print("How much brighter rt's ball is, and (how much its 36 blocks differ), by roughness")
        for peer in peers:
            with session.attempt(peer.name):
                theirs = peer.render(staged, [(peer.samplers[0], 1)])
                pictures.write_pfm(folder / f"{peer.name}.pfm", theirs.pictures[0])
                table = differences(ours, theirs.pictures[0])
                print(f"{theirs.version:26}" + "".join(f"{r:17}" for r in ROUGHNESSES))
                for name, row in table.items():
                    cells = (f"{c['mean']:+9.1%} ({c['blocks']:5.1%})" for c in row.values())
                    print(f"  {name:24}" + "".join(cells), flush=True)
                session.record("materials", peer.name, {"version": theirs.version} | table)


if __name__ == "__main__":
    main()
