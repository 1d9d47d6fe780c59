"""Bytes in and out."""

import os
import tempfile
from pathlib import Path

from ..model.problems import Mistake

MEGABYTE = 1024 * 1024
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


def within(size: int, megabytes: int, what: str, name: str) -> None:
    if size > megabytes * MEGABYTE:
        why = f"the file is past the limit of {megabytes} MB for {what}"
        raise Mistake(why, "Split it, or remove what is not needed.", place=name)


def read(path: Path, megabytes: int, what: str) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(megabytes * MEGABYTE + 1)
    except OSError as error:
        raise Mistake(f"cannot be read ({error.strerror})", "Check the name and folder.", place=str(path)) from None
    within(len(data), megabytes, what, path.name)
    return data


def decode(data: bytes, name: str) -> str:
    """Text that another program may have saved."""
    import chardet

    # Left to guess freely, the detector misreads short files.
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)
    try:
        return data.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError:
        raise Mistake("this is not a text file that can be read", "Save it as UTF-8 text.", place=name) from None


def write(path: Path, data: bytes) -> None:
    """All or nothing: a crash leaves the old file whole."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as scratch:
            with open(Path(scratch, "new"), "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            os.replace(file.name, path)
    except OSError as error:
        fix = "Check that the folder can be written to and the disk has room."
        raise Mistake(f"cannot be saved ({error.strerror})", fix, place=str(path)) from None
