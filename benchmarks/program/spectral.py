"""What wavelengths cost beside RGB, and their efficiency beside Mitsuba's, in runs that take turns."""

from functools import partial
from pathlib import Path

import numpy as np
from race import RUNS, Images, read, relative_mse
from runs import PROJECT, mitsuba, nacre


def path_cost(folder: Path, scene: Path) -> float:
    """The median over many short pairs of runs, since a shared machine's speed drifts within seconds."""

    def seconds_a_sample(colour: str) -> float:
        stats = nacre(folder, scene, colour, "--time", 0.5).stats
        return stats["render_seconds"] / stats["spp"]

    return float(np.median([seconds_a_sample("--spectral") / seconds_a_sample("--rgb") for _ in range(25)]))


def race(folder: Path, scene: Path, seconds: float) -> str:
    runners = [partial(runner, folder, scene, "--spectral") for runner in (nacre, mitsuba)]
    images: list[list[Images]] = [[], []]
    times: list[list[float]] = [[], []]
    for seed in range(RUNS):
        for side, runner in enumerate(runners):
            times[side].append(runner("--time", seconds, "--seed", seed).stats["render_seconds"])
            images[side].append(read(folder / "image.exr"))
    truth = np.mean(images[0], axis=0)
    own, peers = (relative_mse(np.array(images[side]), truth) * np.median(times[side]) for side in (0, 1))
    return f"{peers / own:.2f} times as efficient as Mitsuba, and {np.mean(truth) / np.mean(images[1]):.3f} as bright"


def spectral(folder: Path, scenes: list[Path], seconds: float, with_peer: bool) -> None:
    for scene in scenes or [PROJECT / "scenes" / "cornell.xml"]:
        print(f"{scene.name}: a spectral path costs {path_cost(folder, scene):.2f} times an RGB one", flush=True)
        if with_peer:
            print(f"{scene.name}: {race(folder, scene, seconds)}", flush=True)
