"""Runs Nacre or Mitsuba in a process of its own, and measures it."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Run:
    status: int
    messages: str
    seconds: float
    megabytes: float
    stats: dict[str, float]


def measure(folder: Path, command: list[object], may_fail: bool = False) -> Run:
    stats = folder / "stats.json"
    stats.unlink(missing_ok=True)
    start = time.monotonic()
    with subprocess.Popen([*map(str, command), "--stats", stats], stderr=subprocess.PIPE, text=True) as process:
        messages = process.stderr.read() if process.stderr else ""
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.monotonic() - start
    if status != 0 and not may_fail:
        raise SystemExit(messages)
    figures = json.loads(stats.read_text()) if status == 0 else {}
    return Run(os.waitstatus_to_exitcode(status), messages, seconds, usage.ru_maxrss * 1024 / 1e6, figures)


def nacre(folder: Path, scene: Path, *options: object, may_fail: bool = False) -> Run:
    """Renders to image.exr in the folder."""
    output = ["--quiet", "--no-checkpoint", "-o", folder / "image.exr"]
    return measure(folder, [os.environ["NACRE"], "render", scene, *output, *options], may_fail)


def mitsuba(folder: Path, scene: Path, *options: object, may_fail: bool = False) -> Run:
    """The same, with the options of peer.py."""
    peer = Path(__file__).with_name("peer.py")
    return measure(folder, [sys.executable, peer, scene, "-o", folder / "image.exr", *options], may_fail)
