"""A whole campaign as one zip file, and taking in such a file, which may be a stranger's.

Opening one adds its files to the campaign. Where both have a file, the user chooses whose to use, whole.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath

from rulescore.campaign import house_acts
from rulescore.campaign.autosave import AUTOSAVE, unsettled_name
from rulescore.campaign.folder import STATE, THIS_MACHINES, as_shipped
from rulescore.campaign.library import SHELF, unused_path
from rulescore.campaign.open_scenario import OpenScenario
from rulescore.campaign.zip_files import DOWNLOAD_AGAIN, UNZIP_IT, check_limits, unzipped, zipped
from rulescore.core.files import disk
from rulescore.core.files.scenario_reader import read_saved
from rulescore.core.files.scenario_writer import dumps
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario

RECEIVED = "received"  # the folder for files that are not safe to put in their own place
REPLACED = "replaced"  # the folder for zips of overwritten files, which the "Put back" button restores
# Suffixes of files that hold only data, and so are safe to accept from a stranger.
SAFE_SUFFIXES = (
    ".yaml",
    ".yml",
    ".csv",
    ".tsv",
    ".xlsx",
    ".xls",
    ".ods",
    ".txt",
    ".md",
    ".pdf",
    ".png",
    ".jpg",
    ".jpeg",
)


def _belongs_in_zip(name: str) -> bool:
    """Whether a file is part of a campaign's zip. Hidden files, backups and this machine's own state are not."""
    if name.casefold().startswith((f"{REPLACED}/", *THIS_MACHINES)):
        return False
    *folders, file = name.removeprefix(f"{STATE}/").split("/")
    return not file.startswith(".") and not any(folder.startswith((".", "__")) for folder in folders)


def _own_files(folder: Path) -> Iterator[str]:
    """The names of the files to zip, leaving out notebooks and examples that are still as shipped."""
    shipped = as_shipped(folder)
    for parent, folders, files in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if name == STATE or not name.startswith(".")]
        for file in files:
            path = Path(parent, file)
            name = path.relative_to(folder).as_posix()
            if _belongs_in_zip(name) and name not in shipped and path.is_file():
                yield name


def pack(campaign: OpenScenario) -> bytes:
    """A zip of all that the user has made, with the scenario as it is on the screen."""
    folder = campaign.folder
    names = list(_own_files(folder))
    check_limits([(folder / name).stat().st_size for name in names], "Copy the folder itself.", str(folder))
    files = {name: (folder / name).read_bytes() for name in names}
    if campaign.autosave.changed_elsewhere():
        # Another tab has saved a different version. Include it too, under a name of its own.
        files[unsettled_name()] = files[AUTOSAVE]
    files[AUTOSAVE] = dumps(campaign.scenario).encode()
    return zipped(files)


def _campaign_prefix(names: list[str]) -> str:
    """The path of the campaign folder inside the zip: "" for our own zips, or such as "my-game/" if zipped by hand.

    It is found by looking for a file or folder that marks the top of a campaign.
    """
    for landmark in (f"/{STATE}/", f"/{SHELF}/", f"/{house_acts.FILE}"):
        prefixes = [name[: f"/{name}".index(landmark)] for name in names if landmark in f"/{name}"]
        if prefixes:
            return min(prefixes, key=len)
    raise Mistake("there is no Rulescore campaign in this file", DOWNLOAD_AGAIN)


def _destination(name: str) -> str:
    """Where a file is put in the campaign. One that could be run, such as a notebook, goes to RECEIVED as ".txt"."""
    path = PurePosixPath(name.casefold())
    if str(path.parent) == STATE and path.suffix == ".json":
        return name
    if path.suffix not in SAFE_SUFFIXES:
        return f"{RECEIVED}/{name}.txt"
    if path.is_relative_to("notebooks"):
        return f"{RECEIVED}/{name}"
    return name


def _free_name(name: str, taken: set[str]) -> str:
    """The name, with a number added if it is in `taken`. That set is in lower case, since some systems ignore case."""
    path = PurePosixPath(name)
    number = 1
    while name.casefold() in taken:
        if str(path.parent) == STATE:
            raise Mistake(f'"{name}" is in it twice', DOWNLOAD_AGAIN)
        number += 1
        name = str(path.with_stem(f"{path.stem} {number}"))
    return name


def _has_content(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content


def _arrivals(data: bytes, folder: Path) -> dict[str, bytes]:
    """The zip's files, each under the name that it would have in the campaign folder."""
    files = unzipped(data)
    prefix = _campaign_prefix([name for name, _ in files])
    arrivals = {}
    taken: set[str] = set()
    for zip_name, content in files:
        name = zip_name.removeprefix(prefix)
        if not zip_name.startswith(prefix):
            name = f"{RECEIVED}/{name}"  # it is in the zip, but outside the campaign's folder
        if not _belongs_in_zip(name):
            continue
        destination = _destination(name)
        if destination != name and _has_content(folder / name, content):
            continue  # the user already has this very file, so no copy is set aside
        destination = _free_name(destination, taken)
        taken.add(destination.casefold())
        arrivals[destination] = content
    return arrivals


@dataclass
class Delivery:
    """What a downloaded campaign would bring to this one."""

    scenario: Scenario | None = None  # the one that was open in it
    new: dict[str, bytes] = field(default_factory=dict)  # the content, by name, of files that we lack
    different: dict[str, bytes] = field(default_factory=dict)  # its versions of files that are here too

    @property
    def set_aside(self) -> list[str]:
        """The names of the files that would go to the RECEIVED folder."""
        return sorted(name for name in self.new | self.different if name.startswith(f"{RECEIVED}/"))


def look_into(data: bytes, place: str, folder: Path) -> Delivery:
    """What the zip called `place` would bring to the folder. All of it is checked, and nothing is written."""
    try:
        files = _arrivals(data, folder)
    except Mistake as mistake:
        raise Mistake(mistake.why, mistake.fix, place=place) from None
    delivery = Delivery()
    if AUTOSAVE in files:
        delivery.scenario = read_saved(files.pop(AUTOSAVE), f"{place}, its open scenario")
    paths = {folder / name for name in files}
    for name, content in files.items():
        path = folder / name
        inside_a_file = any(parent in paths or parent.is_file() for parent in path.parents)
        outside = not path.resolve().is_relative_to(folder.resolve())
        if path.is_dir() or inside_a_file or outside:
            why = f'"{name}" would land on a folder, inside a file, or outside your campaign folder'
            raise Mistake(why, UNZIP_IT, place=place)
        if not path.exists():
            delivery.new[name] = content
        elif not _has_content(path, content):
            delivery.different[name] = content
    return delivery


def take_in(delivery: Delivery, campaign: OpenScenario, replacing: bool) -> Path | None:
    """Write a delivery's files. With `replacing`, they overwrite ours, which are first backed up in a zip file.

    With `replacing`, the delivery's scenario is also opened. Otherwise it is stored in the library, and its path is
    returned.
    """
    folder = campaign.folder
    library = campaign.library
    theirs = delivery.new | delivery.different
    # Looked at afresh, since another tab may have saved while the user was deciding.
    mine = {name: (folder / name).read_bytes() for name in theirs if (folder / name).exists()}
    if replacing and mine:
        copy = unused_path(folder / REPLACED, f"{datetime.now():%Y-%m-%d %H.%M}", ".zip")
        disk.write(copy, zipped(mine | {AUTOSAVE: dumps(campaign.scenario).encode()}))
    for name, content in theirs.items():
        path = folder / name
        if name in mine and path.parent == library.shelf:
            not_chosen = mine[name] if replacing else content
            disk.write(library.bin_path(path.stem), not_chosen)
        if replacing or name not in mine:
            disk.write(path, content)
    campaign.catch_up()
    campaign.shelve_leftovers()
    stored_at = None
    if delivery.scenario and replacing:
        campaign.open(delivery.scenario)
    elif delivery.scenario:
        stored_at = library.keep_safe(delivery.scenario)
    campaign.announce()
    return stored_at


def replaced_copies(folder: Path) -> list[Path]:
    """The zip files that Put back can open, newest first."""
    return sorted((folder / REPLACED).glob("*.zip"), key=lambda path: path.stem, reverse=True)
