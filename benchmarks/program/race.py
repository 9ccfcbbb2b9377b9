"""Efficiency, 1 / (relative MSE x seconds), in runs that take turns."""

from functools import partial
from pathlib import Path

import numpy as np
import OpenEXR
from numpy.typing import NDArray
from runs import PROJECT, mitsuba, nacre

Images = NDArray[np.float64]
RUNS = 4
SCENES = ("cornell.xml", "veach.xml", "material-ball.xml")


def read(path: Path) -> Images:
    with OpenEXR.File(str(path)) as file:
        channels = file.channels()
        return np.array(channels["RGB" if "RGB" in channels else "RGBA"].pixels[..., :3], dtype=float)


def relative_mse(images: Images, truth: Images) -> float:
    """From the variance between runs, with the worst 0.1% of pixels left out."""
    errors = np.sort((images.var(axis=0, ddof=1) / (truth**2 + 0.01)).mean(axis=-1), axis=None)
    return float(errors[: int(len(errors) * 0.999)].mean())


def race(folder: Path, places: list[Path], seconds: float, with_peer: bool) -> None:
    places = places or [PROJECT / "scenes" / name for name in SCENES]
    print("Efficiency over Mitsuba's, or else over that of mis; and in brackets the picture's mean over that of mis")
    for scene in [file for place in places for file in (sorted(place.glob("*.xml")) if place.is_dir() else [place])]:
        runners = {name: partial(nacre, folder, scene, "--integrator", name) for name in ("mis", "guided")}
        if with_peer and mitsuba(folder, scene, may_fail=True).status == 0:
            runners["Mitsuba"] = partial(mitsuba, folder, scene)
        images: dict[str, list[Images]] = {name: [] for name in runners}
        times: dict[str, list[float]] = {name: [] for name in runners}
        for seed in range(RUNS):
            for name, runner in runners.items():
                times[name].append(runner("--time", seconds, "--seed", seed).stats["render_seconds"])
                images[name].append(read(folder / "image.exr"))
        truth = np.mean(images["mis"] + images["guided"], axis=0)
        print(f"{scene.name:24}", end="")
        costs = {name: relative_mse(np.array(images[name]), truth) * np.median(times[name]) for name in runners}
        for name in runners:
            ratio = costs.get("Mitsuba", costs["mis"]) / costs[name]
            print(f"{name:>9} {ratio:6.2f} ({np.mean(images[name]) / np.mean(images['mis']):.3f})", end="")
        print("" if "Mitsuba" in runners or not with_peer else "  Mitsuba cannot load it", flush=True)
