"""Benchmarks of the whole program. Those of its parts are: ./dev bench [rays | scaling | bsdfs | checkpoints | cloud]"""

import argparse
import tempfile
from pathlib import Path

import formats
import race
import scale
import spectral

parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
commands = parser.add_subparsers(dest="command", required=True)
racing = commands.add_parser("race", help="the efficiency of mis and guided")
racing.add_argument("scenes", nargs="*", type=Path, help="files, or folders of them; the project's own by default")
colours = commands.add_parser("spectral", help="the cost and the efficiency of wavelengths")
colours.add_argument("scenes", nargs="*", type=Path, help="the project's Cornell box by default")
for command in racing, colours:
    command.add_argument("--seconds", type=float, default=10, help="of each of four runs")
large = commands.add_parser("large", help="the time and memory to load a large PLY")
large.add_argument("--triangles", type=int, default=28_000_000)
arrays = commands.add_parser("eval", help="the time to evaluate a BSDF over NumPy's arrays")
for command in racing, colours, large, arrays:
    command.add_argument("--mitsuba", action="store_true", help="installs Mitsuba 3, and runs it too")
commands.add_parser("paths", help="the time a path with 100 times the instances or lamps, and with more threads")
commands.add_parser("growth", help="the time and memory to load 10 times the shapes, materials, lights and triangles")
commands.add_parser("formats", help="the time to load glTF and pbrt, over PLY and with 10 times the nodes")
commands.add_parser("refusals", help="the time and memory to refuse what is past a limit")
arguments = parser.parse_args()

with tempfile.TemporaryDirectory() as name:
    if arguments.command == "race":
        race.race(Path(name), arguments.scenes, arguments.seconds, arguments.mitsuba)
    elif arguments.command == "spectral":
        spectral.spectral(Path(name), arguments.scenes, arguments.seconds, arguments.mitsuba)
    elif arguments.command == "eval":
        import evaluation  # Only this command builds the module that it needs.
        evaluation.evaluation(arguments.mitsuba)
    elif arguments.command == "large":
        scale.large(Path(name), arguments.triangles, arguments.mitsuba)
    else:
        plain = {"paths": scale.paths, "growth": scale.growth, "refusals": scale.refusals, "formats": formats.formats}
        plain[arguments.command](Path(name))
