"""Reads Mitsuba's dictionaries."""
import numbers
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._messages import InputError
from ._options import text_of

DEEPEST = 100


def look_at(origin: ArrayLike, target: ArrayLike, up: ArrayLike = (0, 1, 0)) -> NDArray[np.float64]:
    """Gives the 4x4 `to_world` of a camera or a lamp that stands at `origin` and faces `target`."""
    points = [np.asarray(one, dtype=float) for one in (origin, target, up)]
    if any(one.shape != (3,) for one in points):
        raise InputError("origin, target and up should have three numbers each")
    return _core.look_at([float(number) for one in points for number in one])


def numbers_in(value: object, name: str) -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise InputError(f"{name} is not an array: {error}") from None
    if array.dtype.kind not in "biuf":
        found = f"is a {type(value).__name__}" if array.dtype == object else f"holds {array.dtype}"
        raise InputError(f"{name} should hold real numbers, but {found}")
    return array


def _stored(array: NDArray[Any]) -> NDArray[Any]:
    """An image's 8 or 16 bits say how it is encoded, and an index needs more digits than a float has."""
    if array.dtype.kind == "u" and array.itemsize <= 2:
        return np.ascontiguousarray(array, dtype=f"uint{8 * array.itemsize}")
    counts = array.dtype.kind in "iu" and array.size > 0 and array.min() >= 0 and array.max() < 2**32
    return np.ascontiguousarray(array, dtype=np.uint32 if counts else np.float32)


class Reader:
    def __init__(self) -> None:
        self.folders = [os.getcwd()]
        self._ids: dict[str, _core.Node] = {}
        # These are one node however often they are used. Each entry holds its object, so that no other takes its address.
        self._nodes: dict[int, tuple[object, _core.Node]] = {}

    def read(self, dictionary: Mapping[str, Any]) -> _core.Node:
        return self.finish(self._node(dictionary, "dictionary", "", 0))

    def finish(self, root: _core.Node) -> _core.Node:
        _core.finish_dictionary(root, self._ids)
        return root

    def fill(self, node: _core.Node, entries: Mapping[str, Any], where: str, depth: int = 0) -> None:
        for key, value in entries.items():
            if key in ("type", "id"):
                continue
            place = f"{where}[{key!r}]"
            if not isinstance(key, str):
                raise InputError(f"{place}: a key should be a string")
            if isinstance(value, Mapping) and value.get("type") in ("rgb", "spectrum"):
                self._set_colour(node, key, value, place)
            elif isinstance(value, Mapping) or hasattr(value, "_subject"):
                child = self._node(value, place, f"{node.id}.{key}" if node.id else key, depth + 1)
                if node.kind != "scene":
                    node.remove(key)
                node.add(key, child)
            else:
                self._set(node, key, value, place)

    def _node(self, value: Any, where: str, path: str, depth: int) -> _core.Node:
        if id(value) in self._nodes:
            node = self._nodes[id(value)][1]
            self._ids.setdefault(path, node)
            return node
        if depth > DEEPEST:
            raise InputError(f"dictionaries are nested more than {DEEPEST} deep; does one hold itself?")
        if not isinstance(value, Mapping):
            node = value._subject.root.copy()
            self.folders += [folder for folder in value._subject.folders if folder not in self.folders]
            self._name(node, path, where)
        elif not isinstance(value.get("type"), str):
            raise InputError(f"{where}: it needs a 'type'")
        elif value["type"] == "ref":
            if set(value) != {"type", "id"}:
                raise InputError(f"{where}: a 'ref' has an 'id', and nothing else")
            return _core.make_reference(str(value["id"]), where)
        else:
            node = _core.make_node(value["type"], where)
            self._name(node, str(value.get("id", path)), where)
            self._ids.setdefault(path, node)
            self.fill(node, value, where, depth)
        if not isinstance(value, Mapping) or "id" in value or node.kind in ("texture", "volume", "medium"):
            self._nodes[id(value)] = value, node
        return node

    def _name(self, node: _core.Node, name: str, where: str) -> None:
        if name and self._ids.setdefault(name, node) is not node:
            raise InputError(f"{where}: the id '{name}' is already used")
        node.id = name

    @staticmethod
    def _set(node: _core.Node, key: str, value: Any, where: str) -> None:
        if isinstance(value, (bool, np.bool_)):
            node.set_flag(key, bool(value))
        elif isinstance(value, (str, os.PathLike)):
            node.set_string(key, os.fspath(value))
        elif isinstance(value, numbers.Real):
            if not np.isfinite(float(value)):
                raise InputError(f"{where}: {value} is not a finite number")
            node.set_number(key, float(value))
        else:
            array = numbers_in(getattr(value, "matrix", value), where)
            if key == "data" or node.takes_array(key):
                node.set_array("filename" if key == "data" else key, _stored(array))
            elif array.ndim > 1 and array.shape not in ((3, 3), (4, 4)):
                raise InputError(f"{where}: a '{node.type}' takes no array of that name")
            else:
                node.set_numbers(key, text_of(array))

    @staticmethod
    def _set_colour(node: _core.Node, key: str, colour: Mapping[str, Any], where: str) -> None:
        if set(colour) == {"type", "filename"} and colour["type"] == "spectrum":
            return node.read_curve(key, colour["filename"])
        if set(colour) != {"type", "value"}:
            raise InputError(f"{where}: an 'rgb' has only a 'value', and a 'spectrum' a 'value' or a 'filename'")
        if isinstance(colour["value"], str) and colour["type"] == "spectrum":
            return node.set_curve(key, colour["value"])
        values = numbers_in(colour["value"], where).astype(float)
        if colour["type"] == "rgb" and values.shape in ((), (1,), (3,)):
            return node.set_colour(key, *np.broadcast_to(values, 3))
        if colour["type"] == "spectrum" and values.ndim == 0:
            return node.set_curve(key, float(values))
        if colour["type"] == "spectrum" and values.shape[1:] == (2,):
            return node.set_curve(key, ",".join(f"{length}:{value}" for length, value in values))
        raise InputError(f"{where}: an 'rgb' is 1 or 3 numbers, and a 'spectrum' is one or (nanometres, value) pairs")
