"""A whole campaign as one zip file, and taking in such a file, which may be a stranger's."""

import io
import os
import re
import unicodedata
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from rulescore.campaign import house_acts
from rulescore.campaign.autosave import AUTOSAVE
from rulescore.campaign.folder import STATE, as_shipped
from rulescore.campaign.library import FROM_ANOTHER_TAB, SHELF, unused_path
from rulescore.campaign.open_scenario import OpenScenario
from rulescore.core.files import disk
from rulescore.core.files.scenario_reader import read_saved
from rulescore.core.files.scenario_writer import dumps
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario

MAX_MEGABYTES = 100
MAX_FILES = 10_000
PROGRESS = f"{STATE}/learner.json"
# The rest of that folder is about one machine, and stays on it.
TRAVELLING_STATE = (AUTOSAVE, PROGRESS, f"{STATE}/variant-drafts.json")
RECEIVED = "received"
REPLACED = "replaced"
NEVER_RUN = (".yaml", ".yml", ".csv", ".tsv", ".xlsx", ".xls", ".ods", ".txt", ".md", ".pdf", ".png", ".jpg", ".jpeg")
UNZIP_IT = "Unzip it, and open what you need."
DOWNLOAD_AGAIN = "Choose a file made by “Download my campaign”, or download it again."


def _travels(name: str) -> bool:
    parts = name.split("/")
    hidden = any(part.startswith((".", "__")) for part in parts[:-1]) or parts[-1].startswith(".")
    return name in TRAVELLING_STATE or not (hidden or parts[0].casefold() == REPLACED)


def _check_limits(sizes: list[int], fix: str, place: str) -> None:
    if len(sizes) > MAX_FILES or sum(sizes) > MAX_MEGABYTES * disk.MEGABYTE:
        raise Mistake(f"it is past the limit of {MAX_FILES:,} files or {MAX_MEGABYTES} MB", fix, place=place)


def _zipped(files: Mapping[str, bytes]) -> bytes:
    out = io.BytesIO()
    with ZipFile(out, "w", ZIP_DEFLATED) as archive:
        for name, data in sorted(files.items()):
            archive.writestr(name, data)
    return out.getvalue()


def _own_files(folder: Path) -> Iterator[str]:
    shipped = as_shipped(folder)
    for parent, folders, files in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if name == STATE or not name.startswith(".")]
        for path in (Path(parent, name) for name in files):
            name = path.relative_to(folder).as_posix()
            if _travels(name) and name not in shipped and path.is_file():
                yield name


def pack(campaign: OpenScenario) -> bytes:
    """All that the user has made, with the scenario as it is on the screen."""
    folder = campaign.folder
    names = list(_own_files(folder))
    _check_limits([(folder / name).stat().st_size for name in names], "Copy the folder itself.", str(folder))
    files = {name: (folder / name).read_bytes() for name in names}
    if campaign.autosave.changed_elsewhere():
        files[campaign.library.bin_path(FROM_ANOTHER_TAB).relative_to(folder).as_posix()] = files[AUTOSAVE]
    return _zipped(files | {AUTOSAVE: dumps(campaign.scenario).encode()})


def _unzipped(data: bytes, place: str) -> list[tuple[ZipInfo, bytes]]:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            entries = archive.infolist()
            _check_limits([entry.file_size for entry in entries], UNZIP_IT, place)
            # zipfile stops without a word where its index is damaged. The record at the end counts the entries.
            counted = data.rpartition(b"PK\x05\x06")[2][6:8]
            whole = int.from_bytes(counted, "little") in (len(entries), 0xFFFF)
            # Only with these two does zipfile unpack no more than it is asked for.
            if not whole or any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
                raise BadZipFile
            # One byte more than there is, so that even a file listed as empty meets its checksum.
            return [(entry, archive.open(entry).read(entry.file_size + 1)) for entry in entries]
    except Mistake:
        raise
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        raise Mistake("this is not a zip file that can be read", DOWNLOAD_AGAIN, place=place) from None


def _plain_name(name: str, place: str) -> str:
    """A name that means the same on every system, and stays within the folder."""
    # macOS writes names as UTF-8 without saying so, and with each accent apart from its letter.
    with suppress(UnicodeError):
        name = name.encode("cp437").decode()
    name = unicodedata.normalize("NFC", name)
    parts = [re.sub(r'[\x00-\x1f<>:"|?*]', " ", part).rstrip(". ") for part in re.split(r"[/\\]", name)]
    if not all(parts) or len(name.encode()) > 240:
        raise Mistake(f'"{name[:80]}" is not a place in a campaign folder', DOWNLOAD_AGAIN, place=place)
    return "/".join(parts)


def _top(names: list[str], place: str) -> str:
    """A folder that was zipped by hand has its own name in front of every file's, and may lack its hidden files."""
    for sign in (f"/{STATE}/", f"/{SHELF}/", f"/{house_acts.FILE}"):
        if tops := [name[: f"/{name}".index(sign)] for name in names if sign in f"/{name}"]:
            return min(tops, key=len)
    raise Mistake("there is no Rulescore campaign in this file", DOWNLOAD_AGAIN, place=place)


def _campaign_in(data: bytes, place: str) -> list[tuple[str, bytes]]:
    """Each file, by its place in the campaign folder. What lay beside that folder is set aside."""
    files = [
        (_plain_name(entry.filename, place), content)
        for entry, content in _unzipped(data, place)
        if not entry.is_dir() and not entry.filename.startswith("__MACOSX/")
    ]
    top = _top([name for name, _ in files], place)
    placed = ((name.removeprefix(top) if name.startswith(top) else f"{RECEIVED}/{name}", each) for name, each in files)
    return [(name, content) for name, content in placed if _travels(name)]


def _destination(name: str) -> str:
    """Notebooks, and whatever else could be run, are set aside as text."""
    harmless = PurePosixPath(name).suffix.casefold() in NEVER_RUN
    if name in TRAVELLING_STATE or (harmless and not name.casefold().startswith("notebooks/")):
        return name
    return f"{RECEIVED}/{name}" if harmless else f"{RECEIVED}/{name}.txt"


def _kept_apart(files: list[tuple[str, bytes]], place: str) -> dict[str, bytes]:
    """Names that some system would take for the same are numbered."""
    taken: set[str] = set()
    apart = {}
    for name, content in files:
        free, number, path = name, 1, PurePosixPath(name)
        while free.casefold() in taken:
            number += 1
            free = str(path.with_stem(f"{path.stem} {number}"))
        if free != name and name in TRAVELLING_STATE:
            raise Mistake(f'"{name}" is in it twice', DOWNLOAD_AGAIN, place=place)
        taken.add(free.casefold())
        apart[free] = content
    return apart


@dataclass(frozen=True)
class Delivery:
    """What opening a downloaded campaign would do to this one."""

    scenario: Scenario | None
    progress: bytes | None  # in the lessons, to be added to what is here
    new: dict[str, bytes]
    different: dict[str, bytes]

    @property
    def set_aside(self) -> list[str]:
        return sorted(name for name in self.new | self.different if name.startswith(f"{RECEIVED}/"))


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content


def look_into(data: bytes, place: str, folder: Path) -> Delivery:
    """Checks all of it, and writes nothing."""
    arriving = [
        (_destination(name), content)
        for name, content in _campaign_in(data, place)
        if _destination(name) == name or not _holds(folder / name, content)
    ]
    files = _kept_apart(arriving, place)
    autosave, progress = files.pop(AUTOSAVE, None), files.pop(PROGRESS, None)
    scenario = None if autosave is None else read_saved(autosave, f"{place}, its open scenario")
    paths = {folder / name for name in files}
    new: dict[str, bytes] = {}
    different: dict[str, bytes] = {}
    for name, content in files.items():
        path = folder / name
        blocked = path.is_dir() or any(parent in paths or parent.is_file() for parent in path.parents)
        if blocked or not path.resolve().is_relative_to(folder.resolve()):
            why = f'"{name}" would land on a folder, inside a file, or outside your campaign folder'
            raise Mistake(why, UNZIP_IT, place=place)
        if not _holds(path, content):
            group = different if path.exists() else new
            group[name] = content
    return Delivery(scenario=scenario, progress=progress, new=new, different=different)


def take_in(delivery: Delivery, campaign: OpenScenario, replacing: bool) -> Path | None:
    """Nothing is deleted, and what is replaced is first kept in a zip file that can be opened in its turn.

    Returns where the file's open scenario is kept, if it is not opened.
    """
    folder, library = campaign.folder, campaign.library
    files = delivery.new | delivery.different
    # Looked at afresh, since another tab may have saved while the user was deciding.
    old = {name: (folder / name).read_bytes() for name in files if (folder / name).exists()}
    if replacing and old:
        copy = unused_path(folder / REPLACED, f"{datetime.now():%Y-%m-%d %H.%M}", ".zip")
        disk.write(copy, _zipped(old | {AUTOSAVE: dumps(campaign.scenario).encode()}))
    for name, data in files.items():
        path = folder / name
        if name in old and path.parent == library.shelf:
            disk.write(library.bin_path(path.stem), old[name] if replacing else data)
        if replacing or name not in old:
            disk.write(path, data)
    campaign.catch_up()
    if delivery.scenario and replacing:
        campaign.open(delivery.scenario)
    kept = library.keep_safe(delivery.scenario) if delivery.scenario and not replacing else None
    campaign.announce()
    return kept


def replaced_copies(folder: Path) -> list[Path]:
    return sorted((folder / REPLACED).glob("*.zip"), key=lambda path: path.stem, reverse=True)
