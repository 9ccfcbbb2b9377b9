"""Checks, fits and reports."""
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from . import _core
from ._bsdf import Bsdf, Spec, plot, subject_of
from ._image import html_of_svg
from ._options import arguments, documented
from ._records import Record, html_table, parse

TRAITS = ("reciprocal", "conserving", "isotropic", "physical", "lossless")


class Check(Record):
    """Has the fields of `nacre bsdf check --json`, and is true if it passed."""

    bsdf: str
    passed: bool
    settings: int
    checks: list[Record]
    skipped_laws: list[Record]
    text: str

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.text.rstrip()

    def _repr_html_(self) -> str:
        rows = [("ok", law.name, law.meaning) if law.passed else
                ("FAIL", law.name, f"{law.detail}, at {law.setting}. Likely causes: {law.cause or law.usual_causes}")
                for law in self.checks]
        return html_table(self.text.splitlines()[0], rows + [("skip", law.name, law.reason) for law in self.skipped_laws])


class Fit(Record):
    """Has the fields of `nacre bsdf fit --json`, and the fitted `bsdf`."""

    parameters: dict[str, Any]
    loss: float
    minimised: str
    residuals: dict[str, float]
    evaluations: int
    ended_by_budget: bool
    warnings: list[str]
    xml: str | None
    bsdf: Bsdf
    _target: _core.Subject

    def __repr__(self) -> str:
        return f"<nacre.Fit with a {self.minimised} loss of {self.loss:.4g}: {self.parameters}>"

    def _repr_html_(self) -> str:
        rows = [*self.parameters.items(), *(("warning", text) for text in self.warnings)]
        figure = plot(self.bsdf, Bsdf(self._target), labels=["fit", "target"])
        return html_table(f"{self.minimised} loss {self.loss:.4g}", rows) + html_of_svg(figure.svg)


@documented("check")
def check(bsdf: Spec, **options: Any) -> Check:
    """Tests a BSDF against the laws. A model is swept over the parameters that it was not given.

    A trait may be a keyword of its own, as in `lossless=True` or `conserving=False`.
    """
    traits = {name: options.pop(name) for name in TRAITS if name in options}
    words = arguments("check", options) + arguments("check", {"trait": traits})
    result, text = _core.check(subject_of(bsdf), words)
    return Check(**vars(parse(result).bsdfs[0]), text=text)


@documented("fit")
def fit(model: Spec, to: Spec, *, free: Sequence[str] | None = None, start: Mapping[str, Any] | None = None,
        **options: Any) -> Fit:
    """Fits a model's parameters to another BSDF. With `free=[]` or `score=True` it only gives the loss."""
    source, target = subject_of(model), subject_of(to)
    if free is not None and len(free) == 0:
        options["score"] = True
    words = arguments("fit", {**options, "free": free, "start": start, "to": target.name}, source.name)
    result, root = _core.fit(source, target, words)
    fitted = Bsdf(_core.Subject(f"fitted {source.name}", root, source.folders, False))
    return Fit(**json.loads(result), bsdf=fitted, _target=target)


@documented("report")
def report(*bsdfs: Spec, output: str | os.PathLike[str], to: "Spec | None" = None, quiet: bool = False,
           **options: Any) -> Path:
    """Writes a folder of plots, checks and rendered balls, and gives the path of its page."""
    subjects = [subject_of(one) for one in bsdfs]
    names = [one.name for one in subjects]
    if to is not None:
        subjects.append(subject_of(to))
        options["to"] = subjects[-1].name
    _core.report(subjects, arguments("report", {**options, "output": output}, *names), quiet)
    return Path(output, "index.html")
