"""Finding the campaign folder and laying it out."""

import hashlib
import json
import math
import os
import re
from contextlib import suppress
from pathlib import Path

from rulescore.core.files import disk
from rulescore.paths import EXAMPLES, NOTEBOOKS

FOLDER_VARIABLE = "RULESCORE_FOLDER"
STATE = ".rulescore"  # the hidden folder for what Rulescore saves automatically
MANIFEST = f"{STATE}/laid-out.json"  # a fingerprint of each notebook and example, as it was shipped
LAST_OPENED = f"{STATE}/opened.txt"
SITE_ADDRESS = f"{STATE}/site-address.txt"
PROGRESS = f"{STATE}/learner.json"
# State that belongs to this machine, and is left out of a campaign's zip. The last is JupyterLab's layout.
THIS_MACHINES = (MANIFEST, LAST_OPENED, SITE_ADDRESS, f"{STATE}/lab/")


def default_folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or Path.home() / "rulescore-campaign")


def find_folder() -> Path:
    """The campaign that the environment names, or else the one that the notebook lies in, or else the default."""
    if FOLDER_VARIABLE not in os.environ:
        here = Path.cwd()
        for folder in (here, *here.parents):
            if (folder / STATE).is_dir():
                return folder
    return default_folder()


def in_order(notebook: Path) -> tuple[float, str]:
    """A key that sorts notebooks by the number that starts their names, and those with none last."""
    number = re.match(r"\d+", notebook.stem)
    if number:
        return int(number.group()), notebook.stem
    return math.inf, notebook.stem


def unnumbered(name: str) -> str:
    """ "lessons/3-aim" as "lessons/aim", so that a lesson is still recognised after it has been renumbered."""
    return re.sub(r"(^|/)\d+-", r"\1", name)


def _fingerprint(path: Path) -> str:
    """A hash that changes when a file is edited, or "" if there is no file.

    For a notebook only the cells' text counts, since running it saves outputs into it.
    """
    if not path.is_file():
        return ""
    data = path.read_bytes()
    if path.suffix == ".ipynb":
        with suppress(ValueError, LookupError, TypeError):
            sources = ("".join(cell["source"]) for cell in json.loads(data)["cells"])
            data = json.dumps([source for source in sources if source]).encode()
    return hashlib.sha256(data).hexdigest()


def _shipped() -> dict[str, Path]:
    """The notebooks and examples that come with Rulescore, by their names in a campaign folder."""
    notebooks = {f"notebooks/{path.relative_to(NOTEBOOKS).as_posix()}": path for path in NOTEBOOKS.rglob("*.ipynb")}
    examples = {f"examples/{path.name}": path for path in EXAMPLES.glob("*.yaml")}
    return {name: path for name, path in sorted((notebooks | examples).items()) if "checkpoint" not in name}


def _manifest(folder: Path) -> dict[str, str]:
    """The fingerprint of each file when it was copied in. Empty if unreadable, so every file then counts as edited."""
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / MANIFEST).read_bytes()))
    return {}


def as_shipped(folder: Path) -> set[str]:
    """The names of the notebooks and examples that were laid out there, and have not been edited since."""
    return {name for name, fingerprint in _manifest(folder).items() if _fingerprint(folder / name) == fingerprint}


def lay_out(folder: Path) -> list[str]:
    """Copy in the shipped files that are missing, and renew those that are unedited. Returns what to tell the user."""
    manifest = _manifest(folder)
    shipped = _shipped()
    # Delete files that are no longer shipped, unless the user has edited them.
    for name in as_shipped(folder) - shipped.keys():
        if (folder / name).resolve().is_relative_to(folder.resolve()):
            (folder / name).unlink()
    # If a lesson has been renumbered, rename the user's edited copy to match.
    new_names = {unnumbered(name): name for name in shipped}
    for old in manifest.keys() - shipped.keys():
        name = new_names.get(unnumbered(old), old)
        if (folder / old).is_file() and not (folder / name).exists():
            (folder / old).rename(folder / name)
            manifest[name] = manifest.pop(old)
    remarks = []
    for name, source in shipped.items():
        target = folder / name
        original_hash = manifest.get(name)
        current_hash = _fingerprint(target)
        shipped_hash = _fingerprint(source)
        manifest[name] = shipped_hash
        if current_hash == shipped_hash:
            continue
        if not current_hash or current_hash == original_hash:
            disk.write(target, source.read_bytes())
        elif shipped_hash != original_hash:
            # The user has edited it, and the shipped file has changed too. Keep both.
            beside = target.with_stem(f"{target.stem}-new-{shipped_hash[:6]}")
            if not beside.exists():
                disk.write(beside, source.read_bytes())
            remarks.append(f"Kept your {name}. The new version is beside it, as {beside.name}.")
    if manifest != _manifest(folder):
        disk.write(folder / MANIFEST, json.dumps(manifest, indent=1).encode())
    return remarks
