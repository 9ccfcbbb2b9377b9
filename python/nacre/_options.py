"""Turns keywords into the words of a command line."""
import difflib
import functools
import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np

from . import _core
from ._messages import InputError

Function = TypeVar("Function", bound=Callable[..., Any])

PLURALS = {"aovs": "aov", "insets": "inset", "labels": "label", "outputs": "output", "plugins": "plugin",
           "sets": "set", "variants": "variant"}


class Option(NamedTuple):
    name: str
    form: str
    help: str
    repeats: bool


@functools.cache
def options_of(command: str) -> dict[str, Option]:
    options = map(Option._make, _core.options(command))
    return {"defines" if one.name == "-D" else one.name.lstrip("-").replace("-", "_"): one for one in options}


def text_of(value: object) -> str:
    """Spells a value as the command line does. A matrix goes by rows."""
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, (bool, np.bool_)):
        return "true" if value else "false"
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real):
        return repr(float(value))
    array = np.asarray(getattr(value, "matrix", value), dtype=object)
    if array.ndim == 0 and array.item() is value:
        raise InputError(f"expected a number, a string or a list of numbers, but found {type(value).__name__}")
    if array.ndim > 1 and array.size > 16:
        raise InputError("an array that large can be given only in a dictionary")
    return ",".join(map(text_of, array.ravel()))


def _values(option: Option, value: Any) -> list[str]:
    if option.repeats and isinstance(value, Mapping):
        return [f"{key}={text_of(item)}" for key, item in value.items()]
    if option.repeats and isinstance(value, Iterable) and not isinstance(value, (str, bytes)):
        items = list(value)
        if not items or not all(isinstance(item, numbers.Real) for item in items):
            return [text_of(item) for item in items]
    if option.form == "TIME" and isinstance(value, numbers.Real):
        return [f"{float(value):f}s"]
    return [text_of(value).replace(",", "/") if option.name == "--shard" else text_of(value)]


def merged(*all_keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Later keywords replace earlier ones, but add to their mappings. None is the same as no keyword."""
    result: dict[str, Any] = {}
    for keywords in all_keywords:
        for given, value in keywords.items():
            key = PLURALS.get(given, given)
            if key in ("defines", "set") and value is not None and not isinstance(value, Mapping):
                raise InputError(f"'{given}' should be a dictionary of names and values")
            if isinstance(value, Mapping) and isinstance(result.get(key), Mapping):
                value = {**result[key], **value}
            if value is not None:
                result[key] = value
    return result


def arguments(command: str, keywords: Mapping[str, Any], *positional: str) -> list[str]:
    options = options_of(command)
    words = []
    for key, value in merged(keywords).items():
        if key not in options:
            nearest = difflib.get_close_matches(key, options, n=1, cutoff=0.75)
            hint = f"did you mean '{nearest[0]}'?" if nearest else f"help(nacre.{command}) lists them"
            raise InputError(f"{command} has no option '{key}'; {hint}")
        option = options[key]
        value = bool(value) if isinstance(value, np.bool_) else value
        if value is False:
            words += {"spectral": ["--rgb"], "checkpoint": ["--no-checkpoint"]}.get(key, [])
        elif value is True and (not option.form or key == "watch"):
            words.append(option.name)
        elif not option.form or value is True:
            raise InputError(f"'{key}' should be {option.form or 'True or False'}, not {value!r}")
        else:
            for text in _values(option, value):
                words += [f"{option.name}={text}"] if text and option.name != "-D" else [option.name, text]
    return [*words, "--", *positional] if positional else words


def documented(command: str) -> Callable[[Function], Function]:
    """Adds the command's options to a function's docstring."""
    def add_options(function: Function) -> Function:
        lines = [f"    {key}={one.form.split(':')[0] or one.form[1:] or 'True'}: {one.help}" for key, one in options_of(command).items()]
        function.__doc__ = "\n".join([(function.__doc__ or "").rstrip(), "", "    Keywords:", *lines])
        return function
    return add_options
