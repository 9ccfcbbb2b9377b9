"""Results that the command line gives as JSON, as objects."""
import html
import json
from collections.abc import Iterable
from types import SimpleNamespace
from typing import Any


class Record(SimpleNamespace):
    """Its fields are those of the JSON, as attributes or by their names in brackets."""

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]


def parse(text: str) -> Any:
    return json.loads(text, object_hook=lambda fields: Record(**fields))


def html_table(caption: str, rows: Iterable[Iterable[object]]) -> str:
    def cell(value: object) -> str:
        text = f"{value:.4g}" if isinstance(value, float) else str(value)
        return f'<td style="text-align: left">{html.escape(text)}</td>'
    body = "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in rows)
    return f"<table><caption>{html.escape(caption)}</caption>{body}</table>"
