"""The renderers that rt is compared with. Each runs as a process of its own, from a job file."""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import to_mitsuba
from glb import Glb, extension, is_matte
from harness import BENCH, Json, run
from pictures import Picture
from staging import Staged


@dataclass
class PeerRun:
    version: str
    pictures: list[Picture]
    times: list[Json]  # render_s and device_s for each picture.
    process_s: float


@dataclass
class Peer:
    name: str
    command: list[object]
    samplers: list[str]  # Those worth trying.
    variant: str | None = None  # For Mitsuba.

    def render(self, staged: Staged, renders: list[tuple[str, int]]) -> PeerRun:
        """One picture for each sampler and seed, all from one process."""
        stem = staged.path.with_name(self.name)
        job_path, report_path = Path(f"{stem}-job.json"), Path(f"{stem}-report.json")
        wanted: list[Json] = [
            {"sampler": sampler, "seed": seed, "output": f"{stem}-{sampler}-{seed}.npy"}
            for sampler, seed in renders
        ]
        job = {"scene": staged.scene, "renders": wanted, "report": str(report_path)}
        if self.variant:
            job |= {"variant": self.variant, "mitsuba": to_mitsuba.convert(staged)}
        else:
            job |= describe_for_cycles(staged)
        job_path.write_text(json.dumps(job))
        process = run(*self.command, job_path)
        report = json.loads(report_path.read_text())
        pictures = [np.load(render["output"]) for render in wanted]
        return PeerRun(report["version"], pictures, report["times"], process.seconds)


def describe_for_cycles(staged: Staged) -> Json:
    documents = [Glb.read(path).document for path in staged.models]
    materials = [material for document in documents for material in document["materials"]]
    lamps = [extension(document, "lights_punctual").get("lights", []) for document in documents]
    return {
        "models": [str(path) for path in staged.models],
        "matte": [m["name"] for m in materials if is_matte(m) and "emissiveFactor" not in m],
        "under_highlight": to_mitsuba.UNDER_HIGHLIGHT,
        "suns": [lamp["intensity"] for of_model in lamps for lamp in of_model],
    }


def add_peer_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--blender", metavar="PROGRAM", help="Debian's Blender 3.4")
    parser.add_argument("--bpy", metavar="PYTHON", help="a Python that has bpy")
    parser.add_argument("--mitsuba", metavar="PYTHON", help="a Python that has mitsuba")
    parser.add_argument("--variants", nargs="+", default=["llvm_ad_rgb"], help="of Mitsuba")
    samplers = ["multijitter", "ldsampler", "independent"]
    parser.add_argument("--samplers", nargs="+", default=samplers, help="of Mitsuba")


def chosen_peers(arguments: argparse.Namespace) -> list[Peer]:
    cycles = BENCH / "render_cycles.py"
    peers = []
    if arguments.blender:
        options = ["--background", "--factory-startup", "--python-exit-code", 1, "--python"]
        command = [arguments.blender, *options, cycles, "--"]
        peers.append(Peer("blender", command, ["pmj", "sobol-burley"]))
    if arguments.bpy:
        peers.append(Peer("bpy", [arguments.bpy, cycles], ["blue-noise", "sobol", "sobol-no-tree"]))
    for variant in arguments.variants if arguments.mitsuba else []:
        command = [arguments.mitsuba, BENCH / "render_mitsuba.py"]
        peers.append(Peer(f"mitsuba-{variant}", command, arguments.samplers, variant))
    if not peers:
        raise SystemExit("name a peer with --blender, --bpy or --mitsuba")
    return peers
