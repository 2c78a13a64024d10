#!/usr/bin/env python3
"""Draws how many times sooner rt reaches each peer's noise, as SVG."""

import argparse
import json
from html import escape
from pathlib import Path

from harness import ROOT, Json

WIDTH, LABEL_WIDTH, LONGEST_BAR, LINE = 860, 290, 330, 24
STYLE = """<style>
text { font: 13px sans-serif; fill: #24292f } .heading { font-weight: bold }
.bar { fill: #2f6fb3 } line { stroke: #24292f; stroke-dasharray: 3 }
</style>"""


def text(x: float, line: int, words: str, kind: str = "label") -> str:
    return f'<text x="{x:.0f}" y="{line * LINE + 17}" class="{kind}">{escape(words)}</text>'


def bar(line: int, result: Json, unit: float) -> list[str]:
    """A dashed mark shows where rt would be level with the peer."""
    speedup, top = result["speedup"]["render_s"], line * LINE
    length, level = speedup * unit, f"{LABEL_WIDTH + unit:.0f}"
    seconds = f"{result['rt']['render_s']:.3g} s against {result['peer']['render_s']:.3g} s"
    return [
        text(12, line, result["scene"]),
        text(90, line, result["peer"]["version"]),
        f'<rect class="bar" x="{LABEL_WIDTH}" y="{top + 4}" width="{length:.0f}" height="17"/>',
        f'<line x1="{level}" x2="{level}" y1="{top}" y2="{top + LINE}"/>',
        text(LABEL_WIDTH + max(length, unit) + 6, line, f"{speedup:.1f}x: {seconds}"),
    ]


def draw(by_backend: Json) -> str:
    groups = [[results[key] for key in sorted(results)] for results in by_backend.values()]
    most = max(1, *(result["speedup"]["render_s"] for group in groups for result in group))
    parts = [text(12, 0, "Render time to equal noise: how many times faster rt is", "heading")]
    line = 1
    for group in groups:
        parts.append(text(12, line, group[0]["device"], "heading"))
        for offset, result in enumerate(group, start=1):
            parts += bar(line + offset, result, LONGEST_BAR / most)
        line += len(group) + 1
    size = f'width="{WIDTH}" height="{line * LINE + 8}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size}>'
    return "\n".join([opening, STYLE, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", type=Path, help="files from equal_noise.py")
    parser.add_argument("--output", type=Path, default=ROOT / "docs/performance.svg")
    arguments = parser.parse_args()
    by_backend: Json = {}
    for path in arguments.results:
        for backend, results in json.loads(path.read_text()).get("equal_noise", {}).items():
            by_backend.setdefault(backend, {}).update(results)
    if not by_backend:
        raise SystemExit("there are no results of equal_noise.py in those files")
    arguments.output.write_text(draw(by_backend))


if __name__ == "__main__":
    main()
