"""The open scenario on disk, shared by every page and tab of a campaign."""

from contextlib import suppress
from pathlib import Path

from rulescore.campaign.folder import STATE
from rulescore.campaign.library import FROM_ANOTHER_TAB, Library, unused_path
from rulescore.core.files import disk
from rulescore.core.files.scenario_reader import MAX_MEGABYTES, read_saved
from rulescore.core.files.scenario_writer import dumps
from rulescore.core.model.problems import ScenarioError
from rulescore.core.model.scenario import Scenario

AUTOSAVE = f"{STATE}/autosave.yaml"


class Damaged(Exception):
    def __init__(self, kept: Path, error: ScenarioError) -> None:
        self.kept, self.error = kept, error

    def about(self, what: str) -> str:
        return f"{what} could not be read. The file is kept in your campaign folder as “{self.kept.name}”."


def set_aside(path: Path, folder: Path, error: ScenarioError) -> Damaged:
    """Move an unreadable file to where the user can find it. One that cannot be moved cannot be overwritten."""
    with suppress(OSError):
        path = disk.move(path, unused_path(folder, f"damaged {path.stem}", path.suffix))
    return Damaged(path, error)


class Autosave:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / AUTOSAVE
        self._seen: bytes | None = None
        self._spare: Path | None = None

    def _on_disk(self) -> bytes | None:
        return disk.read(self.path, MAX_MEGABYTES, "a scenario") if self.path.exists() else None

    def changed_elsewhere(self) -> bool:
        return self._on_disk() not in (None, self._seen)

    def read(self) -> Scenario | None:
        """Raises Damaged, having kept the file, if it cannot be read."""
        try:
            self._seen, self._spare = self._on_disk(), None
            return None if self._seen is None else read_saved(self._seen, self.path.name)
        except ScenarioError as error:
            raise set_aside(self.path, self.folder, error) from None

    def write(self, scenario: Scenario) -> bool:
        """False if another tab has written since this one looked. The scenario then goes to the bin instead."""
        data = dumps(scenario).encode()
        disk.within(len(data), MAX_MEGABYTES, "a scenario", "The autosave")
        if self.changed_elsewhere():
            self._spare = self._spare or Library(self.folder).bin_path(FROM_ANOTHER_TAB)
            disk.write(self._spare, data)
            return False
        disk.write(self.path, data)
        self._seen = data
        return True
