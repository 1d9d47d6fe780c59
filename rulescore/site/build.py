"""`rulescore site`: gathers the product and its runtime, and writes them as files that any host can serve."""

import hashlib
import json
import shutil
import tempfile
from pathlib import Path
from zipfile import ZipFile

from rulescore.core.files import disk
from rulescore.core.model.problems import Mistake
from rulescore.paths import DATA, NOTEBOOKS, PACKAGE
from rulescore.site import tools
from rulescore.site.notices import notices

WEB = Path(__file__).parent / "web"
ASSETS = "rulescore-assets"
# The kinds of our own files that go into the site.
SHIPPED_KINDS = (".py", ".pyi", ".js", ".css", ".html", ".csv", ".yaml", ".ipynb")
ANYWIDGET_SCRIPT = "anywidget/nbextension/index.js"
# Endings of the entries in a wheel that are left out: compiled code, Jupyter's own scripts, metadata and folders ("/").
NOT_FOR_THE_BROWSER = (".so", ".pyi", ".js", ".map", ".c", "/", "/RECORD", "/training_metadata.yaml")


def build_site(folder: Path) -> None:
    _check_folder(folder)
    tools.check_installed()
    with tempfile.TemporaryDirectory(prefix="rulescore-site-") as scratch:
        build_dir = shutil.copytree(WEB, Path(scratch, "web"), ignore=shutil.ignore_patterns("node_modules"))
        print("Fetching the browser's Python and its libraries…")
        tools.fetch_runtime(build_dir)
        wheels = tools.fetch_wheels(build_dir)
        _pack_libraries(wheels, build_dir)
        print("Putting the site together…")
        _pack_product(build_dir)
        tools.bundle(build_dir)
        assets = {path.name: path.read_bytes() for path in sorted((build_dir / "out").iterdir())}
        assets["notices.txt"] = notices(build_dir, wheels)
    write_site(folder, assets)
    print(f"The site is in {folder}. Put that folder on any static host.")
    print(f'To try it here, run: python -m http.server --bind 127.0.0.1 --directory "{folder}"')


def _check_folder(folder: Path) -> None:
    """Refuses a folder that holds the user's own files, since all that is in it will be published."""
    earlier_build = (folder / ASSETS).is_dir()
    if folder.is_file() or (any(folder.glob("*")) and not earlier_build):
        held = "files"
    elif (folder / ".rulescore").exists():
        held = "a campaign"
    else:
        return
    why = f"it already holds {held}, which would be published with the site"
    raise Mistake(why, "Name a new or empty folder.", place=str(folder))


def _pack_libraries(wheels: list[Path], build_dir: Path) -> None:
    """Zips the parts of the wheels that Python needs in the browser."""
    with ZipFile(build_dir / "libraries.zip", "w") as libraries:
        libraries.write(Path(__file__).with_name("kernel.py"), "kernel.py")
        for path in wheels:
            with ZipFile(path) as wheel:
                for name in wheel.namelist():
                    if name == ANYWIDGET_SCRIPT:
                        (build_dir / "anywidget.js").write_bytes(wheel.read(name))
                    elif not name.endswith(NOT_FOR_THE_BROWSER) and ".data/" not in name and "/tests/" not in name:
                        libraries.writestr(name, wheel.read(name))


def _pack_product(build_dir: Path) -> None:
    """Zips Rulescore, laid out as in a wheel. Only what is shipped is read, and never a campaign."""
    roots = {"rulescore": PACKAGE, "rulescore/shipped/data": DATA, "rulescore/shipped/notebooks": NOTEBOOKS}
    with ZipFile(build_dir / "product.zip", "w") as product:
        for prefix, root in roots.items():
            for path in sorted(root.rglob("*")):
                inside = path.relative_to(root)
                hidden = any(part.startswith(".") for part in inside.parts)
                if path.suffix in SHIPPED_KINDS and not hidden and inside.parts[0] not in ("shipped", "site"):
                    product.writestr(f"{prefix}/{inside.as_posix()}", path.read_bytes())


def _address(name: str, data: bytes) -> str:
    """A file's address, named by its content so that no cache mixes two versions."""
    return f"{ASSETS}/{hashlib.sha256(data).hexdigest()[:12]}-{name}"


def write_site(folder: Path, assets: dict[str, bytes]) -> None:
    """Writes the assets, with the page and the service worker that name them, and deletes an earlier build's."""
    listing = {name: {"address": _address(name, data), "size": len(data)} for name, data in assets.items()}
    page = (WEB / "index.html").read_text(encoding="utf-8").replace("{{assets}}", json.dumps(listing))
    for name in ("page.js", "page.css", "notices.txt"):
        page = page.replace("{{" + name + "}}", _address(name, assets[name]))
    index = page.encode()
    # The service worker, offline.js, caches the files listed here. They include a copy of the page.
    files = {_address(name, data): data for name, data in (assets | {"index.html": index}).items()}
    offline = (WEB / "offline.js").read_text(encoding="utf-8").replace('["{{files}}"]', json.dumps(list(files)))
    for name, data in (files | {"index.html": index, "offline.js": offline.encode()}).items():
        disk.write(folder / name, data)
    for path in (folder / ASSETS).iterdir():
        if path.is_file() and f"{ASSETS}/{path.name}" not in files:
            path.unlink()
