#!/usr/bin/env python3
"""Redraws the plots of lagrange.md from runs of build/bin/thrustlined."""

import itertools
import json
import math
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
SERVER = HERE.parents[1] / "build/bin/thrustlined"
BLUE, ORANGE, GRAY, INK = "#0072b2", "#d55e00", "#bbb", "#444"
LEFT, RIGHT, ABOVE, BELOW = 50, 20, 30, 42  # Pixels around a panel.

Point = tuple[float, float]
State = dict[str, Any]


@dataclass
class Axis:
    title: str
    low: float
    high: float
    step: float
    pixels: int

    def place(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low) * self.pixels

    def marks(self) -> list[float]:
        return [i * self.step for i in range(math.ceil(self.low / self.step), math.floor(self.high / self.step) + 1)]


@dataclass
class Panel:
    x: Axis
    y: Axis
    parts: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        for x in self.x.marks():
            self.line([(x, self.y.low), (x, self.y.high)], "#e4e4e4")
            self.text(self.x.place(x), self.y.pixels + 16, f"{x:g}", "middle")
        for y in self.y.marks():
            self.line([(self.x.low, y), (self.x.high, y)], "#e4e4e4")
            self.text(-6, self.y.pixels - self.y.place(y) + 4, f"{y:g}", "end")
        self.text(self.x.pixels / 2, self.y.pixels + 34, self.x.title, "middle")
        self.text(0, -10, self.y.title, "start")

    def text(self, x: float, y: float, words: str, anchor: str, color: str = INK) -> None:
        self.parts.append(f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{color}">{words}</text>')

    def line(self, points: list[Point], color: str, fill: str = "none") -> None:
        pixels = " ".join(f"{self.x.place(x):.1f},{self.y.pixels - self.y.place(y):.1f}" for x, y in points)
        self.parts.append(f'<polyline fill="{fill}" stroke="{color}" points="{pixels}"/>')

    def legend(self, *entries: tuple[str, str]) -> None:
        spans = "".join(f'<tspan dx="16" fill="{color}">{words}</tspan>' for words, color in entries)
        self.text(self.x.pixels, -10, spans, "end")


def save(name: str, *panels: Panel) -> None:
    """Stacks the panels."""
    width, height, parts = LEFT + panels[0].x.pixels + RIGHT, 0, []
    for panel in panels:
        parts += [f'<g transform="translate({LEFT} {height + ABOVE})">', *panel.parts, "</g>"]
        height += ABOVE + panel.y.pixels + BELOW
    head = (f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
            'font-family="sans-serif" font-size="12" stroke-width="1.3" stroke-linejoin="round">')
    paper = f'<rect width="{width}" height="{height}" fill="#fff"/>'
    (HERE / f"{name}.svg").write_text("\n".join([head, paper, *parts, "</svg>\n"]))


def simulate(scene: str, ticks: int, every: int, *options: str) -> list[State]:
    command = [str(SERVER), "simulate", scene, "--ticks", str(ticks), "--every", str(every), *options]
    return [json.loads(line) for line in subprocess.check_output(command).splitlines()]


def body(state: State, name: str) -> State:
    return next(entry for entry in state["bodies"] if entry["name"] == name)


def double_pendulum() -> None:
    panel = Panel(Axis("time (s)", 0, 20, 5, 560), Axis("the lower bob's x (m)", -2, 2, 1, 160))
    runs = ("start=2", BLUE), ("start=2.001", ORANGE)
    for setting, color in runs:
        states = simulate("double-pendulum", 1200, 2, "--set", setting)
        panel.line([(state["time"], body(state, "lower")["position"][0]) for state in states], color)
    panel.legend(*runs)
    save("double-pendulum", panel)


def orbit() -> None:
    panel = Panel(Axis("x (m)", -85, 60, 25, 348), Axis("y (m)", -55, 55, 25, 264))
    panel.line([(10 * math.cos(i * math.pi / 24), 10 * math.sin(i * math.pi / 24)) for i in range(49)], GRAY, GRAY)
    states = simulate("orbit", 12000, 11)
    bodies = ("moon", BLUE), ("probe", ORANGE)
    for name, color in bodies:
        panel.line([(x, y) for x, y, _ in (body(state, name)["position"] for state in states)], color)
    panel.legend(*bodies, ("planet", "#888"))
    save("orbit", panel)


def is_riding(vehicle: State) -> bool:
    return bool(vehicle["ride"]["on_ground"])


def landscape() -> None:
    """Runs the scene that the page shows, so that the two cannot part."""
    section = (HERE.parent / "lagrange.md").read_text().split("## A landscape")[1]
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as scene:
        scene.write(section.split("```")[1].removeprefix("yaml"))
        scene.flush()
        sleds = [body(state, "sled") for state in simulate(scene.name, 600, 1)]
    along = Axis("z (m)", 0, 150, 25, 560)
    sleds = [sled for sled in sleds if sled["position"][2] <= along.high]

    path = Panel(along, Axis("height (m)", -2, 3, 1, 140))
    ground: list[Point] = [(z, -1.5 * math.cos(z / 8)) for z in range(151)]
    path.line([(0, -2), *ground, (150, -2)], GRAY, GRAY)
    for on_ground, stretch in itertools.groupby(itertools.pairwise(sleds), lambda step: is_riding(step[1])):
        steps = list(stretch)
        places = [steps[0][0]["position"], *(end["position"] for _, end in steps)]
        path.line([(z, y) for _, y, z in places], BLUE if on_ground else ORANGE)
    path.legend(("riding", BLUE), ("flying", ORANGE))

    force = Panel(along, Axis("the ground's force (kN)", 0, 4, 1, 110))
    force.line([(sled["position"][2], min(math.hypot(*sled["ride"]["ground_force"]) / 1000, 4)) for sled in sleds[1:]],
               BLUE)
    save("landscape", path, force)


if __name__ == "__main__":
    double_pendulum()
    orbit()
    landscape()
