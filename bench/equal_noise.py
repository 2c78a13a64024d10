#!/usr/bin/env python3
"""Times rt to the noise that each peer reaches at the scene's sample count."""

import argparse
import json

import pictures
from harness import BENCH, ROOT, BenchError, Json, Rt, make_parser, open_session, reach_noise
from peers import Peer, add_peer_options, chosen_peers
from pictures import Picture, mapped_mse
from staging import Staged, stage

SCENES = {
    "sofa": BENCH / "scenes/sofa.json",
    "staircase": BENCH / "scenes/staircase.json",
    "cornell": ROOT / "scenes/cornell.json",
}
# The peers' materials are near rt's but not the same; past this, the scene is another one.
MOST_MEAN_DIFFERENCE = 0.1

HEADER = (
    f"{'':52}{'mapped':>9}{'spp':>10}{'render, s':>18}{'process, s':>15}"
    f"{'rt is faster in':>24}{'pictures differ':>17}\n"
    f"{'scene':10}{'peer':28}{'sampler':14}{'MSE':>9}{'peer':>5}{'rt':>5}{'peer':>9}{'rt':>9}"
    f"{'peer':>8}{'rt':>7}{'device':>8}{'render':>8}{'process':>8}{'mean':>9}{'blocks':>8}"
)
ROW = (
    "{scene:10}{peer[version]:28}{peer[sampler]:14}{peer[mapped_mse]:9.2e}{peer[spp]:5}{rt[spp]:5}"
    "{peer[render_s]:9.3f}{rt[render_s]:9.3f}{peer[process_s]:8.2f}{rt[process_s]:7.2f}"
    "{speedup[device_s]:7.2f}x{speedup[render_s]:7.2f}x{speedup[process_s]:7.2f}x"
    "{mean_difference:+9.2%}{block_difference:8.2%}"
)


def load_scene(name: str, peer: Peer, arguments: argparse.Namespace) -> Json:
    scene: Json = json.loads(SCENES[name].read_text())
    settings = scene["render"]
    height = arguments.height or settings["height"]
    width = round(settings["width"] * height / settings["height"])
    settings |= {"width": width, "height": height, "spp": arguments.spp}
    for material in scene.get("materials", {}).values():
        if material["type"] == "light":
            material["two_sided"] = peer.variant is None  # Mitsuba's shine one way, Cycles' both.
    return scene


def measure_peer(peer: Peer, staged: Staged) -> tuple[Json, Picture]:
    """With the sampler whose time x noise is least. The first seed warms it up for the second."""
    trial = peer.render(staged, [(sampler, seed) for sampler in peer.samplers for seed in (1, 2)])
    pairs = zip(trial.pictures[::2], trial.pictures[1::2], strict=True)
    tried: list[Json] = [
        {"sampler": sampler, "mapped_mse": mapped_mse(*pair)} | times
        for sampler, pair, times in zip(peer.samplers, pairs, trial.times[1::2], strict=True)
    ]
    best = min(tried, key=lambda figures: figures["mapped_mse"] * figures["render_s"])
    whole = peer.render(staged, [(best["sampler"], 1)])
    spp = staged.scene["render"]["spp"]
    about = {"version": trial.version, "spp": spp, "process_s": whole.process_s, "tried": tried}
    return best | about, whole.pictures[0]


def compare(rt: Rt, peer: Peer, staged: Staged) -> Json:
    theirs, their_picture = measure_peer(peer, staged)
    noise, render = reach_noise(
        theirs["mapped_mse"],
        max(1, theirs["spp"] // 2),
        lambda spp: rt.noise(staged.path, mapped_mse, spp=spp),
    )
    times = {
        "device_s": render.milliseconds("device") / 1000,
        "render_s": render.milliseconds("render") / 1000,
        "process_s": render.process.seconds,
    }
    pictures.write_pfm(staged.path.with_name(f"{peer.name}.pfm"), their_picture)
    pictures.write_pfm(staged.path.with_name(f"{peer.name}-rt.pfm"), render.picture)
    return {
        "size": [render.report["width"], render.report["height"]],
        "peer": theirs,
        "rt": {"spp": render.report["spp"], "mapped_mse": noise} | times,
        "speedup": {key: theirs[key] / seconds for key, seconds in times.items()},
        "mean_difference": pictures.mean_difference(render.picture, their_picture),
        "block_difference": pictures.block_difference(render.picture, their_picture),
    }


def main() -> None:
    parser = make_parser(__doc__)
    add_peer_options(parser)
    parser.add_argument("--scenes", nargs="+", choices=SCENES, default=list(SCENES))
    parser.add_argument("--height", type=int, help="rows, in place of each scene's")
    parser.add_argument("--spp", type=int, default=64, help="the peers' samples: a power of 4")
    parser.add_argument("--original", action="store_true", help="do not simplify the materials")
    arguments = parser.parse_args()
    peers = chosen_peers(arguments)

    print(HEADER, flush=True)
    with open_session(arguments) as session:
        for name in arguments.scenes:
            for peer in peers:
                with session.attempt(f"{name}, {peer.name}"):
                    scene, folder = load_scene(name, peer, arguments), session.rt.folder / name
                    staged = stage(
                        scene, arguments.assets, folder, simplified=not arguments.original
                    )
                    result = {"scene": name} | compare(session.rt, peer, staged)
                    print(ROW.format_map(result), flush=True)
                    if not abs(result["mean_difference"]) <= MOST_MEAN_DIFFERENCE:
                        raise BenchError("the pictures are not the same")
                    section = "equal_noise_original" if arguments.original else "equal_noise"
                    session.record(section, f"{name}/{peer.name}", result)


if __name__ == "__main__":
    main()
