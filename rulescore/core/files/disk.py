"""Reading and writing files safely, and turning their bytes into text."""

import codecs
import os
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from rulescore.core.model.problems import Mistake

Tell = Callable[[str], object]  # passes a remark on to the user
MEGABYTE = 1024 * 1024
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
UNFINISHED = ".writing-"  # starts the name of a temporary file; eight random characters follow
PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6)  # seconds to wait between attempts to move a file


def within(size: int, megabytes: int, what: str, name: str) -> None:
    """Raises a Mistake if `size`, in bytes, is over the limit. `what` is the kind of file, such as "a scenario"."""
    if size > megabytes * MEGABYTE:
        why = f"the file is past the limit of {megabytes} MB for {what}"
        raise Mistake(why, "Split it, or remove what is not needed.", place=name)


def read(path: Path, megabytes: int, what: str) -> bytes:
    """A file's bytes, refused if there are more than the limit for `what` it is."""
    try:
        with path.open("rb") as file:
            data = file.read(megabytes * MEGABYTE + 1)
    except OSError as error:
        raise Mistake(f"cannot be read ({error.strerror})", "Check the name and folder.", place=str(path)) from None
    within(len(data), megabytes, what, path.name)
    return data


def encoding_of(data: bytes) -> str:
    """Python's name for the likeliest of the ENCODINGS."""
    import chardet

    # Left to guess freely, the detector misreads short files.
    guess = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)
    return codecs.lookup(guess["encoding"] or "utf-8").name


def decode(data: bytes, name: str, encoding: str) -> str:
    """The bytes as text, refused if they are not in that encoding."""
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        raise Mistake("this is not a text file that can be read", "Save it as UTF-8 text.", place=name) from None


def to_stderr(remark: str) -> None:
    print(remark, file=sys.stderr)


def to_nobody(remark: str) -> None:
    """A `Tell` that discards the remark, for when a file is read without the user having asked to open it."""


def yaml_text(data: bytes, name: str, tell: Tell) -> str:
    """The text of a scenario or an action table. Outside Unicode its letters are a guess, so the user is told."""
    encoding = encoding_of(data)
    text = decode(data, name, encoding)
    if encoding == "cp1252" and not data.isascii():
        tell(f"{name} is not UTF-8, and is read as Western European. If its letters look wrong, save it as UTF-8.")
    return text


def write(path: Path, data: bytes) -> None:
    """Saves a file, all or nothing: a crash leaves the old file whole."""
    # Not tempfile: on Windows, in a folder that cannot be written to, it would try one name after another for hours.
    unfinished = path.parent / f"{UNFINISHED}{os.urandom(4).hex()}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with unfinished.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        move(unfinished, path)
    except OSError as error:
        fix = "Check that the folder can be written to, the disk has room, and no other program has the file open."
        raise Mistake(f"cannot be saved ({error.strerror})", fix, place=str(path)) from None
    finally:
        with suppress(OSError):
            unfinished.unlink()


def move(path: Path, target: Path) -> Path:
    """Moves a file over any at the target.

    It tries several times, since Windows refuses while a virus scanner or an indexer has either file open.
    """
    for pause in PAUSES:
        try:
            return path.replace(target)
        except PermissionError:
            time.sleep(pause)
    return path.replace(target)


def clear_unfinished(folder: Path) -> None:
    """Remove what was being written, anywhere in the folder, when Rulescore was killed."""
    for path in list(folder.rglob(f"{UNFINISHED}????????")):
        with suppress(OSError):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
