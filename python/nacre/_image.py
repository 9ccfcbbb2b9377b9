"""Pictures as arrays."""
import base64
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._dictionary import numbers_in
from ._messages import InputError


class Image(np.ndarray[Any, np.dtype[np.float32]]):
    """An array of height x width x 3 linear floats, with its top row first, that shows itself in a notebook.

    A render has its AOVs in `layers`, and in `metadata` what an EXR records: its settings, and any cause of bias.
    """

    layers: Mapping[str, NDArray[np.float32]] = {}
    metadata: Mapping[str, str] = {}

    def __array_finalize__(self, source: Any) -> None:
        self.metadata = getattr(source, "metadata", {})

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """A mean is a number, and a comparison a plain array."""
        if array.shape == self.shape and array.dtype.kind == "f":
            return array if isinstance(array, Image) else array.view(Image)
        return np.asarray(array)[()]

    def _repr_png_(self) -> bytes | None:
        if self.ndim != 3 or self.shape[2] != 3 or self.size == 0:
            return None
        with tempfile.TemporaryDirectory() as folder:
            write_image(Path(folder, "image.png"), self)
            return Path(folder, "image.png").read_bytes()


def read_image(file: str | os.PathLike[str]) -> Image:
    """Gives linear values, so those of an 8-bit file are decoded from sRGB."""
    return _core.read_image(file).view(Image)


def write_image(file: str | os.PathLike[str], image: ArrayLike, *, tonemap: str | None = None) -> None:
    """An .exr is linear. A .png, .jpg or .ppm goes through the tone map, which by default is the render's, or sRGB."""
    array = numbers_in(image, "the image")
    if array.ndim != 3 or array.shape[2] != 3 or array.size == 0:
        raise InputError(f"the image has the shape {array.shape}, and should be height x width x 3")
    if array.dtype.kind in "iu":
        raise InputError(f"the image holds {array.dtype}, and should hold linear floats")
    metadata = dict(image.metadata) if isinstance(image, Image) else {}
    of_layers = ("spectralLayoutVersion", "emissiveUnits", "nacre:bands", "cryptomatte/")
    metadata = {key: value for key, value in metadata.items() if not key.startswith(of_layers)}
    tonemap = tonemap or metadata.get("nacre:tonemap", "")
    _core.write_image(file, np.ascontiguousarray(array, dtype=np.float32), tonemap, metadata)


def html_of_svg(svg: str) -> str:
    return f'<img src="data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}">'
