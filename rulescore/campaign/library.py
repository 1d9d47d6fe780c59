"""Saved encounters, and the bin that anything deleted or replaced goes to."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from rulescore.campaign.folder import LAST_OPENED, STATE
from rulescore.core.files import disk
from rulescore.core.files.examples import is_own_work
from rulescore.core.files.scenario_reader import open_draft
from rulescore.core.files.scenario_writer import dumps
from rulescore.core.model.problems import Mistake, ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import name_key, suggest, tidy

MAX_STEM_BYTES = 180  # leaves room for a date, within a file name's 255
SHELF = "encounters"  # the folder of saved encounters
UNTITLED = "Untitled"
STAMP = r" \(\d{4}-\d\d-\d\d \d\d\.\d\d\)( \d+)?$"  # `stamped_path` adds such as " (2025-01-31 18.05) 2"


def file_stem(title: str) -> str:
    """A title as a file name that every system accepts."""
    # Replace the characters that Windows forbids, and keep the first 60 characters.
    stem = tidy(re.sub(r'[\x00-\x1f<>:"/\\|?*]', " ", title))[:60]
    stem = stem.encode()[:MAX_STEM_BYTES].decode(errors="ignore")
    stem = stem.strip(". ") or UNTITLED
    # Windows reserves device names such as "con" and "com1", even with a suffix. Add an underscore to them.
    return re.sub(r"(?i)^(con|prn|aux|nul|(?:com|lpt)[0-9¹²³])(?= *\.|$)", r"\1_", stem)


def _is_named_after(stem: str, title: str) -> bool:
    """Whether a file's name is the one that this title gives."""
    expected = name_key(file_stem(title))
    pattern = re.escape(expected)
    if expected != name_key(title):
        pattern += r"\d*"  # titles that had to be cut can come to one name, and their files are then numbered
    return re.fullmatch(pattern, name_key(stem)) is not None


@lru_cache(maxsize=4096)
def _title_inside(path: Path, _content: bytes) -> str:
    """The title written in a file, or "" if it cannot be read.

    `_content` is only part of the cache's key, so that a file is read again once it has changed.
    """
    try:
        return open_draft(path, disk.to_nobody).title
    except ScenarioError:
        return ""


def unused_path(folder: Path, stem: str, suffix: str = ".yaml") -> Path:
    """A path of that name in the folder, with a number if the name is taken."""
    taken = {name_key(path.name) for path in folder.glob("*")}
    name = f"{stem}{suffix}"
    number = 1
    while name_key(name) in taken:
        number += 1
        name = f"{stem} {number}{suffix}"
    return folder / name


def stamped_path(folder: Path, stem: str) -> Path:
    """An unused path with the date and time after its name."""
    return unused_path(folder, f"{stem} ({datetime.now():%Y-%m-%d %H.%M})")


def newest_first(folder: Path) -> list[Path]:
    return sorted(_yaml_files(folder), key=lambda path: path.stat().st_mtime_ns, reverse=True)


def _yaml_files(folder: Path) -> list[Path]:
    paths = [*folder.glob("*.yaml"), *folder.glob("*.yml")]
    return sorted(paths, key=lambda path: path.name.casefold())


class Library:
    """A campaign's encounters: one file to each, named after its title."""

    def __init__(self, folder: Path) -> None:
        self.state = folder / STATE
        self.shelf = folder / SHELF
        self.bin = self.shelf / "bin"
        self._last_opened = folder / LAST_OPENED

    def saved(self) -> list[Path]:
        return _yaml_files(self.shelf)

    def binned(self) -> list[Path]:
        return newest_first(self.bin)

    def title(self, path: Path) -> str:
        """The name to show for an encounter: its title, followed by the date if it is in the bin.

        If the file's name does not match the title inside it, the file's name is shown.
        """
        stem = path.stem
        if path.parent == self.bin:
            stem = re.sub(STAMP, "", stem)
        with suppress(OSError):
            title = _title_inside(path, path.read_bytes())
            if title and _is_named_after(stem, title):
                return title + path.stem.removeprefix(stem)
        return path.stem

    def read(self, path: Path, tell: disk.Tell = disk.to_stderr) -> Scenario:
        return replace(open_draft(path, tell), title=self.title(path))

    def _find(self, name: str) -> Path | None:
        """The file with that title or, failing that, with that name."""
        by_stem = {name_key(path.stem): path for path in self.saved()}
        by_title = {name_key(self.title(path)): path for path in self.saved()}
        return (by_stem | by_title).get(name_key(name))

    def holding(self, title: str) -> Path | None:
        """The encounter of that title, if there is one that can be read."""
        title = title or UNTITLED
        path = self._find(title)
        with suppress(ScenarioError):
            if path and name_key(self.read(path).title) == name_key(title):
                return path
        return None

    def named(self, name: str) -> Path:
        """The encounter that a user means by this name. Raises a Mistake if there is none."""
        path = self._find(name)
        if path:
            return path
        raise Mistake(f'no encounter called "{name}"', suggest(name, map(self.title, self.saved())))

    def note_opened(self, path: Path | None) -> None:
        """Remember which encounter the open scenario came from, so that saving over it needs no confirmation."""
        name = path.name if path else ""
        with suppress(ScenarioError):
            disk.write(self._last_opened, name.encode())

    def was_opened(self, path: Path) -> bool:
        return self._last_opened.exists() and self._last_opened.read_bytes() == path.name.encode()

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

    def add(self, scenario: Scenario) -> str:
        """Save as a new encounter. Returns its title, which has a number after it if the scenario's was taken."""
        wanted = scenario.title or UNTITLED
        title = wanted
        number = 1
        while self._find(title):
            number += 1
            title = f"{wanted} {number}"
        disk.write(unused_path(self.shelf, file_stem(title)), dumps(replace(scenario, title=title)).encode())
        return title

    def keep_safe(self, scenario: Scenario) -> Path | None:
        """Put a scenario that is about to be replaced in the bin, unless the library already has an identical file.

        Returns the path of that file, or None if the scenario is empty or an unchanged example.
        """
        if not is_own_work(scenario):
            return None
        data = dumps(scenario).encode()
        for path in self.saved() + self.binned():
            if path.read_bytes() == data:
                return path
        path = self.bin_path(file_stem(scenario.title))
        disk.write(path, data)
        return path

    def keep_played(self, scenario: Scenario) -> str:
        """Keep a played fight beside the encounter that it began as, unless it is there already. Returns its name."""
        path = self.keep_safe(scenario)
        assert path
        if path.parent == self.bin:
            path = disk.move(path, unused_path(self.shelf, f"{file_stem(scenario.title)} (played)"))
        return self.title(path)

    def duplicate(self, path: Path, tell: disk.Tell = disk.to_stderr) -> str:
        return self.add(replace(open_draft(path, tell), title=f"{self.title(path)} copy"))

    def rename(self, path: Path, title: str, tell: disk.Tell = disk.to_stderr) -> Path:
        """Give an encounter another title. Its file is rewritten only if a file's name cannot hold that title."""
        title = tidy(title)
        if not title:
            raise Mistake("the name is empty", "Give a name.")
        if self._find(title) not in (None, path):
            raise Mistake(f'there is already an encounter called "{title}"', "Choose another name.")
        stem = file_stem(title)
        renamed = self.shelf / f"{stem}.yaml"
        if name_key(stem) != name_key(path.stem):
            renamed = unused_path(self.shelf, stem)
        disk.move(path, renamed)
        if self.was_opened(path):
            self.note_opened(renamed)
        if self.title(renamed) != title:
            disk.write(self.bin_path(path.stem), renamed.read_bytes())  # it may have comments, typed by hand
            disk.write(renamed, dumps(replace(open_draft(renamed, tell), title=title)).encode())
        return renamed

    def delete(self, path: Path) -> None:
        self.bin.mkdir(parents=True, exist_ok=True)
        binned = disk.move(path, self.bin_path(path.stem))
        binned.touch()  # so that it is listed first

    def restore(self, path: Path) -> Path:
        return disk.move(path, unused_path(self.shelf, re.sub(STAMP, "", path.stem)))
