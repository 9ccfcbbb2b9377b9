import os
import shutil
import signal
import threading
from pathlib import Path

import nacre
import numpy as np
import pytest

CORNERS = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
TRIANGLES = np.array([[0, 1, 2], [0, 2, 3]])
BALL = """<scene version="3.0.0"><emitter type="constant"/><bsdf type="ggx" id="ball"/>
    <sensor type="perspective"><transform name="to_world"><lookat origin="0,0,4" target="0,0,0" up="0,1,0"/></transform>
    </sensor><shape type="obj" id="mesh"><string name="filename" value="a.obj"/><ref id="ball"/></shape></scene>"""


def ball_scene():
    Path("a.obj").write_text("v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n")
    Path("a.xml").write_text(BALL)
    return nacre.load("a.xml", size=(24, 16))


@pytest.mark.parametrize("integrator", ["mis", "bdpt"])
def test_a_render_has_the_bits_of_the_command_line(cornell, program, integrator):
    image = nacre.render(nacre.load(cornell, defines={"spp": 5}), integrator=integrator, seed=3, size=(40, 24))
    assert image.shape == (24, 40, 3) and image.dtype == np.float32 and os.listdir() == []
    program("render", cornell, "-D", "spp=5", "--integrator", integrator, "--seed", 3, "--size", "40x24", "-o", "a.exr")
    assert np.array_equal(image, nacre.read_image("a.exr"))
    assert image.metadata["nacre:spp"] == "5" and image._repr_png_().startswith(b"\x89PNG")
    assert isinstance(image.mean(), np.float32) and image.mean(axis=(0, 1)).shape == (3,)


def test_set_keeps_the_geometry_and_resumes_on_the_command_line(program):
    scene = ball_scene()
    before = nacre.render(scene, spp=4)
    shutil.move("a.obj", "away.obj")
    scene.set("ball.alpha", 0.7)
    after = nacre.render(scene, spp=4, checkpoint="c.exr")
    assert not np.array_equal(before, after)
    shutil.move("away.obj", "a.obj")
    program("render", "a.xml", "--size", "24x16", "--spp", 8, "--set", "ball.alpha=0.7", "-o", "whole.exr")
    assert program("resume", "c.exr", "--spp", 8, "-o", "resumed.exr").returncode == 0
    assert np.array_equal(nacre.read_image("whole.exr"), nacre.read_image("resumed.exr"))

    with pytest.raises(nacre.InputError, match="out of range"):
        scene.set("ball.alpha", 7)
    assert np.array_equal(nacre.render(scene, spp=4), after)
    scene.set("mesh.to_world", np.diag([0.01, 0.01, 0.01, 1]))
    assert nacre.render(scene, spp=4).mean() > 0.99 > after.mean()


def test_a_mesh_and_a_bitmap_from_arrays(square_under_sky):
    texels = np.random.default_rng(0).uniform(0.1, 0.9, (8, 8, 3))
    texture = {"type": "bitmap", "data": texels[::-1], "filter_type": "nearest"}
    mesh = {"type": "mesh", "positions": CORNERS, "indices": memoryview(TRIANGLES), "uvs": (CORNERS[:, :2] + 1) / 2,
            "paint": {"type": "diffuse", "reflectance": texture}}
    assert np.allclose(nacre.render(square_under_sky(mesh), spp=4, integrator="naive"), texels, atol=1e-5)
    texture["data"] = np.full((2, 2, 4), 188, np.uint8)
    assert np.allclose(nacre.render(square_under_sky(mesh), spp=4, integrator="naive"), 0.5029, atol=1e-4)


def test_voxels_from_an_array_follow_beers_law(square_under_sky):
    density = np.zeros((2, 2, 2))
    density[:, 1, 1] = 0.5
    cube = np.array([[2, 0, 0, -1], [0, 2, 0, -1], [0, 0, 2, -1], [0, 0, 0, 1]])
    grid = {"type": "gridvolume", "data": density, "filter_type": "nearest", "to_world": cube}
    box = {"type": "cube", "skin": {"type": "null"}, "interior": {"type": "heterogeneous", "albedo": 0, "sigma_t": grid}}
    image = nacre.render(square_under_sky(box, integrator={"type": "volpath"}), spp=1024)
    assert image[:4, 4:].mean() == pytest.approx(np.exp(-1), rel=0.03)
    assert image[4:].mean() == pytest.approx(1) and image[:, :4].mean() == pytest.approx(1)


def test_references_colours_and_nested_ids(square_under_sky):
    paint = {"type": "diffuse", "reflectance": {"type": "rgb", "value": [0.2, 0.4, 0.6]}}
    scene = square_under_sky({"type": "rectangle", "bsdf": {"type": "ref", "id": "paint"}}, paint=paint)
    assert np.allclose(nacre.render(scene, spp=1, integrator="naive"), [0.2, 0.4, 0.6])
    scene = square_under_sky({"type": "rectangle", "bsdf": nacre.bsdf("diffuse")})
    scene.set("square.bsdf.reflectance", (0.1, 0.3, 0.5))
    image = nacre.render(scene, spp=1, integrator="naive", aov=["depth"])
    assert np.allclose(image, [0.1, 0.3, 0.5]) and np.allclose(image.layers["depth"], 5, atol=0.02)


def test_a_checkpoint_is_held_to_the_arrays(square_under_sky, program):
    mesh = {"type": "mesh", "positions": CORNERS, "indices": TRIANGLES}
    nacre.render(square_under_sky(mesh), spp=2, checkpoint="c.exr")
    with pytest.raises(nacre.InputError, match="has changed"):
        nacre.render(square_under_sky({**mesh, "positions": CORNERS * 1.001}), spp=4, checkpoint="c.exr", resume=True)
    assert "dictionary" in program("resume", "c.exr").stderr


@pytest.mark.filterwarnings("ignore:the checkpoint has more")
def test_ctrl_c_saves_and_raises_while_other_threads_run(cornell):
    scene = nacre.load(cornell, size=(32, 32))
    # A shell starts a background job with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        nacre.render(scene, time="1m")
    (checkpoint,) = Path(os.environ["XDG_CACHE_HOME"]).rglob("render.checkpoint.exr")
    shutil.copy(checkpoint, "copy.exr")
    saved = float(nacre.render(scene, checkpoint="copy.exr", resume=True, spp=1).metadata["nacre:spp"])
    assert saved > 16
    samples = int(saved) + 64
    assert np.array_equal(nacre.render(scene, resume=True, spp=samples), nacre.render(scene, spp=samples))
    assert list(Path(os.environ["XDG_CACHE_HOME"]).rglob("*.exr")) == []


def test_bad_input_raises_with_the_command_lines_message(cornell, program, square_under_sky):
    with pytest.raises(nacre.InputError) as caught:
        nacre.render(cornell, integrator="mys")
    assert f"nacre: {caught.value}\n" == program("render", cornell, "--integrator", "mys").stderr
    circular = {"type": "twosided"}
    circular["inner"] = circular
    for mistake, cause in [
        (lambda: nacre.load("absent.xml"), "absent.xml"),
        (lambda: nacre.render(cornell, sp=4), "did you mean 'spp'"),
        (lambda: nacre.render(cornell, spp=0), "whole number"),
        (lambda: nacre.render(cornell, resume=True), "name the checkpoint"),
        (lambda: square_under_sky({"type": "spere"}), r"\['square'\].*sphere"),
        (lambda: square_under_sky({"type": "sphere", "radios": 1}), "radius"),
        (lambda: square_under_sky({"type": "sphere", "bsdf": circular}), "hold itself"),
        (lambda: square_under_sky({"type": "mesh", "positions": CORNERS.T, "indices": TRIANGLES}), "3 x 4"),
        (lambda: square_under_sky({"type": "mesh", "positions": CORNERS, "indices": -TRIANGLES}), "vertex -1"),
        (lambda: nacre.bsdf("diffuse", reflectance={"type": "bitmap", "data": [[np.nan]]}), "not finite"),
    ]:
        with pytest.raises(nacre.InputError, match=cause):
            mistake()


def test_warnings_are_pythons(square_under_sky):
    with pytest.warns(nacre.NacreWarning, match="nothing in the scene gives light") as caught:
        square_under_sky({"type": "sphere"}, sky={"type": "sphere"})
    assert caught[0].filename.endswith("conftest.py")


@pytest.mark.filterwarnings("ignore:the reference is about")
def test_compare_gives_every_run(cornell):
    result = nacre.compare(nacre.load(cornell), ["mis", "whitted"], spp=16, size=(32, 32), threads=1, quiet=True)
    assert result["whitted"].biased and not result.integrators[0].biased and result.threads == 1
    first, second = result["mis"].pictures[:2]
    truth = result.reference.picture
    assert np.mean((second - truth) ** 2 / (truth**2 + 0.01)) == pytest.approx(result["mis"].runs[1].relmse, rel=1e-3)
    assert not np.array_equal(first, second) and "whitted" in result._repr_html_() and os.listdir() == []
