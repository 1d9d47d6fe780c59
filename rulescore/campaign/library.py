"""Saved encounters, and the bin that anything deleted or replaced goes to."""

import re
from dataclasses import replace
from datetime import datetime
from fractions import Fraction
from functools import cache
from pathlib import Path

from ..files import disk
from ..files.scenario_reader import load, open_draft
from ..files.scenario_writer import dumps, save
from ..paths import EXAMPLES
from ..rules.problems import Mistake
from ..rules.scenario import Scenario
from ..rules.words import suggest, tidy

STAMP = r" \(\d{4}-\d\d-\d\d \d\d\.\d\d\)( \d+)?$"


def example_names() -> list[str]:
    return sorted(path.stem for path in EXAMPLES.glob("*.yaml"))


@cache
def example(name: str) -> Scenario:
    """One of the shipped examples, such as "window" or "breach"."""
    if name not in example_names():
        raise Mistake(f'no example called "{name}"', suggest(name, example_names()))
    return load(EXAMPLES / f"{name}.yaml")


def is_own_work(scenario: Scenario) -> bool:
    """Whether replacing it would lose anything: it is neither empty nor an example as shipped."""
    unplayed = replace(scenario, now=Fraction(0))
    return bool(scenario.combatants) and all(example(name) != unplayed for name in example_names())


def file_stem(title: str) -> str:
    """A title as a file name that every system accepts."""
    stem = tidy(re.sub(r'[\x00-\x1f<>:"/\\|?*]', " ", title))[:60].strip(". ") or "Untitled"
    return f"{stem}_" if re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", stem) else stem


def unused_path(folder: Path, stem: str, suffix: str = ".yaml") -> Path:
    taken = {path.name.casefold() for path in folder.glob("*")}
    names = (f"{stem}{f' {n}' if n > 1 else ''}{suffix}" for n in range(1, len(taken) + 2))
    return folder / next(name for name in names if name.casefold() not in taken)


def _listed(folder: Path) -> list[Path]:
    return sorted((p for p in folder.glob("*") if p.suffix in (".yaml", ".yml")), key=lambda p: p.name.casefold())


class Library:
    def __init__(self, folder: Path) -> None:
        self.shelf = folder / "encounters"
        self.bin = self.shelf / "bin"

    def saved(self) -> list[Path]:
        return _listed(self.shelf)

    def binned(self) -> list[Path]:
        return sorted(_listed(self.bin), key=lambda path: path.stat().st_mtime, reverse=True)

    def _holding(self, title: str) -> Path | None:
        return next((p for p in self.saved() if p.stem.casefold() == file_stem(title).casefold()), None)

    def bin_path(self, stem: str) -> Path:
        return unused_path(self.bin, f"{stem} ({datetime.now():%Y-%m-%d %H.%M})")

    def save(self, scenario: Scenario) -> tuple[Path, bool]:
        """Save under its title. Also says whether a different file of that name went to the bin."""
        data, path = dumps(scenario).encode(), self._holding(scenario.title)
        replaced = path is not None and path.read_bytes() != data
        if path and replaced:
            disk.write(self.bin_path(path.stem), path.read_bytes())
        path = path or self.shelf / f"{file_stem(scenario.title)}.yaml"
        disk.write(path, data)
        return path, replaced

    def keep_safe(self, scenario: Scenario) -> bool:
        """Put work that is about to leave the screen in the bin, unless it can be opened from elsewhere."""
        data = dumps(scenario).encode()
        if not is_own_work(scenario) or any(path.read_bytes() == data for path in self.saved() + self.binned()):
            return False
        disk.write(self.bin_path(file_stem(scenario.title)), data)
        return True

    def duplicate(self, path: Path) -> Path:
        copy = unused_path(self.shelf, f"{path.stem[:50]} copy")
        save(replace(open_draft(path), title=copy.stem), copy)
        return copy

    def rename(self, path: Path, title: str) -> Path:
        if not title.strip():
            raise Mistake("the name is empty", "Give a name.")
        if self._holding(title) not in (None, path):
            raise Mistake(f'there is already an encounter called "{tidy(title)}"', "Choose another name.")
        scenario = open_draft(path)
        # A file typed by hand has comments, which saving would drop.
        if path.read_bytes() != dumps(scenario).encode():
            disk.write(self.bin_path(path.stem), path.read_bytes())
        renamed = path.rename(self.shelf / f"{file_stem(title)}.yaml")
        save(replace(scenario, title=tidy(title)), renamed)
        return renamed

    def delete(self, path: Path) -> None:
        self.bin.mkdir(parents=True, exist_ok=True)
        path.rename(self.bin_path(path.stem)).touch()

    def restore(self, path: Path) -> Path:
        return path.rename(unused_path(self.shelf, re.sub(STAMP, "", path.stem)))
