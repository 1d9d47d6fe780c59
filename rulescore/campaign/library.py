"""Saved encounters, and the bin that anything deleted or replaced goes to."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from rulescore.campaign.folder import STATE
from rulescore.core.files import disk
from rulescore.core.files.examples import is_own_work
from rulescore.core.files.scenario_reader import open_draft
from rulescore.core.files.scenario_writer import dumps
from rulescore.core.model.problems import Mistake, ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import name_key, suggest, tidy

MAX_STEM_BYTES = 180  # leaves room for a date, within a file name's 255
SHELF = "encounters"
UNTITLED = "Untitled"
FROM_ANOTHER_TAB = "From another tab"  # in the bin, a tab's work while it cannot have the autosave
STAMP = r" \(\d{4}-\d\d-\d\d \d\d\.\d\d\)( \d+)?$"


def file_stem(title: str) -> str:
    """A title as a file name that every system accepts."""
    stem = tidy(re.sub(r'[\x00-\x1f<>:"/\\|?*]', " ", title))[:60]
    stem = stem.encode()[:MAX_STEM_BYTES].decode(errors="ignore").strip(". ") or UNTITLED
    # Windows reserves these names, whatever follows a dot.
    return re.sub(r"(?i)^(con|prn|aux|nul|(?:com|lpt)[0-9¹²³])(?= *\.|$)", r"\1_", stem)


def _is_named_after(path: Path, title: str) -> bool:
    """Titles that are no file names as they stand can come to the same one. A number then tells their files apart."""
    stem, name = name_key(file_stem(title)), name_key(path.stem)
    number = "" if stem == name_key(title) else r"\d*"
    return bool(title) and re.fullmatch(re.escape(stem) + number, name) is not None


def unused_path(folder: Path, stem: str, suffix: str = ".yaml") -> Path:
    taken = {name_key(path.name) for path in folder.glob("*")}
    name, number = f"{stem}{suffix}", 1
    while name_key(name) in taken:
        number += 1
        name = f"{stem} {number}{suffix}"
    return folder / name


def stamped_path(folder: Path, stem: str) -> Path:
    return unused_path(folder, f"{stem} ({datetime.now():%Y-%m-%d %H.%M})")


def newest_first(folder: Path) -> list[Path]:
    return sorted(_listed(folder), key=lambda path: path.stat().st_mtime_ns, reverse=True)


def _listed(folder: Path) -> list[Path]:
    return sorted((p for p in folder.glob("*") if p.suffix in (".yaml", ".yml")), key=lambda p: p.name.casefold())


class Library:
    """An encounter is opened under its file's name, or the title that this came from, and so saved back there."""

    def __init__(self, folder: Path) -> None:
        self.state = folder / STATE
        self.shelf = folder / SHELF
        self.bin = self.shelf / "bin"
        self._opened = self.state / "opened.txt"

    def saved(self) -> list[Path]:
        return _listed(self.shelf)

    def binned(self) -> list[Path]:
        return newest_first(self.bin)

    def _filed_as(self, stem: str) -> Path | None:
        return next((path for path in self.saved() if name_key(path.stem) == name_key(stem)), None)

    def holding(self, title: str) -> Path | None:
        title = title or UNTITLED
        for path in self.saved():
            if name_key(path.stem) == name_key(title) or _is_named_after(path, title):
                with suppress(ScenarioError):
                    if name_key(self.read(path).title) == name_key(title):
                        return path
        return None

    def named(self, name: str) -> Path:
        if path := self.holding(name) or self._filed_as(name):
            return path
        raise Mistake(f'no encounter called "{name}"', suggest(name, [path.stem for path in self.saved()]))

    def read(self, path: Path) -> Scenario:
        scenario = open_draft(path)
        return scenario if _is_named_after(path, scenario.title) else replace(scenario, title=path.stem)

    def note_opened(self, path: Path | None) -> None:
        # Without the note, saving only asks one question more.
        with suppress(ScenarioError):
            disk.write(self._opened, path.name.encode() if path else b"")

    def was_opened(self, path: Path) -> bool:
        return self._opened.exists() and self._opened.read_bytes() == path.name.encode()

    def bin_path(self, stem: str) -> Path:
        return stamped_path(self.bin, stem)

    def save(self, scenario: Scenario) -> Path:
        """Save under its title. What was saved under that title before goes to the bin."""
        path = self.holding(scenario.title) or unused_path(self.shelf, file_stem(scenario.title))
        data = dumps(scenario).encode()
        if path.exists() and path.read_bytes() != data:
            disk.write(self.bin_path(path.stem), path.read_bytes())
        disk.write(path, data)
        self.note_opened(path)
        return path

    def add(self, scenario: Scenario) -> Path:
        """Save under its title, with a number after it if that is taken."""
        path = unused_path(self.shelf, file_stem(scenario.title))
        title = path.stem if self.holding(scenario.title) else scenario.title
        disk.write(path, dumps(replace(scenario, title=title)).encode())
        return path

    def keep_safe(self, scenario: Scenario) -> Path | None:
        """Where work that is about to leave the screen can be opened again: the bin, if nowhere else."""
        if not is_own_work(scenario):
            return None
        data = dumps(scenario).encode()
        # A tab in conflict goes on writing over its file, so that one is no safe copy.
        lasting = (path for path in self.saved() + self.binned() if not path.name.startswith(FROM_ANOTHER_TAB))
        kept = next((path for path in lasting if path.read_bytes() == data), None)
        if kept is None:
            kept = self.bin_path(file_stem(scenario.title))
            disk.write(kept, data)
        return kept

    def duplicate(self, path: Path) -> Path:
        return self.add(replace(open_draft(path), title=f"{path.stem[:50]} copy"))

    def rename(self, path: Path, title: str) -> Path:
        """Only the file's name changes, so one typed by hand keeps its comments."""
        if not title.strip():
            raise Mistake("the name is empty", "Give a name.")
        stem = file_stem(title)
        if self._filed_as(stem) not in (None, path):
            raise Mistake(f'there is already an encounter called "{stem}"', "Choose another name.")
        renamed = disk.move(path, self.shelf / f"{stem}.yaml")
        if self.was_opened(path):
            self.note_opened(renamed)
        return renamed

    def delete(self, path: Path) -> None:
        self.bin.mkdir(parents=True, exist_ok=True)
        disk.move(path, self.bin_path(path.stem)).touch()

    def restore(self, path: Path) -> Path:
        return disk.move(path, unused_path(self.shelf, re.sub(STAMP, "", path.stem)))
