import subprocess
import sys
from pathlib import Path

import nacre
import numpy as np
import pytest

PROJECT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    folder = tmp_path / "my work é"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def cornell():
    return str(PROJECT / "scenes" / "cornell.xml")


@pytest.fixture
def program():
    def run(*words):
        return subprocess.run([sys.executable, "-m", "nacre", *map(str, words)], capture_output=True, text=True, check=False)
    return run


@pytest.fixture
def square_under_sky():
    """An orthographic camera sees exactly the square from -1 to 1, with x to the right and y up."""
    def make(shape, **more):
        camera = {"type": "orthographic", "to_world": nacre.look_at([0, 0, 5], [0, 0, 0]),
                  "film": {"type": "hdrfilm", "width": 8, "height": 8, "rfilter": {"type": "box"}}}
        return nacre.load_dict({"type": "scene", "integrator": {"type": "path"}, "camera": camera,
                                "sky": {"type": "constant"}, "square": shape, **more})
    return make


@pytest.fixture
def directions():
    def draw(count, seed):
        w = np.random.default_rng(seed).normal(size=(count, 3))
        w[:, 2] = np.abs(w[:, 2]) + 0.05
        return w / np.linalg.norm(w, axis=1, keepdims=True)
    return draw
