"""Finding the campaign folder and laying it out."""

import hashlib
import json
import os
import re
from contextlib import suppress
from pathlib import Path

from rulescore.core.files import disk
from rulescore.paths import EXAMPLES, NOTEBOOKS

FOLDER_VARIABLE = "RULESCORE_FOLDER"
STATE = ".rulescore"
MANIFEST = f"{STATE}/laid-out.json"  # a fingerprint of each notebook and example, as it was shipped
LAST_OPENED = f"{STATE}/opened.txt"
SITE_ADDRESS = f"{STATE}/site-address.txt"
PROGRESS = f"{STATE}/learner.json"
# These stay behind when the campaign is moved, and all other state goes with it. The last is JupyterLab's layout.
THIS_MACHINES = (MANIFEST, LAST_OPENED, SITE_ADDRESS, f"{STATE}/lab/")


def default_folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or Path.home() / "rulescore-campaign")


def find_folder() -> Path:
    """The campaign that was named or, failing that, the one that a notebook lies in."""
    if FOLDER_VARIABLE in os.environ:
        return default_folder()
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents) if (folder / STATE).is_dir()), default_folder())


def in_order(notebook: Path) -> tuple[float, str]:
    number = re.match(r"\d+", notebook.stem)
    return (int(number[0]) if number else float("inf"), notebook.stem)


def unnumbered(name: str) -> str:
    """A lesson is the same lesson wherever it comes in the course."""
    return re.sub(r"(^|/)\d+-", r"\1", name)


def _fingerprint(path: Path) -> str:
    """Running a notebook saves outputs into it. Only its cells' text says whether it was edited."""
    data = path.read_bytes()
    if path.suffix == ".ipynb":
        with suppress(ValueError, LookupError, TypeError):
            sources = ("".join(cell["source"]) for cell in json.loads(data)["cells"])
            data = json.dumps([source for source in sources if source]).encode()
    return hashlib.sha256(data).hexdigest()


def _shipped() -> dict[str, Path]:
    notebooks = {f"notebooks/{p.relative_to(NOTEBOOKS).as_posix()}": p for p in NOTEBOOKS.rglob("*.ipynb")}
    examples = {f"examples/{path.name}": path for path in EXAMPLES.glob("*.yaml")}
    return {name: path for name, path in sorted((notebooks | examples).items()) if "checkpoint" not in name}


def _laid_out(folder: Path) -> dict[str, str]:
    """Without a readable manifest, every file there counts as the user's own."""
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / MANIFEST).read_bytes()))
    return {}


def lay_out(folder: Path) -> list[str]:
    """Copy in what is missing and renew what the user has not edited. Returns what they should be told."""
    laid = _laid_out(folder)
    remarks, before = [], dict(laid)
    shipped = _shipped()
    for name in as_shipped(folder) - shipped.keys():
        if (folder / name).resolve().is_relative_to(folder.resolve()):
            (folder / name).unlink()
    # What the user has made of a renumbered lesson moves with it.
    numbered = {unnumbered(name): name for name in shipped}
    for old in laid.keys() - shipped.keys():
        name = numbered.get(unnumbered(old), old)
        if (folder / old).is_file() and not (folder / name).exists():
            (folder / old).rename(folder / name)
            laid[name] = laid.pop(old)
    for name, source in shipped.items():
        data, target, new = source.read_bytes(), folder / name, _fingerprint(source)
        present = _fingerprint(target) if target.is_file() else None
        unedited, outdated = present == laid.get(name), present != new
        if present is None or (unedited and outdated):
            disk.write(target, data)
        elif new not in (present, laid.get(name)):
            beside = target.with_stem(f"{target.stem}-new-{new[:6]}")
            if not beside.exists():
                disk.write(beside, data)
            remarks.append(f"Kept your {name}. The new version is beside it, as {beside.name}.")
        laid[name] = new
    if laid != before:
        disk.write(folder / MANIFEST, json.dumps(laid, indent=1).encode())
    return remarks


def as_shipped(folder: Path) -> set[str]:
    """The names of the notebooks and examples that were laid out there, and have not been edited since."""
    laid = _laid_out(folder)
    return {name for name in laid if (folder / name).is_file() and _fingerprint(folder / name) == laid[name]}
