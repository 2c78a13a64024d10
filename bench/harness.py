"""Runs and times programs, and keeps what was measured."""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pictures import Picture, read_pfm

Json = dict[str, Any]
BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent


class BenchError(Exception):
    """A program failed, or gave a wrong picture."""


@dataclass
class Process:
    output: str
    seconds: float
    peak_megabytes: float


def run(*command: object) -> Process:
    words = [str(word) for word in command]
    # A child's peak memory starts at its parent's, so reset ours to what we hold now.
    Path("/proc/self/clear_refs").write_text("5")
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as messages:
        start = time.perf_counter()
        child = subprocess.Popen(words, stdout=output, stderr=messages)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        messages.seek(0)
        if child.returncode != 0:
            said = output.read()[-1000:] + messages.read()[-2000:]
            raise BenchError(f"{' '.join(words[:12])} ended with {child.returncode}:\n{said}")
        return Process(output.read(), seconds, usage.ru_maxrss / 1024)


def flags(options: Json) -> list[str]:
    """{"spp": 4, "no_light_sampling": True} as --spp=4 --no-light-sampling."""
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in options.items()
    ]


@dataclass
class Render:
    picture: Picture
    report: Json
    process: Process

    def milliseconds(self, phase: str) -> float:
        """On the CPU, the device's time is the render's."""
        phases = self.report["time_ms"]
        return float(phases.get(phase, phases["render"]))


@dataclass
class Rt:
    program: Path
    backend: str
    folder: Path
    devices: set[str] = field(default_factory=set)

    def call(self, *arguments: object, **options: object) -> tuple[Json, Process]:
        """The report on the last picture, and the process that made it."""
        all_options = flags({"backend": self.backend, "json": True} | options)
        process = run(self.program, *arguments, *all_options)
        report = json.loads(process.output.splitlines()[-1])
        if report["backend"] == self.backend:
            self.devices.add(report["device"])
        return report, process

    def render(self, scene: Path | str, **options: object) -> Render:
        output = self.folder / "rt.pfm"
        report, process = self.call(scene, output=output, **options)
        return Render(read_pfm(output), report, process)

    def noise(
        self, scene: Path | str, measure: Callable[[Picture, Picture], float], **options: object
    ) -> tuple[float, Render]:
        """The noise between two seeds, and the faster of the two renders."""
        first, second = (self.render(scene, seed=seed, **options) for seed in (1, 2))
        faster = min(first, second, key=lambda render: render.milliseconds("render"))
        return measure(first.picture, second.picture), faster


def reach_noise(
    target: float, spp: int, measure: Callable[[int], tuple[float, Render]]
) -> tuple[float, Render]:
    """The render with the fewest samples, to within 5%, whose noise is at most the target."""
    if not target > 0:
        raise BenchError(f"a noise of {target} cannot be reached")
    too_few, enough = 0, 1 << 20
    best = None
    while enough - too_few > max(1, enough // 20):
        noise, render = measure(spp)
        if noise <= target:
            enough, best = spp, (noise, render)
        else:
            too_few = spp
        # Noise falls about as 1 / spp. The least step keeps a near miss from creeping.
        step = max(1, spp // 25)
        guess = math.ceil(spp * noise / target)
        guess = min(guess, spp - step) if noise <= target else max(guess, spp + step)
        spp = guess if too_few < guess < enough else max(1, (too_few + min(enough, 4 * spp)) // 2)
    if best is None:
        raise BenchError(f"no sample count reaches a noise of {target:.3g}")
    return best


def find_asset(folder: Path | None, name: str) -> Path:
    found = next(folder.rglob(name), None) if folder else None
    if found is None:
        raise BenchError(f"{name} is not under --assets; bench/README.md says where to get it")
    return found.resolve()


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--rt", type=Path, default=ROOT / "rt", help="the program to measure")
    parser.add_argument("--backend", choices=("cpu", "vulkan"), default="cpu")
    parser.add_argument("--assets", type=Path, help="a folder tree with the public models")
    parser.add_argument("--results", type=Path, default=ROOT / "out/results.json")
    parser.add_argument("--keep", type=Path, help="leave scenes and pictures in this folder")
    return parser


@dataclass
class Session:
    rt: Rt
    results: Path
    failed: bool = False

    def record(self, section: str, name: str, figures: Json) -> None:
        """Adds to the results file, in place of an earlier entry of that name and back end."""
        results = json.loads(self.results.read_text()) if self.results.exists() else {}
        entry = {"device": ", ".join(sorted(self.rt.devices))} | figures
        results.setdefault(section, {}).setdefault(self.rt.backend, {})[name] = entry
        rounded = json.loads(json.dumps(results), parse_float=lambda x: float(f"{float(x):.4g}"))
        self.results.write_text(json.dumps(rounded, indent=1) + "\n")

    @contextmanager
    def attempt(self, name: str) -> Iterator[None]:
        """Reports a failure and goes on, so that one does not cost the other measurements."""
        try:
            yield
        except (BenchError, OSError) as error:
            print(f"{name}: FAILED: {error}", file=sys.stderr, flush=True)
            self.failed = True


@contextmanager
def open_session(arguments: argparse.Namespace) -> Iterator[Session]:
    """Ends the program with status 1 if an attempt failed."""
    with tempfile.TemporaryDirectory(prefix="rt-bench-") as scratch:
        folder = (arguments.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        session = Session(Rt(arguments.rt.resolve(), arguments.backend, folder), arguments.results)
        yield session
    if session.failed:
        sys.exit(1)
