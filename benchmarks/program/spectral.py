"""What wavelengths cost beside RGB, and their efficiency beside Mitsuba's, in runs that take turns."""

from functools import partial
from pathlib import Path

import numpy as np
from race import RUNS, Images, read, relative_mse
from runs import PROJECT, mitsuba, nacre


def spectral(folder: Path, scenes: list[Path], seconds: float, with_peer: bool) -> None:
    for scene in scenes or [PROJECT / "scenes" / "cornell.xml"]:
        runners = {"rgb": partial(nacre, folder, scene, "--rgb"), "spectral": partial(nacre, folder, scene, "--spectral")}
        if with_peer:
            runners["Mitsuba"] = partial(mitsuba, folder, scene, "--spectral")
        images: dict[str, list[Images]] = {name: [] for name in runners}
        stats: dict[str, list[dict[str, float]]] = {name: [] for name in runners}
        for seed in range(RUNS):
            for name, runner in runners.items():
                stats[name].append(runner("--time", seconds, "--seed", seed).stats)
                images[name].append(read(folder / "image.exr"))
        truth = np.mean(images["spectral"], axis=0)
        error = {
            name: relative_mse(np.array(images[name]), truth) * np.median([run["render_seconds"] for run in stats[name]])
            for name in runners
        }
        cost = {name: np.median([run["render_seconds"] / run["spp"] for run in stats[name]]) for name in ("rgb", "spectral")}
        print(f"{scene.name}: a spectral path costs {cost['spectral'] / cost['rgb']:.2f} times an RGB one,", end="")
        print(f" and is {error['rgb'] / error['spectral']:.2f} times as efficient", flush=True)
        if with_peer:
            brightness = np.mean(truth) / np.mean(images["Mitsuba"])
            print(f"  {error['Mitsuba'] / error['spectral']:.2f} times as efficient as Mitsuba, and {brightness:.3f} as bright")
