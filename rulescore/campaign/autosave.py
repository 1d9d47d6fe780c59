"""The open scenario on disk, shared by every page and tab of a campaign."""

from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from rulescore.campaign.folder import STATE
from rulescore.campaign.library import unused_path
from rulescore.core.files import disk
from rulescore.core.files.scenario_reader import MAX_MEGABYTES, read_saved
from rulescore.core.files.scenario_writer import dumps
from rulescore.core.model.problems import ScenarioError
from rulescore.core.model.scenario import Scenario

AUTOSAVE = f"{STATE}/autosave.yaml"


def unsettled_name() -> str:
    """A unique file name for a tab's version of the scenario, when it conflicts with what another tab has saved."""
    return f"{STATE}/unsettled-{uuid4()}.yaml"


class Damaged(Exception):
    """A saved file could not be read, because of `error`. The file has been moved to `moved_to`."""

    def __init__(self, moved_to: Path, error: ScenarioError) -> None:
        self.moved_to = moved_to
        self.error = error

    def about(self, what: str) -> str:
        """The message for the user. `what` names the file, such as "The autosave"."""
        return f"{what} could not be read. The file is kept in your campaign folder as “{self.moved_to.name}”."


def set_aside(path: Path, folder: Path, error: ScenarioError) -> Damaged:
    """Move an unreadable file to the top of the folder, where the user can find it. Returns the error to raise."""
    with suppress(OSError):  # a file that cannot be moved cannot be overwritten either
        path = disk.move(path, unused_path(folder, f"damaged {path.stem}", path.suffix))
    return Damaged(path, error)


class Autosave:
    """Reads and writes the autosave file for one tab. It never overwrites a version that this tab has not read."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / AUTOSAVE
        self._unsettled = folder / unsettled_name()
        self._seen: bytes | None = None  # what this tab last read or wrote

    def _on_disk(self) -> bytes | None:
        if not self.path.exists():
            return None
        return disk.read(self.path, MAX_MEGABYTES, "a scenario")

    def changed_elsewhere(self) -> bool:
        """Whether another tab has changed the file since this one last read or wrote it."""
        return self._on_disk() not in (None, self._seen)

    def read(self) -> Scenario | None:
        """The saved scenario, if there is one. Raises Damaged, having kept the file, if it cannot be read."""
        try:
            self._seen = self._on_disk()
            if self._seen is None:
                return None
            return read_saved(self._seen, self.path.name)
        except ScenarioError as error:
            raise set_aside(self.path, self.folder, error) from None

    def write(self, scenario: Scenario) -> bool:
        """Save the scenario. If another tab has saved a different one meanwhile, keep it apart and return False."""
        data = dumps(scenario).encode()
        disk.within(len(data), MAX_MEGABYTES, "a scenario", "The autosave")
        if self._on_disk() not in (None, self._seen, data):
            disk.write(self._unsettled, data)
            return False
        disk.write(self.path, data)
        self._seen = data
        self._unsettled.unlink(missing_ok=True)
        return True
