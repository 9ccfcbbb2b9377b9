"""Errors, warnings and progress, as Python has them."""
import inspect
import os
import sys
import time
import warnings


class InputError(ValueError):
    """The input is at fault. The message is the one that the command line gives."""

    __module__ = "nacre"


class NacreWarning(UserWarning):
    __module__ = "nacre"


def warn(text: str) -> None:
    """Puts the warning down to the first line outside this package."""
    level, frame = 1, inspect.currentframe()
    while frame is not None and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        level, frame = level + 1, frame.f_back
    warnings.warn(text, NacreWarning, stacklevel=level)


class Display:
    """Shows one piece of work. A terminal that has gone must not end a render, so a failure to write is no error."""

    def __init__(self) -> None:
        self._bar = ""
        self._start = time.monotonic()
        self._next_line = 2.0

    def note(self, text: str) -> None:
        self.clear()
        self._write(text + "\n")

    def warn(self, text: str) -> None:
        self.clear()
        warn(text)

    def progress(self, bar: str) -> None:
        seconds = time.monotonic() - self._start
        if "ipykernel" in sys.modules or os.isatty(2):
            self._write("\r" + bar.ljust(len(self._bar)))
            self._bar = bar
        elif seconds >= self._next_line:
            self._next_line = seconds + min(max(seconds / 3, 2), 600)
            self._write(bar + "\n")

    def clear(self) -> None:
        if self._bar:
            self._write("\r" + " " * len(self._bar) + "\r")
            self._bar = ""

    @staticmethod
    def _write(text: str) -> None:
        try:
            print(text, end="", file=sys.stderr, flush=True)
        except (OSError, ValueError):
            pass
