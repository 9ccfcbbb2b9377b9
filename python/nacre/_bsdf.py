"""BSDFs over arrays of directions."""
import html
import json
import math
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._dictionary import Reader, numbers_in
from ._image import html_of_svg
from ._messages import InputError, warn
from ._options import text_of

Floats: TypeAlias = NDArray[np.float32]
Spec: TypeAlias = "str | os.PathLike[str] | Mapping[str, Any] | Bsdf"


def _rows(**given: ArrayLike) -> tuple[tuple[int, ...], list[NDArray[Any]]]:
    """Gives the shape that they broadcast to, without its last axis, and each as rows. A single row stays single."""
    arrays = [numbers_in(value, name) for name, value in given.items()]
    for name, array in zip(given, arrays):
        if array.shape[-1:] != (3,):
            raise InputError(f"{name} has the shape {array.shape}, and should be N x 3")
    try:
        shape = np.broadcast_shapes(*(array.shape for array in arrays))
    except ValueError:
        raise InputError(f"{' and '.join(given)} have the shapes {' and '.join(str(one.shape) for one in arrays)}, "
                         "which do not broadcast") from None
    return shape[:-1], [
        np.require(array if array.size == 3 else np.broadcast_to(array, shape),
                   np.float32 if array.dtype == np.float32 else np.float64, ["C", "A"])
        for array in arrays]


def _whole(name: str, number: int, least: int) -> int:
    if not isinstance(number, (int, np.integer)) or not least <= number < 2**31:
        raise InputError(f"{name} is {number!r}, and should be a whole number from {least} to 2^31 - 1")
    return int(number)


@dataclass(frozen=True)
class Figure:
    """A plot, and its numbers."""

    svg: str = field(repr=False)
    csv: str = field(repr=False)

    def save(self, file: str | os.PathLike[str]) -> None:
        """The name ends in .svg or .csv."""
        text = {".svg": self.svg, ".csv": self.csv}.get(Path(file).suffix.lower())
        if text is None:
            raise InputError(f"{os.fspath(file)}: a figure's name should end in .svg or .csv")
        Path(file).write_text(text, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.svg


class Bsdf:
    """A material outside any scene. `nacre.bsdf` makes one, and it may stand in a scene's dictionary.

    Directions leave the surface, whose normal is +z: `wo` towards the viewer, and `wi` towards the light. They are
    arrays whose last axis is 3. They broadcast, and are normalised. A texture counts as its mean.
    """

    def __init__(self, subject: _core.Subject) -> None:
        self._subject = subject
        self._material = _core.Material(subject)
        self.__doc__ = _models.get(subject.root.type, Bsdf.__doc__)

    def eval(self, wo: ArrayLike, wi: ArrayLike, *, estimates: int = 256, seed: int = 0) -> Floats:
        """Gives f in RGB, without the cosine and the delta lobes. A stochastic model's is the mean of `estimates`."""
        shape, (outgoing, incoming) = _rows(wo=wo, wi=wi)
        f = np.empty((*shape, 3), np.float32)
        self._material.evaluate(outgoing, incoming, f, np.empty(0, np.float32), _whole("estimates", estimates, 1),
                                _whole("seed", seed, 0))
        return f

    def pdf(self, wo: ArrayLike, wi: ArrayLike) -> Floats:
        """Gives the density, per unit solid angle, with which `sample` picks wi."""
        shape, (outgoing, incoming) = _rows(wo=wo, wi=wi)
        pdf = np.empty(shape, np.float32)
        self._material.evaluate(outgoing, incoming, np.empty(0, np.float32), pdf, 1, 0)
        return pdf

    def sample(self, wo: ArrayLike, u: ArrayLike, *, seed: int = 0) -> tuple[Floats, Floats, Floats]:
        """Gives wi, the weight f |cos| / pdf, and the pdf, which for a delta lobe is the chance of picking it.

        A row of `u` has numbers from 0 to 1: two for the direction, and one for the lobe. A failed sample is all 0,
        and `eval` and `pdf` give 0 for its wi.
        """
        shape, (outgoing, random) = _rows(wo=wo, u=u)
        wi, weight = np.empty((*shape, 3), np.float32), np.empty((*shape, 3), np.float32)
        pdf = np.empty(shape, np.float32)
        self._material.sample(outgoing, random, wi, weight, pdf, _whole("seed", seed, 0))
        return wi, weight, pdf

    def albedo(self, wo: ArrayLike, *, samples: int = 8192, seed: int = 0) -> Floats:
        """Estimates, from `samples` samples, the share of the light from wo that all lobes scatter, in RGB."""
        shape, (directions,) = _rows(wo=wo)
        albedo = np.empty((*shape, 3), np.float32)
        self._material.albedo(directions, albedo, _whole("samples", samples, 1), _whole("seed", seed, 0))
        return albedo

    @property
    def xml(self) -> str:
        """The <bsdf> element, for a scene file."""
        return self._subject.root.xml()

    def __deepcopy__(self, memo: object) -> "Bsdf":
        """It never changes, so a copy of a scene's dictionary can share it."""
        return self

    def __repr__(self) -> str:
        return f"<nacre.Bsdf {self._subject.name}>"

    def _repr_html_(self) -> str:
        return f"<p>{html.escape(repr(self))}</p>{html_of_svg(plot(self).svg)}"


class TabulatedBsdf(Bsdf):
    """What `nacre.tabulate` makes. `error` is the share of the reflected light that the table misplaces."""

    def __init__(self, subject: _core.Subject, error: float) -> None:
        super().__init__(subject)
        self.error = error

    @property
    def arrays(self) -> dict[str, NDArray[Any]]:
        """The table. `nacre.bsdf("tabulated", **arrays)` makes the same BSDF again."""
        return self._subject.root.arrays()

    def __repr__(self) -> str:
        return f"<nacre.TabulatedBsdf {self._subject.name}, within {self.error:.2%}>"


def _brief(value: Any) -> str:
    """Spells a parameter for a legend."""
    if isinstance(value, (str, bool)):
        return text_of(value)
    array = np.asarray(value, dtype=object)
    is_short = array.size <= 3 and all(isinstance(item, (int, float, np.number)) for item in array.flat)
    return ",".join(f"{item:g}" for item in array.flat) if is_short else "..."


def subject_of(spec: Spec, /, **parameters: Any) -> _core.Subject:
    if isinstance(spec, Mapping):
        reader = Reader()
        root = reader.read({**spec, **parameters})
        if root.kind not in ("bsdf", "phase"):
            raise InputError(f"'{root.type}' is a {root.kind}, and not a bsdf")
        return _core.Subject(root.type, root, reader.folders, False)
    if not isinstance(spec, (str, os.PathLike, Bsdf)):
        raise InputError(f"a BSDF is given by a spec, a file or a dictionary, and not by a {type(spec).__name__}")
    subject = spec._subject if isinstance(spec, Bsdf) else _core.subject_of(os.fspath(spec))
    if not parameters:
        return subject
    is_plain = all(isinstance(value, (bool, int, float, str, tuple, list)) for value in parameters.values())
    is_plain = is_plain and all(key.isidentifier() for key in parameters)
    parts = [part for part in subject.name.split(":") if part.partition("=")[0] not in parameters]
    label = ":".join(parts + [f"{key}={_brief(value)}" for key, value in parameters.items()])
    if is_plain and isinstance(spec, str) and subject.is_model:
        settings = [f"{key}={text_of(value)}" for key, value in parameters.items()]
        # The command line's own route gives its messages, and a check's lines for repeating it.
        if ":".join([spec, *settings]) == label and not any(":" in setting for setting in settings):
            return _core.subject_of(label)
    reader, root = Reader(), subject.root.copy()
    reader.fill(root, parameters, subject.name)
    return _core.Subject(label, reader.finish(root), subject.folders + reader.folders, subject.is_model)


def bsdf(spec: Spec, /, **parameters: Any) -> Bsdf:
    return spec if isinstance(spec, Bsdf) and not parameters else Bsdf(subject_of(spec, **parameters))


def tabulate(function: Callable[[NDArray[np.float64], NDArray[np.float64]], ArrayLike], *,
             most_values: int = 2_000_000) -> TabulatedBsdf:
    """Makes a BRDF from `function(wo, wi)`, which takes N x 3 directions above the surface, and gives N x 3 values of
    f without the cosine, or N greys. It is called three times now, and never while rendering.
    """
    def colours(wo: NDArray[np.float64], wi: NDArray[np.float64]) -> Floats:
        count = len(wo)
        values = numbers_in(function(wo, wi), "the function's result")
        if values.shape not in ((count, 3), (count, 1), (count,), (3,), ()):
            raise InputError(f"the function's result has the shape {values.shape}, and should be N x 3, or N")
        return np.ascontiguousarray(np.broadcast_to(values[:, None] if values.shape == (count,) else values,
                                                    (count, 3)), dtype=np.float32)

    if _whole("most_values", most_values, 1000) > 100_000_000:
        raise InputError("most_values can be at most 100,000,000")
    root, error = _core.tabulate(colours, most_values)
    if error > 0.02:
        warn(f"the table misplaces {error:.1%} of the light; more most_values would lessen that")
    name = getattr(function, "__name__", "tabulated")
    return TabulatedBsdf(_core.Subject("tabulated" if name == "<lambda>" else name, root, [], False), error)


def plot(*bsdfs: Spec, incidence: float = 45, labels: Sequence[str] = ()) -> Figure:
    """Draws f cos in the plane of incidence, on a log scale, for light that comes from the left at these degrees."""
    if not bsdfs or not math.isfinite(incidence):
        raise InputError("a plot needs a BSDF, and an angle of incidence in degrees")
    loaded = [bsdf(one) for one in bsdfs]
    names = _core.labels_of([one._subject for one in loaded], [labels] if isinstance(labels, str) else labels)
    return Figure(*_core.polar_plot([one._material for one in loaded], names, incidence))


def load_plugin(file: str | os.PathLike[str]) -> None:
    """Loads an outside plugin, as --plugin does. Those on NACRE_PLUGIN_PATH are loaded by `import nacre`."""
    _core.load_plugin(file)
    _document_models()


_models: dict[str, str] = {}


def _document_models() -> None:
    for model in json.loads(_core.bsdf_list()):
        lines = [f"{model['name']}: {model['help']}"]
        for one in model["parameters"]:
            default = f" = {one['default']}" if one["default"] else ""
            lines.append(f"    {one['name']} ({one['type']}){default}: {one['help']}")
        _models[model["name"]] = "\n".join(lines)
    bsdf.__doc__ = "\n\n".join([
        "Makes a BSDF from a model's name and keywords, from any spec of the command line, or from a dictionary.",
        *_models.values()])


_core.load_plugins_on_path()
_document_models()
