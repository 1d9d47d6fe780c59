"""Rows of text, fields and buttons in one widget: a widget for each cell would be too slow to open."""

import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import anywidget
import traitlets

from ..rules.problems import ScenarioError
from .browser import STATIC


class Cell(NamedTuple):
    kind: str
    value: str
    label: str = ""  # its name to a screen reader
    act: Callable[..., object] | None = None
    error: str = ""
    note: str = ""
    options: Sequence[tuple[str, str]] = ()
    style: str = ""


class Row(NamedTuple):
    key: str
    cells: Sequence[Cell]
    style: str = ""


def text(value: object, note: str = "", error: str = "") -> Cell:
    return Cell("text", str(value), note=note, error=error)


def entry(value: str, label: str, act: Callable[[str], object], error: str = "", note: str = "") -> Cell:
    return Cell("input", value, label, act, error, note)


def select(value: str, label: str, options: Sequence[tuple[str, str]], act: Callable[[str], object]) -> Cell:
    return Cell("select", value, label, act, options=options)


def button(face: str, label: str, act: Callable[[], object] | None) -> Cell:
    """With no `act` it is disabled."""
    return Cell("button", face, label, act)


class Grid(anywidget.AnyWidget):
    _esm = (STATIC / "grid.js").read_text(encoding="utf-8")
    content = traitlets.Unicode('{"header": [], "rows": []}').tag(sync=True)

    def __init__(self, guard: Callable[..., None], redraw: Callable[[], None], **settings: Any) -> None:
        super().__init__(**settings)
        self.rows: Sequence[Row] = ()
        self.refused: dict[tuple[str, int], tuple[str, str]] = {}  # what was typed, and why it will not do
        self._redraw = redraw
        self.on_msg(lambda _, message, __: guard(self._act, message["row"], message["column"], message.get("value")))

    def _act(self, key: str, column: int, value: str) -> None:
        cell = next((row.cells[column] for row in self.rows if row.key == key), None)
        if cell is None or cell.act is None:
            return
        if cell.kind == "button":
            self.refused.clear()
            cell.act()
            return
        self.refused.pop((key, column), None)
        try:
            cell.act(value)
        except ScenarioError as error:
            self.refused[key, column] = (value, error.problems[0].advice)
        self._redraw()

    def show(self, rows: Sequence[Row], header: Sequence[str] = ()) -> None:
        self.rows = rows
        keys = {row.key for row in rows}
        self.refused = {place: typed for place, typed in self.refused.items() if place[0] in keys}

        def shown(key: str, column: int, cell: Cell) -> dict[str, Any]:
            value, error = self.refused.get((key, column), (cell.value, cell.error))
            data = cell._replace(value=value, error=error, act=None)._asdict()
            return data | {"column": column, "disabled": cell.kind == "button" and cell.act is None}

        data = [
            {"key": row.key, "style": row.style, "cells": [shown(row.key, *each) for each in enumerate(row.cells)]}
            for row in rows
        ]
        self.content = json.dumps({"header": list(header), "rows": data})
