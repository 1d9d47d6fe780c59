"""Variants that are being explored. They are no part of any scenario yet, but they outlive the page."""

import json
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
