"""Variants that are being explored. They are no part of any scenario yet, but they outlive the page."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ..files import disk
from ..files.scenario_reader import read_draft
from ..files.scenario_writer import dumps
from ..rules.problems import Mistake
from ..rules.scenario import Scenario
from .autosave import set_aside
from .folder import STATE


class Draft(NamedTuple):
    scenario: Scenario
    name: str
    editing: str | None  # the kept variant that it will replace


class DraftHistory:
    """Undo and redo for one draft. `swap` puts a scenario in its place, and gives the one that was there."""

    def __init__(self, swap: Callable[[Scenario], Scenario], on_change: Callable[[], None]) -> None:
        self._swap, self._on_change = swap, on_change
        self.past: list[Scenario] = []
        self.future: list[Scenario] = []

    def edit(self, scenario: Scenario) -> None:
        if (before := self._swap(scenario)) != scenario:
            self.past.append(before)
            self.future.clear()
        self._on_change()

    def _step(self, source: list[Scenario], other: list[Scenario]) -> None:
        if source:
            other.append(self._swap(source.pop()))
            self._on_change()

    def undo(self) -> None:
        self._step(self.past, self.future)

    def redo(self) -> None:
        self._step(self.future, self.past)


def _path(folder: Path) -> Path:
    return folder / STATE / "variant-drafts.json"


def read_drafts(folder: Path) -> dict[str, Draft]:
    """By the scenario that each was forked from. Raises Damaged, having kept the file, if it cannot be read."""
    path = _path(folder)
    try:
        saved = json.loads(path.read_bytes()) if path.exists() else {}
        return {source: Draft(read_draft(text.encode(), path.name), *rest) for source, (text, *rest) in saved.items()}
    except (ValueError, TypeError, AttributeError):
        raise set_aside(path, folder, Mistake("it is damaged", "Fork the variant again.")) from None


def save_drafts(folder: Path, drafts: dict[str, Draft]) -> None:
    saved = {source: [dumps(draft.scenario), draft.name, draft.editing] for source, draft in drafts.items()}
    disk.write(_path(folder), json.dumps(saved, indent=1).encode())
