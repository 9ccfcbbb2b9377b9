"""Nacre, a physically based path tracer: scenes, renders as arrays, and a workbench for BSDFs."""

# The module comes before NumPy, which would otherwise load the system's C++ library in place of the build's.
try:
    from . import _core
except ImportError as error:
    raise ImportError(
        f"{error}\nNacre uses the libraries that it was built with, so they must still be there. If those are conda's, "
        "use that environment's Python, or import nacre before any other package."
    ) from error

from ._bsdf import Bsdf, Figure, TabulatedBsdf, bsdf, load_plugin, plot, tabulate
from ._compare import Comparison, Standing, compare
from ._dictionary import look_at
from ._image import Image, read_image, write_image
from ._messages import InputError, NacreWarning
from ._scene import Scene, load, load_dict, render
from ._workbench import Check, Fit, check, fit, report

__version__ = _core.version
__all__ = [
    "Bsdf", "Check", "Comparison", "Figure", "Fit", "Image", "InputError", "NacreWarning", "Scene", "Standing",
    "TabulatedBsdf", "bsdf", "check", "compare", "fit", "load", "load_dict", "load_plugin", "look_at", "plot",
    "read_image", "render", "report", "tabulate", "write_image",
]
