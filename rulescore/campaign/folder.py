"""Finding the campaign folder and laying it out."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from ..files import disk
from ..paths import EXAMPLES, NOTEBOOKS

FOLDER_VARIABLE = "RULESCORE_FOLDER"
STATE = ".rulescore"


def default_folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or Path.home() / "rulescore-campaign")


def find_folder() -> Path:
    """The campaign that was named or, failing that, the one that a notebook lies in."""
    if FOLDER_VARIABLE in os.environ:
        return default_folder()
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents) if (folder / STATE).is_dir()), default_folder())


def _fingerprint(data: bytes, suffix: str) -> str:
    """Running a notebook saves outputs into it. Only its cells' text says whether it was edited."""
    if suffix == ".ipynb":
        with suppress(ValueError, LookupError, TypeError):
            sources = ("".join(cell["source"]) for cell in json.loads(data)["cells"])
            data = json.dumps([source for source in sources if source]).encode()
    return hashlib.sha256(data).hexdigest()


def _shipped() -> dict[str, Path]:
    notebooks = {f"notebooks/{p.relative_to(NOTEBOOKS).as_posix()}": p for p in NOTEBOOKS.rglob("*.ipynb")}
    examples = {f"examples/{path.name}": path for path in EXAMPLES.glob("*.yaml")}
    return {name: path for name, path in sorted((notebooks | examples).items()) if "checkpoint" not in name}


def lay_out(folder: Path) -> list[str]:
    """Copy in what is missing and renew what the user has not edited. Returns what they should be told."""
    manifest_path = folder / STATE / "laid-out.json"
    laid: dict[str, str] = {}
    # Without a readable manifest, every file there counts as the user's own.
    with suppress(OSError, ValueError, TypeError):
        laid = dict(json.loads(manifest_path.read_bytes()))
    remarks = []
    for name, source in _shipped().items():
        data, target = source.read_bytes(), folder / name
        new = _fingerprint(data, source.suffix)
        present = _fingerprint(target.read_bytes(), source.suffix) if target.is_file() else None
        if present is None or (present == laid.get(name) != new):
            disk.write(target, data)
        elif new not in (present, laid.get(name)):
            beside = target.with_stem(f"{target.stem}-new-{new[:6]}")
            if not beside.exists():
                disk.write(beside, data)
            remarks.append(f"Kept your {name}. The new version is beside it, as {beside.name}.")
        laid[name] = new
    disk.write(manifest_path, json.dumps(laid, indent=1).encode())
    return remarks
