"""Renders a job from peers.py. Runs in the Python that has Mitsuba: render_mitsuba.py JOB"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import drjit as dr
import mitsuba as mi
import numpy as np


def make_sensor(scene: dict[str, Any], sampler: str) -> Any:
    camera, settings = scene["camera"], scene["render"]
    size = {"width": settings["width"], "height": settings["height"]}
    pose = mi.ScalarTransform4f().look_at(camera["from"], camera["at"], camera.get("up", [0, 1, 0]))
    return mi.load_dict(
        {
            "type": "perspective",
            "fov": camera["vfov"],
            "fov_axis": "y",
            "to_world": pose,
            "film": {"type": "hdrfilm", "rfilter": {"type": "box"}} | size,
            "sampler": {"type": sampler, "sample_count": settings["spp"]},
        }
    )


def main() -> None:
    job = json.loads(Path(sys.argv[1]).read_text())
    mi.set_variant(job["variant"])
    dr.set_flag(dr.JitFlag.KernelHistory, True)
    for item in job["mitsuba"].values():
        if isinstance(item, dict) and "to_world" in item:
            item["to_world"] = mi.ScalarTransform4f(item["to_world"])
    scene = mi.load_dict(job["mitsuba"])
    sensors = {r["sampler"]: make_sensor(job["scene"], r["sampler"]) for r in job["renders"]}

    times = []
    for render in job["renders"]:
        dr.kernel_history_clear()
        start = time.perf_counter()
        picture = np.array(mi.render(scene, sensor=sensors[render["sampler"]], seed=render["seed"]))
        seconds = time.perf_counter() - start
        kernels = sum(kernel["execution_time"] for kernel in dr.kernel_history()) / 1000
        on_gpu = job["variant"].startswith("cuda")
        times.append({"render_s": seconds, "device_s": kernels if on_gpu else seconds})
        np.save(render["output"], picture)
    version = f"Mitsuba {mi.__version__} {job['variant']}"
    Path(job["report"]).write_text(json.dumps({"version": version, "times": times}))


if __name__ == "__main__":
    main()
