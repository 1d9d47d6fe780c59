"""Prints each ratio beside its target, as a table like that in docs/performance.md. Exits 1 if any is missed."""

import argparse
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.harness import CHROMIUM

from . import beside, in_browser, in_process, site, what_if
from .measuring import Bench

PARTS = {
    "presses": in_browser.presses,
    "beside": beside.rows,
    "site-start": site.start,
    "site-visit": site.visit,
    "python": in_process.rows,
    "what-if": what_if.rows,
    "opening": in_browser.openings,
    "memory": in_browser.memory,
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
parser.add_argument("--beside", type=Path, metavar="FOLDER", help="another checkout, for the part of that name")
parser.add_argument("--brief", action="store_true", help="measure each thing once, to see that it works")
options = parser.parse_args()
if unknown := set(options.parts) - PARTS.keys():
    parser.error(f"there is no part called {', '.join(unknown)}. The parts are {', '.join(PARTS)}.")
if "beside" in options.parts and not options.beside:
    parser.error("the part called beside needs --beside FOLDER.")
if options.beside and not (options.beside / "rulescore/__init__.py").is_file():
    parser.error(f"{options.beside} is not a checkout of Rulescore.")

missed = False
print("| Measure | Figures | Ratio | Target |\n|---|---|---|---|")
with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    bench = Bench(playwright.chromium.launch(executable_path=CHROMIUM), Path(folder), options.beside, options.brief)
    for part in options.parts or PARTS:
        for what, value, against, target, unit in PARTS[part](bench):
            ratio = value / against
            goal = ""
            if target is not None:
                goal = f"≤ {target:g}"
                if ratio > target:
                    missed = True
                    goal += " **missed**"
            print(f"| {what} | {value:,.1f} / {against:,.1f} {unit} | {ratio:.2f} | {goal} |", flush=True)
sys.exit(missed)
