"""Timings in Chromium, from a key press to the painted chart."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from statistics import median
from typing import NamedTuple

from playwright.sync_api import Browser, Locator, Page
from playwright.sync_api import TimeoutError as TimedOut

import rulescore
from tests.browser.harness import Server, free_port, serving

from .subjects import fight, write_yardsticks

DRAWN = ".js-plotly-plot .bars path"
# Stops the clock after the first frame that follows a change to the bars.
STOPWATCH = """() => { window.painted = new Promise((done) => {
  let start;
  addEventListener("keydown", (key) => { start = key.timeStamp; }, { once: true, capture: true });
  const watcher = new MutationObserver((changes) => {
    if (!start || !changes.some((change) => change.target.closest?.(".barlayer"))) return;
    watcher.disconnect();
    const stop = () => done(performance.now() - start);
    requestAnimationFrame(() => scheduler.postTask(stop, { priority: "user-blocking" }));
  });
  watcher.observe(document.body, { subtree: true, childList: true, attributeFilter: ["d"] });
}); }"""
LIVE = {
    "bare": DRAWN,
    "workbench": DRAWN,
    "gm-prep": ".rs-button",
    "at-the-table": DRAWN,
    "what-if": DRAWN,
    "lessons/1-phases": ".rs-answer input",
    "lessons/7-a-whole-fight": ".rs-answer input",
    "lessons/drills": ".rs-answer input",
    "lessons/exercises": ".rs-answer input",
}


class Probe(NamedTuple):
    """Two key presses, the second undoing the first."""

    page: Page
    presses: tuple[tuple[Locator, str], ...]

    def press(self, number: int) -> float:
        control, key = self.presses[number % 2]
        control.blur()
        control.focus()
        self.page.evaluate(STOPWATCH)
        self.page.keyboard.press(key)
        return self.page.evaluate("window.painted")


def _open(browser: Browser, address: str, live: str = DRAWN) -> Page:
    page = browser.new_context(viewport={"width": 1280, "height": 800}).new_page()
    page.goto(address, wait_until="commit")
    page.locator(live).first.wait_for(state="attached", timeout=20_000)
    return page


def _baseline(browser: Browser, address: str) -> Page:
    """Voila sometimes stalls while opening a page with `interact` in it."""
    for _ in range(5):
        with suppress(TimedOut):
            return _open(browser, address)
        browser.contexts[-1].close()
    return _open(browser, address)


def _slider(page: Page, slider: Locator, keys: tuple[str, str] = ("ArrowLeft", "ArrowRight")) -> Probe:
    return Probe(page, tuple((slider, key) for key in keys))


@contextmanager
def _campaign(folder: Path, scenario: rulescore.Scenario) -> Iterator[Server]:
    rulescore.save(scenario, folder / ".rulescore/autosave.yaml")
    with serving("app", folder) as server:
        write_yardsticks(folder / "notebooks")
        yield server


@contextmanager
def _plain_voila(notebook: Path) -> Iterator[str]:
    """The baseline needs plotly's own renderer, which the app does not load."""
    port = free_port()
    words = [sys.executable, "-m", "voila", str(notebook), "--no-browser", f"--port={port}", "--Voila.ip=127.0.0.1"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        try:
            next(line for line in process.stderr if "running at" in line)
            yield f"http://127.0.0.1:{port}/"
        finally:
            process.terminate()


def _workbench(browser: Browser, server: Server, system: str) -> Probe:
    page = _open(browser, server.address)
    if system == "phases":
        return _slider(page, page.get_by_role("slider", name="1. kick open a door"))
    return _slider(page, page.get_by_role("slider", name="Time of step 7"), ("End", "Home"))


def redraws(browser: Browser, scratch: Path, repeats: int = 40) -> dict[str, float]:
    with ExitStack() as stack:
        probes = {}
        for system in ("phases", "rounds"):
            server = stack.enter_context(_campaign(scratch / system, fight(system=system)))
            probes[system] = _workbench(browser, server, system)
        baseline = stack.enter_context(_plain_voila(scratch / "rounds/notebooks/baseline.ipynb"))
        for name, page in (("floor", _open(browser, server.page("floor"))), ("baseline", _baseline(browser, baseline))):
            probes[name] = _slider(page, page.get_by_role("slider"))
        for turn in (1, 100):
            long_fight = replace(fight(steps=200), now=Fraction(2 * (turn - 1)))
            page = _open(browser, stack.enter_context(_campaign(scratch / str(turn), long_fight)).page("at-the-table"))
            buttons = (page.get_by_role("button", name=name) for name in ("Next Phase", "Back a Phase"))
            probes[f"table {turn}"] = Probe(page, tuple((button, "Enter") for button in buttons))
        times: dict[str, list[float]] = {name: [] for name in probes}
        for number in range(repeats + 4):
            for name, probe in probes.items():
                times[name].append(probe.press(number))
                probe.page.wait_for_timeout(150)
        for probe in probes.values():
            probe.page.context.close()
    return {name: median(each[4:]) for name, each in times.items()}


def kernel_megabytes(browser: Browser, scratch: Path, system: str) -> tuple[float, float]:
    """Before and after 1,000 edits, once the undo history has filled."""
    with _campaign(scratch / f"memory-{system}", fight(system=system)) as server:
        probe, sizes = _workbench(browser, server, system), []
        for edits in (250, 1000):
            for number in range(edits):
                probe.press(number)
            sizes.append(server.kernels()[0].memory_info().rss / 2**20)
        probe.page.context.close()
    return sizes[0], sizes[1]


def openings(browser: Browser, scratch: Path, repeats: int = 5) -> dict[str, float]:
    times: dict[str, list[float]] = {name: [] for name in LIVE}
    with _campaign(scratch / "opening", fight()) as server:
        for _ in range(repeats + 1):
            for name, live in LIVE.items():
                start = time.perf_counter()
                page = _open(browser, server.page(name), live)
                times[name].append(1000 * (time.perf_counter() - start))
                page.goto("about:blank")
                page.wait_for_timeout(700)
                page.context.close()
        left = len(server.kernels())
    return {name: median(each[1:]) for name, each in times.items()} | {"kernels left": left}
