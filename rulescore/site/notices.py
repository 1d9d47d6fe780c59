"""The licences of all that the site carries, found from what went into it."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from zipfile import ZipFile

from rulescore.core.model.problems import Mistake

LICENCE_FILE = re.compile(r"(?i)licen[cs]e|copying|notice")
PACKAGE_FOLDER = re.compile(r"(.*/)?node_modules/(@[^/]+/)?[^/]+")
COPIED_WHOLE = {"node_modules/plotly.js-cartesian-dist-min"}
RULE = "=" * 79


def _scripts(work: Path) -> Iterator[tuple[str, list[bytes]]]:
    """Each npm package in the bundle, as its name and version, and its licence files."""
    sources = json.loads((work / "bundled.json").read_bytes())
    bundled = {found[0] for found in map(PACKAGE_FOLDER.match, sources) if found}
    for folder in sorted(bundled | COPIED_WHOLE):
        package = json.loads((work / folder / "package.json").read_bytes())
        own = [path for path in sorted((work / folder).iterdir()) if LICENCE_FILE.match(path.name)]
        # Some packages are published without their licence. We keep a copy, under their name or their scope's.
        ours = (work / "licences").glob(package["name"].partition("/")[0] + ".txt")
        yield f"{package['name']} {package['version']}", [path.read_bytes() for path in own or ours]


def _library(path: Path) -> tuple[str, list[bytes]]:
    """A wheel, as its name and version, and its licence files."""
    with ZipFile(path) as wheel:
        names = [name for name in wheel.namelist() if LICENCE_FILE.search(name.partition(".dist-info/")[2])]
        return " ".join(path.name.split("-")[:2]), [wheel.read(name) for name in names]


def notices(work: Path, wheels: list[Path]) -> bytes:
    """The text of notices.txt. `work` is the folder in which the scripts were bundled."""
    parts = ["This site carries the software below. Each belongs to its authors, and is under its own licence."]
    for name, texts in chain(_scripts(work), map(_library, wheels)):
        if not any(texts):
            raise Mistake(f"{name} comes without its licence", "Put a copy in rulescore/site/web/licences.")
        parts += [f"{RULE}\n{name}\n{RULE}", *(text.decode().strip() for text in texts if text)]
    # The byte order mark tells a browser the encoding, which not every host does.
    return "\n\n".join(parts).encode("utf-8-sig")
