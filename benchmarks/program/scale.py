"""How time and memory grow with a scene, and how they stay small when it is refused."""

import os
import statistics
from pathlib import Path

import generated
from runs import PROJECT, Run, mitsuba, nacre


def load(folder: Path, scene: Path) -> Run:
    return nacre(folder, scene, "--spp", 1, "--size", "16x16")


def microseconds_a_path(folder: Path, scene: Path, *options: object) -> float:
    stats = nacre(folder, scene, "--time", 3, *options).stats
    return 1e6 * stats["render_seconds"] / (stats["spp"] * stats["width"] * stats["height"])


def large(folder: Path, triangles: int, with_peer: bool) -> None:
    scene = generated.triangles(folder, triangles)
    for name, runner in [("Nacre", load), ("Mitsuba", mitsuba)][: 1 + with_peer] * 2:
        run = runner(folder, scene)  # type: ignore[operator]
        print(f"{name:8} {run.stats['load_seconds']:6.1f} s {run.megabytes:6.0f} MB", flush=True)


def paths(folder: Path) -> None:
    for make, count in (generated.instances, 1_000_000), (generated.glowing_triangles, 100_000):
        few, many = (microseconds_a_path(folder, make(folder, n)) for n in (count // 100, count))
        print(f"{count} {make.__name__}: {many:.2f} us a path, {many / few:.2f} times that of {count // 100}", flush=True)
    cores = len(os.sched_getaffinity(0))
    for integrator in "mis", "guided":
        options = ["--integrator", integrator, "--spp", 32, "--size", "256x256", "--threads"]
        times = [
            [nacre(folder, PROJECT / "scenes/cornell.xml", *options, n).stats["render_seconds"] for n in (1, cores)]
            for _ in range(3)
        ]
        gain = statistics.median(one / every for one, every in times)
        print(f"{integrator}: {cores} threads are {gain:.2f} times as fast as one", flush=True)


def growth(folder: Path) -> None:
    usual = {generated.shapes: 10_000, generated.materials: 10_000, generated.lights: 10_000, generated.triangles: 10**6}
    for make, count in usual.items():
        for n in count, 10 * count:
            run = load(folder, make(folder, n))
            print(f"{n:9} {make.__name__:10} {run.seconds:6.2f} s {run.megabytes:6.0f} MB", flush=True)


def refusals(folder: Path) -> None:
    for name, scene in generated.past_limits(folder):
        run = nacre(folder, scene, may_fail=True)
        cause = run.messages.strip().rsplit(": ", 1)[-1]
        print(f"{name:32} status {run.status} {run.seconds:5.2f} s {run.megabytes:4.0f} MB  {cause}", flush=True)
