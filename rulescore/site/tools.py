"""What the build asks of npm, Node.js and pip. Each checks what it fetches against the hashes in web/."""

import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from rulescore.core.model.problems import Mistake

CHECK_THE_NETWORK = "Building the site needs the network. Check your connection, then run the command again."
OLDEST_NODE = 18


def check_installed() -> None:
    get_node = f"Install Node.js {OLDEST_NODE} or later, which comes with npm, then run the command again."
    for program in ("npm", "node"):
        if shutil.which(program) is None:
            raise Mistake(f"building the site needs {program}, which is not installed", get_node)
    version = _run(["node", "--print", "process.versions.node"], Path.cwd(), "Node.js does not run", get_node)
    if int(version.split(".")[0]) < OLDEST_NODE:
        raise Mistake(f"Node.js {version.strip()} is too old to build the site", get_node)
    if find_spec("pip") is None:
        raise Mistake("building the site needs pip, which is not installed", 'Install Rulescore\'s "site" extra.')


def fetch_runtime(build_dir: Path) -> None:
    """Pyodide, plotly.js, the widget manager and the bundler, into node_modules."""
    command = ["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline", "--fetch-retries=0"]
    _run(command, build_dir, "npm could not fetch the browser's Python", CHECK_THE_NETWORK)


def fetch_wheels(build_dir: Path) -> list[Path]:
    # The platform only picks one wheel of PyYAML and of MarkupSafe. Their compiled parts are left out later.
    platform = ["--only-binary=:all:", "--platform=manylinux_2_28_x86_64", "--python-version=3.14", "--no-deps"]
    pinned = ["--require-hashes", "--requirement=wheels.txt"]
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--retries=1", "--dest=wheels", *platform, *pinned]
    _run(command, build_dir, "pip could not fetch the Python libraries", CHECK_THE_NETWORK)
    return sorted((build_dir / "wheels").glob("*.whl"))


def bundle(build_dir: Path) -> None:
    _run(["node", "bundle.mjs"], build_dir, "the site could not be put together", "Check that the disk has room.")


def _run(command: list[str], folder: Path, why: str, fix: str) -> str:
    """Runs a command in a folder and returns its output. If it fails, raises a Mistake with `why` and `fix`."""
    # On Windows, npm is a script that is found only by its full name.
    program = shutil.which(command[0]) or command[0]
    result = subprocess.run([program, *command[1:]], cwd=folder, capture_output=True, text=True, errors="replace")
    if result.returncode:
        last_lines = "\n".join(result.stderr.strip().splitlines()[-12:])
        raise Mistake(why, f"{fix}\nIt said:\n{last_lines}")
    return result.stdout
