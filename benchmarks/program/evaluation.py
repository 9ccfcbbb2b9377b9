"""The time to evaluate GGX at a million pairs of directions, beside Mitsuba's vector back end, in turns."""
import time
from collections.abc import Callable

import nacre
import numpy as np
from numpy.typing import NDArray

COUNT = 1_000_000


def peer_calls(wo: NDArray[np.float32], wi: NDArray[np.float32]) -> dict[str, Callable[[], object]]:
    import drjit
    import mitsuba

    mitsuba.set_variant("llvm_ad_rgb")
    metal = mitsuba.load_dict({"type": "roughconductor", "distribution": "ggx", "alpha": 0.3})

    def evaluate(to_viewer: object, to_light: object) -> object:
        hit = drjit.zeros(mitsuba.SurfaceInteraction3f)
        hit.wi = to_viewer
        value = metal.eval(mitsuba.BSDFContext(), hit, to_light)
        drjit.eval(value)
        drjit.sync_thread()
        return value

    own = mitsuba.Vector3f(wo.T), mitsuba.Vector3f(wi.T)
    drjit.eval(*own)
    return {"Mitsuba, on its own arrays": lambda: evaluate(*own),
            "Mitsuba, from NumPy to NumPy": lambda: np.array(evaluate(mitsuba.Vector3f(wo.T), mitsuba.Vector3f(wi.T)))}


def evaluation(with_peer: bool) -> None:
    w = np.abs(np.random.default_rng(0).normal(size=(2, COUNT, 3)))
    doubles = w / np.linalg.norm(w, axis=2, keepdims=True)
    wo, wi = doubles.astype(np.float32)
    ggx = nacre.bsdf("ggx", alpha=0.3)
    calls: dict[str, Callable[[], object]] = {"Nacre, float32": lambda: ggx.eval(wo, wi),
                                              "Nacre, float64": lambda: ggx.eval(doubles[0], doubles[1])}
    if with_peer:
        calls |= peer_calls(wo, wi)
    seconds: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(41):
        for name, call in calls.items():
            # Each side's threads spin for a while after their work, and would slow the other's.
            time.sleep(0.05)
            start = time.perf_counter()
            call()
            seconds[name].append(time.perf_counter() - start)
    # The first round compiles Mitsuba's kernel.
    medians = {name: float(np.median(times[1:])) for name, times in seconds.items()}
    for name, median in medians.items():
        print(f"{name:30} {1e3 * median:6.2f} ms, {median / medians['Nacre, float32']:.2f} times the first")
