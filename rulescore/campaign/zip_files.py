"""Writing a zip file, and reading one that may be damaged or a stranger's."""

import io
import re
import unicodedata
import zlib
from collections.abc import Mapping
from contextlib import suppress
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from rulescore.core.files import disk
from rulescore.core.model.problems import Mistake

MAX_MEGABYTES = 100
MAX_FILES = 10_000
MAX_NAME_BYTES = 240
UNZIP_IT = "Unzip it, and open what you need."
DOWNLOAD_AGAIN = "Choose a file made by “Download my campaign”, or download it again."


def check_limits(sizes: list[int], fix: str, place: str = "") -> None:
    """Refuse files of these sizes if they are too many, or too large together."""
    if len(sizes) > MAX_FILES or sum(sizes) > MAX_MEGABYTES * disk.MEGABYTE:
        raise Mistake(f"it is past the limit of {MAX_FILES:,} files or {MAX_MEGABYTES} MB", fix, place=place)


def zipped(files: Mapping[str, bytes]) -> bytes:
    out = io.BytesIO()
    with ZipFile(out, "w", ZIP_DEFLATED) as archive:
        for name in sorted(files):
            archive.writestr(name, files[name])
    return out.getvalue()


def unzipped(data: bytes) -> list[tuple[str, bytes]]:
    """The name and content of each file. A zip that is damaged anywhere is refused whole."""
    files = []
    try:
        archive = ZipFile(io.BytesIO(data))
        entries = archive.infolist()
        check_limits([entry.file_size for entry in entries], UNZIP_IT)
        # zipfile silently stops listing at a damaged index entry, so check the count (0xFFFF: not stated).
        if _stated_count(data) not in (len(entries), 0xFFFF):
            raise BadZipFile
        for entry in entries:
            # With other compression methods zipfile may unpack more than is asked for, past the size limit.
            if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise BadZipFile
            # Ask for one byte extra, so that zipfile reaches the end and verifies the checksum even at size 0.
            content = archive.open(entry).read(entry.file_size + 1)
            # Folders, and the notes that macOS adds about each file, are passed over.
            if not re.search(r"[/\\]$|__MACOSX/", entry.filename):
                files.append((_plain_name(entry.filename), content))
    except Mistake:
        raise  # a Mistake is a ValueError, so the next clause would replace its message
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        raise Mistake("this is not a zip file that can be read", DOWNLOAD_AGAIN) from None
    return files


def _stated_count(data: bytes) -> int:
    """How many entries the record at the end of a zip says that it has. 0xFFFF means that it does not say."""
    # The end record starts with this signature. Bytes 6 and 7 after it hold the total number of entries.
    _, _, end_record = data.rpartition(b"PK\x05\x06")
    return int.from_bytes(end_record[6:8], "little")


def _plain_name(name: str) -> str:
    """The name in a form that means the same on every system. One that leads out of the folder is refused."""
    # macOS writes names as UTF-8 without flagging it, so zipfile misreads them as cp437. It also stores each accent
    # apart from its letter, which NFC joins again.
    with suppress(UnicodeError):
        name = name.encode("cp437").decode()
    name = unicodedata.normalize("NFC", name)
    allowed = re.sub(r'[\x00-\x1f<>:"|?*]', " ", name)
    # Windows drops trailing dots and spaces. Stripping them also turns ".." into "", which is refused below.
    parts = [part.rstrip(". ") for part in re.split(r"[/\\]", allowed) if part != "."]
    if not parts or "" in parts or len(name.encode()) > MAX_NAME_BYTES:
        raise Mistake(f'"{name[:80]}" is not a place in a campaign folder', DOWNLOAD_AGAIN)
    return "/".join(parts)
