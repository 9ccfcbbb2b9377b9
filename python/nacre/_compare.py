"""Races integrators."""
import contextlib
import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ._image import Image, html_of_svg, read_image
from ._messages import Display
from ._options import documented
from ._records import Record, html_table, parse
from ._scene import Scene, new_folder, scene_of


class Standing(Record):
    """One contestant, with its fields of results.json. `pictures` has each run's, and `picture` the first."""

    name: str
    spp: int
    seconds: float
    relmse: float
    flip: float
    efficiency: float
    biased: bool | None
    verdict: str
    pictures: list[Image]
    picture: Image

    def __repr__(self) -> str:
        return f"<nacre.Standing {self.name}: efficiency {self.efficiency}, {self.verdict}>"


class Comparison(Record):
    """Has the fields of results.json. In brackets, a contestant's name gives its Standing."""

    scene: str
    processor: str
    threads: int
    budget: str
    runs: int
    reference: Record
    integrators: list[Standing]
    table: str
    latex: str
    _figures: list[str]

    def __getitem__(self, name: str) -> Any:
        return {**{one.name: one for one in self.integrators}, **vars(self)}[name]

    def __iter__(self) -> Iterator[str]:
        return (one.name for one in self.integrators)

    def __repr__(self) -> str:
        return self.table.rstrip()

    def _repr_html_(self) -> str:
        columns = ("name", "spp", "seconds", "relmse", "flip", "efficiency", "verdict")
        rows = [columns, *([one[name] for name in columns] for one in self.integrators)]
        caption = f"{self.scene}: {self.runs} runs of {self.budget}, with {self.threads} threads on {self.processor}"
        return html_table(caption, rows) + "".join(map(html_of_svg, self._figures))


def _read(folder: Path, table: str, reference: str | os.PathLike[str] | None) -> Comparison:
    def text(name: str) -> str:
        return (folder / name).read_text(encoding="utf-8", errors="replace")

    result = Comparison(**vars(parse(text("results.json"))), table=table, latex=text("results.tex"),
                        _figures=[text("insets.svg"), text("error-by-time.svg")])
    result.reference.picture = read_image(reference or folder / "reference.exr")
    result.integrators = [Standing(**vars(one)) for one in result.integrators]
    for one in result.integrators:
        one.pictures = [read_image(folder / run.image) for run in one.runs]
        one.picture = one.pictures[0]
    return result


@documented("compare")
def compare(scene: Scene | str | os.PathLike[str], integrators: Sequence[str] | str = (), *,
            output: str | os.PathLike[str] | None = None, quiet: bool = False, **options: Any) -> Comparison:
    """Does what `nacre compare` does, with a budget of `time` or `spp`. Its files are kept only with an `output`."""
    scene = scene_of(scene)
    folder = Path(output) if output is not None else new_folder("comparisons")
    with contextlib.ExitStack() as clean_up:
        if output is None:
            clean_up.callback(shutil.rmtree, folder, ignore_errors=True)
        words = scene._arguments("compare", {**options, "integrators": integrators, "output": folder})
        try:
            table = scene._core.compare(words, quiet)
            if table is None:
                raise KeyboardInterrupt
        except KeyboardInterrupt:
            clean_up.pop_all()
            Display().note(f"stopped and saved; the same call with output={str(folder)!r} goes on from here")
            raise
        return _read(folder, table, options.get("reference"))
