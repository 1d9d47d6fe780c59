"""The site's ratios."""

import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from rulescore.campaign import archive
from rulescore.campaign.open_scenario import OpenScenario
from rulescore.site.build import build_site
from tests.browser.harness import follow, serving
from tests.site.hosting import SUB_PATH, Host, hosting, with_notebook

from .in_browser import DRAWN, in_turns, sliders, time_to_open
from .measuring import Bench, Row
from .subjects import fight

BARE = "import ipywidgets\nipywidgets.IntSlider(5)"
PATIENCE = 120_000


@cache
def _built(scratch: Path) -> Path:
    """The root of a host that holds the site."""
    with redirect_stdout(sys.stderr):  # keeps the build's words out of the table
        build_site(scratch / "site" / SUB_PATH)
    return scratch / "site"


def _new_page(browser: Browser) -> Page:
    page = browser.new_context(viewport={"width": 1280, "height": 800}).new_page()
    page.set_default_timeout(PATIENCE)
    return page


def _whole_visit(browser: Browser, site: Host) -> Iterator[Row]:
    page, workers = _new_page(browser), []
    page.on("worker", lambda worker: workers.append(worker))
    site.sent.clear()
    page.goto(site.address)
    for section in ("Learn", "Rules", "Prep", "Table", "What-if", "Share"):
        follow(page, section)
    page.get_by_text("works here offline").wait_for()
    page.context.close()
    yield Row("Site: fetched, compressed / 12 MB", site.megabytes_sent(), 12, 1, "MB")
    yield Row("Site: starts of Python / visits", len(workers), 1, 1, "")


def _redrawing(browser: Browser, site: Host, folder: Path, repeats: int) -> Iterator[Row]:
    campaign = OpenScenario(folder)
    campaign.open(fight())
    on_the_site, installed = _new_page(browser), _new_page(browser)
    on_the_site.goto(f"{site.address}#share")
    file = {"name": "campaign.zip", "mimeType": "application/zip", "buffer": archive.pack(campaign)}
    on_the_site.locator("input[type=file]").set_input_files(file)
    on_the_site.get_by_text("The campaign is open").wait_for()
    follow(on_the_site, "Workbench")
    with serving("app", folder) as server:
        installed.goto(server.address)
        for page in (on_the_site, installed):
            page.locator(DRAWN).first.wait_for(state="attached")
        ours, theirs = in_turns({"site": sliders(on_the_site), "app": sliders(installed)}, repeats).values()
    yield Row("Site: a cell of the board, first change / the installed app’s", ours.first, theirs.first, 1.5)
    yield Row("Site: a cell of the board, last change / the installed app’s", ours.last, theirs.last)


def start(bench: Bench) -> Iterator[Row]:
    """Until the Workbench's chart is drawn, against until one slider is."""
    root = _built(bench.scratch)
    with_notebook(root / SUB_PATH, bench.scratch / "bare site" / SUB_PATH, BARE, product=False)
    ours, theirs = [], []
    with hosting(root) as site, hosting(bench.scratch / "bare site") as bare:
        for _ in range(bench.repeats(5)):
            ours.append(time_to_open(bench.browser, site.address, DRAWN))
            theirs.append(time_to_open(bench.browser, bare.address, "[role=slider]"))
    yield Row("The site’s start / a bare page", median(ours), median(theirs), 1.4)


def visit(bench: Bench) -> Iterator[Row]:
    with hosting(_built(bench.scratch)) as site:
        yield from _whole_visit(bench.browser, site)
        yield from _redrawing(bench.browser, site, bench.scratch / "site campaign", bench.repeats(16))
