import json

import nacre
import numpy as np
import pytest


def ggx(wo, wi, alpha=0.1):
    """Trowbridge and Reitz's facets with Smith's separable masking."""
    h = wo + wi
    cos_h = h[:, 2] / np.linalg.norm(h, axis=1)
    facets = alpha**2 / (np.pi * (cos_h**2 * (alpha**2 - 1) + 1) ** 2)
    root_o, root_i = (np.sqrt(alpha**2 + (1 - alpha**2) * w[:, 2] ** 2) for w in (wo, wi))
    return facets / ((wo[:, 2] + root_o) * (wi[:, 2] + root_i))


def lambert(wo, wi):
    return np.full((len(wo), 3), 0.5 / np.pi)


def test_eval_is_the_formula_for_any_layout(directions):
    b = nacre.bsdf("ggx", alpha=0.3, reflectance=(1, 0.5, 0.25))
    wo, wi = directions(1003, 0), directions(1003, 1)
    f = b.eval(wo, wi)
    assert np.allclose(f, ggx(wo, wi, 0.3)[:, None] * [1, 0.5, 0.25], rtol=1e-4)
    assert np.allclose(b.eval(np.asfortranarray(wo, np.float32), 3 * wi), f, rtol=1e-4)
    assert np.array_equal(b.eval(wo[:5, None], wi[None, :7])[4, 4], f[4])
    assert np.array_equal(b.eval(wo[9], wi)[9], f[9]) and b.eval([0, 0, 1], [0, 0, -1]).tolist() == [0, 0, 0]
    assert b.eval(wo[:0], wi[0]).shape == (0, 3) and b.pdf(wo, wi).shape == (1003,)
    assert "alpha" in b.__doc__ and "ward" in nacre.bsdf.__doc__ and "max_depth" in nacre.render.__doc__


@pytest.mark.parametrize("spec", ["ggx:alpha=0.5", "ward", "roughdielectric:alpha=0.3", "principled:sheen=1"])
def test_samples_agree_with_eval_and_pdf(spec, directions):
    b, wo = nacre.bsdf(spec), directions(2000, 2)
    wi, weight, pdf = b.sample(wo, np.random.default_rng(3).random((2000, 3)))
    drawn = pdf > 0
    assert 0.5 < drawn.mean() and not weight[~drawn].any() and not b.eval(wo, wi)[~drawn].any()
    assert np.allclose(b.pdf(wo, wi)[drawn], pdf[drawn], rtol=5e-3)
    assert np.allclose(b.eval(wo, wi)[drawn] * np.abs(wi[drawn, 2:]) / pdf[drawn, None], weight[drawn], rtol=5e-3)


def test_albedo_and_a_stochastic_mean_have_their_closed_forms():
    assert np.allclose(nacre.bsdf("mirror", eta=1.5).albedo([0, 0, 1]), 0.04)
    clear_coat = nacre.bsdf({"type": "layered", "coat": {"type": "dielectric", "int_ior": 1.5, "ext_ior": 1},
                             "base": {"type": "diffuse", "reflectance": 0.5}})
    # Of the diffuse light under a coat of index 1.5, 59.63% is reflected back.
    expected = 0.96**2 * 0.5 / np.pi / 1.5**2 / (1 - 0.5 * 0.5963)
    assert np.allclose(clear_coat.eval([0, 0, 1], [0, 0, 1], estimates=50000), expected, rtol=0.01)


def test_bad_input(program):
    with pytest.raises(nacre.InputError) as caught:
        nacre.bsdf("ggx", alpa=0.3)
    assert f"nacre: {caught.value}\n" == program("bsdf", "eval", "ggx:alpa=0.3", "--wi=0,0,1", "--wo=0,0,1").stderr
    b = nacre.bsdf("ggx")
    for mistake, cause in [
        (lambda: b.eval(np.ones((4, 2)), [0, 0, 1]), "N x 3"),
        (lambda: b.eval(np.ones((4, 3)), np.ones((5, 3))), "broadcast"),
        (lambda: b.pdf([0, 0, 1], [[0, 0, 1], [0, np.nan, 1]]), r"wi\[1\]"),
        (lambda: b.sample([0, 0, 1], [0.5, 2, 0.5]), "from 0 to 1"),
        (lambda: nacre.tabulate(lambda wo, wi: wo[:, :2]), "shape"),
        (lambda: nacre.tabulate(lambda wo, wi: wo[:, 0]), "not negative"),
        (lambda: nacre.fit("ggx", to="ward", free=["alpa"]), "alpha"),
    ]:
        with pytest.raises(nacre.InputError, match=cause):
            mistake()
    with pytest.raises(ZeroDivisionError):
        nacre.tabulate(lambda wo, wi: 1 / 0)


def test_a_ggx_in_numpy_renders_as_the_built_in_one_and_resumes():
    def ball(material):
        camera = {"type": "orthographic", "to_world": nacre.look_at([0, 0, 5], [0, 0, 0])}
        return nacre.load_dict({"type": "scene", "camera": camera, "ball": {"type": "sphere", "bsdf": material},
                                "sky": {"type": "constant", "radiance": 0.2},
                                "sun": {"type": "directional", "direction": [1, -1, -1]}}, size=(32, 32))

    calls = []
    table = nacre.tabulate(lambda wo, wi: calls.append(len(wo)) or ggx(wo, wi))
    image, built_in = nacre.render(ball(table), spp=4096), nacre.render(ball(nacre.bsdf("ggx", alpha=0.1)), spp=4096)
    assert table.error < 0.003 and len(calls) == 3
    regions = [picture.reshape(4, 8, 4, 8, 3).mean(axis=(1, 3)) for picture in (image, built_in)]
    assert np.allclose(*regions, rtol=0.01)

    nacre.render(ball(table), spp=20, checkpoint="c.exr")
    np.savez("table.npz", **table.arrays)
    for again in nacre.tabulate(ggx), nacre.bsdf("tabulated", **np.load("table.npz")):
        assert np.array_equal(nacre.render(ball(again), spp=32, checkpoint="c.exr", resume=True),
                              nacre.render(ball(table), spp=32))
    with pytest.raises(nacre.InputError, match="has changed"):
        nacre.render(ball(nacre.tabulate(lambda wo, wi: ggx(wo, wi, 0.11))), checkpoint="c.exr", resume=True)


def test_a_table_follows_what_is_anisotropic_or_not_reciprocal_and_knows_its_error(directions):
    wo, wi = directions(5000, 4), directions(5000, 5)
    brushed = nacre.bsdf("ggx", alpha_u=0.2, alpha_v=0.5, reflectance=(0.9, 0.5, 0.1))
    for function in brushed.eval, lambda wo, wi: (1 + wi[:, [0, 1, 2]] * wo[:, [2]]) / 9:
        table, truth = nacre.tabulate(function), function(wo, wi)
        error = np.sum(np.abs(table.eval(wo, wi) - truth) * wo[:, 2:] * wi[:, 2:]) / np.sum(truth * wo[:, 2:] * wi[:, 2:])
        assert error < 0.01 and table.error == pytest.approx(error, rel=0.3)
    assert [law.name for law in nacre.check(table).checks if not law.passed] == ["reciprocity"]
    assert nacre.check(table, reciprocal=False)
    with pytest.warns(nacre.NacreWarning, match="misplaces"):
        nacre.tabulate(brushed.eval, most_values=1000)


@pytest.mark.filterwarnings("ignore:the lobe that")
def test_a_fit_recovers_gold_and_keeps_two_lobes_of_one_dictionary_apart():
    gold = nacre.fit("roughconductor", to="roughconductor:alpha=0.2:material=Au").parameters
    assert np.allclose(gold["k"], [3.98, 2.39, 1.60], rtol=0.02)
    lobe = {"type": "ggx"}
    two = {"type": "blendbsdf", "weight": 0.5, "a": {**lobe, "alpha": 0.1}, "b": {**lobe, "alpha": 0.5}}
    assert nacre.fit({**two, "a": lobe, "b": lobe}, to=two).loss < 0.01
    both = nacre.fit({"type": "twosided", "a": lobe}, to={"type": "twosided", "a": {"type": "diffuse"}}, diffuse=True,
                     free=["a.reflectance"]).bsdf
    assert np.allclose(both.albedo([0, 0, -1]), 0.5, rtol=0.02)
    assert repr(nacre.bsdf(nacre.bsdf("ggx", alpha=0.3), alpha=np.float32(0.1))) == "<nacre.Bsdf ggx:alpha=0.1>"


def test_check_and_fit(program):
    table = nacre.tabulate(lambert)
    assert table.error < 1e-6 and nacre.check(table).passed and nacre.check(nacre.bsdf("ggx", alpha=0.3)).passed
    assert "missing 1/pi" in repr(nacre.check(nacre.tabulate(lambda wo, wi: 1.0)))
    fit = nacre.fit("diffuse", to=table)
    assert np.allclose(fit.parameters["reflectance"], 0.5) and fit.loss < 1e-4 and "<table>" in fit._repr_html_()
    assert np.allclose(fit.bsdf.albedo([0, 0, 1]), 0.5)
    assert nacre.fit(table, to="diffuse:reflectance=0.25", free=[], loss="cosine").loss == pytest.approx(1)
    printed = json.loads(program("bsdf", "fit", "ward", "--to", "ggx", "--diffuse", "--json").stdout)
    assert nacre.fit("ward", to="ggx", diffuse=True).parameters == printed["parameters"]
    with pytest.warns(nacre.NacreWarning, match="bound"):
        nacre.fit("ward", to="diffuse:reflectance=1")
