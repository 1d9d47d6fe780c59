"""Timings in Chromium, from a key press to the first and the last change that it paints."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from statistics import median
from typing import NamedTuple

from playwright.sync_api import Browser, Locator, Page

import rulescore
from tests.browser.harness import Server, serving

from .measuring import Bench, Row
from .subjects import fight, write_yardsticks

DRAWN = ".js-plotly-plot .trace path"
PROGRESS = "[aria-label='Progress chart'] .scatterlayer"
CELLS = 2 * ("6. reload, Phase 3",) + 2 * ("6. reload, Phase 4",)  # two notches of each
ROUNDS_SLIDERS = ("in step 7", "in step 2", "in step 8")
QUIET = 400  # milliseconds without a change, after which a page is taken to have finished
WARM_UP = 2  # presses that are not counted
# Gives the ends of two frames: that of the first change within what is watched, and that of the last change anywhere.
STOPWATCH = """([watched, quiet]) => { window.painted = new Promise((done, fail) => {
  setTimeout(fail, 20000, `${watched} never changed, or the page never stopped changing`);
  let start, first, last, waiting;
  addEventListener("keydown", (key) => { start = key.timeStamp; }, { once: true, capture: true });
  const endOfFrame = () => new Promise((ended) => requestAnimationFrame(() => {
    scheduler.postTask(() => ended(performance.now() - start), { priority: "user-blocking" });
  }));
  const isWatched = ({ target, attributeName }) =>
    [null, "d", "aria-pressed"].includes(attributeName) && (target.parentElement ?? target).closest?.(watched);
  const watcher = new MutationObserver((changes) => {
    if (!start) return;
    last = endOfFrame();
    if (changes.some(isWatched)) first ??= last;
    clearTimeout(waiting);
    if (first) waiting = setTimeout(() => {
      watcher.disconnect();
      done(Promise.all([first, last]));
    }, quiet);
  });
  watcher.observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
}); }"""
# What shows that each page is live.
LIVE = {
    "workbench": ".rs-main .trace path",
    "gm-prep": "[data-on=browse]",
    "at-the-table": ".rs-standings button",
    "what-if": ".rs-main .js-plotly-plot",
    "rules": ".bars path",
    "lessons/1-phases": "form input",
    "lessons/drills": "input[type=checkbox]",
    "lessons/exercises": ".rs-question button",
}
# Playwright's own waits look only twice a second, which is too coarse for a clock.
WHEN_LIVE = """window.live = new Promise((done, fail) => {
  setTimeout(fail, 60000, "The page never went live");
  const watcher = new MutationObserver(() => {
    if (!document.querySelector(LIVE)) return;
    watcher.disconnect();
    done(performance.now());
  });
  watcher.observe(document, { subtree: true, childList: true });
})"""


class Press(NamedTuple):
    """Milliseconds from a key press to the first change in what is watched, and to the last change on the page."""

    first: float
    last: float


class Probe(NamedTuple):
    """Key presses that take turns. They go through more fights than `timeline_of` remembers, so each must be run."""

    page: Page
    presses: Sequence[tuple[Locator, str]]
    watched: str = PROGRESS

    def press(self, number: int, quiet: int = QUIET) -> Press:
        control, key = self.presses[number % len(self.presses)]
        control.blur()
        control.focus()
        self.page.evaluate(STOPWATCH, [self.watched, quiet])
        self.page.keyboard.press(key)
        return Press(*self.page.evaluate("window.painted"))


def in_turns(probes: Mapping[str, Probe], repeats: int) -> dict[str, Press]:
    """The median of each probe's presses. The pages take turns, and are then closed."""
    times: dict[str, list[Press]] = {name: [] for name in probes}
    for number in range(WARM_UP + repeats):
        for name, probe in probes.items():
            times[name].append(probe.press(number))
    for probe in probes.values():
        probe.page.context.close()
    return {name: Press(*map(median, zip(*each[WARM_UP:], strict=True))) for name, each in times.items()}


def _open(browser: Browser, address: str, live: str = DRAWN) -> Page:
    page = browser.new_context(viewport={"width": 1280, "height": 800}).new_page()
    page.goto(address, wait_until="commit")
    page.locator(live).first.wait_for(state="attached", timeout=60_000)
    return page


def time_to_open(browser: Browser, address: str, live: str) -> float:
    """With an empty cache, from asking for the page until it holds `live`."""
    page = browser.new_context(viewport={"width": 1280, "height": 800}).new_page()
    page.add_init_script(WHEN_LIVE.replace("LIVE", json.dumps(live)))
    page.goto(address, wait_until="commit")
    milliseconds = page.evaluate("window.live")
    # Leaving the page stops its kernel.
    page.goto("about:blank")
    page.wait_for_timeout(700)
    page.context.close()
    return milliseconds


def _alone(server: Server, notebook: str) -> str:
    """A yardstick's address: the same server, but outside the app's shell."""
    return server.address.replace("app.ipynb", f"{notebook}.ipynb")


def sliders(page: Page, names: Sequence[str] = CELLS, keys: Sequence[str] = ("ArrowLeft", "ArrowRight")) -> Probe:
    """Each slider is moved one way, and then each is moved back."""
    return Probe(page, [(page.get_by_role("slider", name=name), key) for key in keys for name in names])


@contextmanager
def _campaign(folder: Path, scenario: rulescore.Scenario) -> Iterator[Server]:
    rulescore.save(scenario, folder / ".rulescore/autosave.yaml")
    with serving("app", folder) as server:
        write_yardsticks(folder / "notebooks")
        yield server


def _entry_box(page: Page) -> Probe:
    """One press leaves a name to complete. The next makes a whole line, which is also run on trial."""
    box = page.get_by_label("Add a step")
    box.fill("aim 3 at Soldier 7")
    page.get_by_text("more…").wait_for()
    return Probe(page, [(box, key) for digit in "234567" for key in ("Backspace", digit)], ".rs-entry-box")


def _buttons(page: Page, names: Sequence[str], watched: str) -> Probe:
    return Probe(page, [(page.get_by_role("button", name=name), "Enter") for name in names], watched)


def presses(bench: Bench) -> Iterator[Row]:
    with ExitStack() as stack:

        def serve(name: str, scenario: rulescore.Scenario) -> Server:
            return stack.enter_context(_campaign(bench.scratch / name, scenario))

        def workbench(server: Server) -> Page:
            return _open(bench.browser, server.address)

        def table(server: Server) -> Page:
            return _open(bench.browser, server.page("at-the-table"), LIVE["at-the-table"])

        server = serve("board", fight())
        bare = _open(bench.browser, _alone(server, "floor"))
        long_fight = table(serve("long", replace(fight(steps=200), now=Fraction(198))))
        ambush = table(serve("ambush", replace(rulescore.example("trail-ambush"), now=Fraction(1))))
        results = [f"{result}: Raider {number} step 1" for result in ("Miss", "Down") for number in (1, 3, 5)]
        rounds = workbench(serve("rounds", fight(system="rounds")))
        probes = {
            "bare": sliders(bare, [""])._replace(watched=".barlayer"),
            "A cell of the board": sliders(workbench(server)),
            "Table: advance, at Phase 100": _buttons(long_fight, ["Next Phase"], ".rs-standings"),
            "Table: recording a result": _buttons(ambush, results, ".rs-shot"),
            "Rounds: a step’s slider": sliders(rounds, ROUNDS_SLIDERS, ("End", "Home")),
            "Entry box: a key": _entry_box(workbench(serve("box", fight()))),
        }
        times = in_turns(probes, bench.repeats(16))
    floor = times.pop("bare")
    first_targets = {"A cell of the board": 1.3}
    last_targets = {"A cell of the board": 1.75, "Table: advance, at Phase 100": 1.75}
    for name, press in times.items():
        yield Row(f"{name}, first change / the bare widget’s", press.first, floor.first, first_targets.get(name))
        yield Row(f"{name}, last change / the bare widget’s", press.last, floor.last, last_targets.get(name))


def memory(bench: Bench) -> Iterator[Row]:
    """The kernel's, once the undo history has filled, and after as many edits again."""
    sizes = []
    with _campaign(bench.scratch / "memory", fight()) as server:
        probe = sliders(_open(bench.browser, server.address))
        edits = bench.repeats(30) * len(probe.presses)
        for _ in range(2):
            for number in range(edits):
                probe.press(number, quiet=50)
            sizes.append(server.kernels()[0].memory_info().rss / 2**20)
        probe.page.context.close()
    yield Row("The kernel / 300 MB", sizes[1], 300, 1, "MB")
    yield Row(f"The kernel after / before {edits} more edits", sizes[1], sizes[0], 1.02, "MB")


def openings(bench: Bench) -> Iterator[Row]:
    """From an empty cache and no kernel."""
    times: dict[str, list[float]] = {name: [] for name in ("bare", *LIVE)}
    with _campaign(bench.scratch / "opening", fight()) as server:
        time_to_open(bench.browser, server.address, DRAWN)  # a server's first page is its slowest
        for _ in range(bench.repeats(3)):
            for name in times:
                address = _alone(server, name) if name == "bare" else server.page(name)
                times[name].append(time_to_open(bench.browser, address, LIVE.get(name, DRAWN)))
        assert not server.kernels(), "a kernel has outlived its page"
    bare = median(times.pop("bare"))
    for name, each in times.items():
        yield Row(f"Opening {name} / a bare page", median(each), bare, 1.5)
