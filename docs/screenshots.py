"""Retake the manual's pictures, by following its walkthroughs in Chromium: `python -m docs.screenshots`.

It fails if a step no longer works, or if a walkthrough quotes something that is not on the screen.
"""

import io
import re
import tempfile
from pathlib import Path

import nbformat
from PIL import Image
from playwright.sync_api import Locator, Page, expect, sync_playwright

from docs.store_outputs import KERNEL
from tests.browser import harness

DOCS = Path(__file__).parent
WINDOW = {"width": 1200, "height": 1000}
PATIENCE = 60_000  # ms
SETTLING = 1500  # ms, for the charts to be drawn
MARGIN = 6  # px, round a picture
COLOURS = 256  # with a palette, a picture is a third of the size
# The edges of an element, measured from the corner of the whole page.
EDGES = """(element) => {
  const box = element.getBoundingClientRect();
  return [box.left + scrollX, box.top + scrollY, box.right + scrollX, box.bottom + scrollY];
}"""


def shown(page: Page, selector: str) -> Locator:
    return page.locator(selector).filter(visible=True)


def take(page: Page, name: str, *parts: Locator) -> None:
    """Save a picture of the smallest rectangle that holds these parts of the page."""
    page.mouse.move(0, 0)
    page.wait_for_timeout(SETTLING)
    page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
    lefts, tops, rights, bottoms = zip(*(part.evaluate(EDGES) for part in parts), strict=True)
    whole = Image.open(io.BytesIO(page.screenshot(full_page=True))).convert("RGB")
    picture = whole.crop((min(lefts) - MARGIN, max(0, min(tops) - MARGIN), max(rights) + MARGIN, max(bottoms) + MARGIN))
    picture.quantize(COLOURS).save(DOCS / "images" / f"{name}.png", optimize=True)


def drag_right(page: Page, cell: Locator) -> None:
    cell.scroll_into_view_if_needed()
    box = cell.bounding_box()
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + 5, middle)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], middle, steps=8)
    page.mouse.up()


class Reader:
    """Someone who follows a walkthrough, and so presses and types only what it names."""

    def __init__(self, page: Page, walkthrough: str) -> None:
        self.page = page
        self._text = " ".join((DOCS / walkthrough).read_text(encoding="utf-8").split())
        self._quotations = re.findall("“(.*?)”", self._text)

    def _is_told(self, words: str) -> None:
        assert words in self._text, f"The walkthrough does not say {words}"

    def follows(self, link: str) -> None:
        self._is_told(f"**{link}**")
        harness.follow(self.page, link)

    def presses(self, button: str, of: str = "") -> None:
        """`of` is whose button it is, where several look alike."""
        self._is_told(f"**{button}**")
        name = f"{button}: {of}" if of else button
        self.page.get_by_role("button", name=name, exact=True).first.click()

    def types(self, text: str, under: str) -> None:
        self._is_told(f"`{text}`")
        self._is_told(f"**{under}**")
        harness.enter(self.page, under, text)

    def chooses(self, option: str, under: str) -> None:
        self._is_told(f"**{option}** under **{under}**")
        harness.choose(self.page, under, option)

    def sees(self, *phrases: str) -> None:
        """Wait for the walkthrough's next quotations, which must be these."""
        for phrase in phrases:
            assert phrase == self._quotations.pop(0), f"The walkthrough does not quote “{phrase}” here"
            expect(self.page.get_by_text(phrase).filter(visible=True).first).to_be_visible()

    def finishes(self) -> None:
        assert not self._quotations, f"Never looked for: {self._quotations}"


def first_evening(page: Page) -> None:
    player = Reader(page, "first-evening.md")
    player.follows("Learn")
    player.sees("1. Phases and Combat Actions")
    page.get_by_label("Your prediction").first.fill("5")
    player.presses("Check")
    player.sees("Right. In Phase 2, Crowe has 5 Actions.")
    player.presses("Next Action")
    player.presses("Next Action")
    player.sees("2 of 7 Actions")
    take(page, "evening-question", shown(page, ".rs-question > *").first, shown(page, ".rs-player"))
    harness.enter(page, "Your prediction", "3")
    harness.click(page, "Vega")
    player.sees("1 Phases ✓")

    player.follows("5 Your phase")
    player.types("Ada", under="Name")
    player.types("3", under="Gun skill")
    player.types("5", under="Combat Actions")
    player.sees("You are Ada, with 5 Combat Actions, gun skill 3 and the M16.", "Guard fires first")
    cell = page.get_by_role("slider", name="2. aim 2 at Guard, Phase 1", exact=True)
    drag_right(page, cell)
    expect(cell).to_have_value("2")
    player.sees("Ada fires first")
    take(page, "evening-board", page.get_by_text("Your goal is to fire"), shown(page, ".rs-allot"))

    player.follows("9 You play")
    player.sees("What do you do?")
    player.presses("aim 4 at Guard")
    expect(page.get_by_text("You will finish")).to_be_visible()
    player.presses("Next ›")
    player.sees("roll 22 or under")
    take(page, "evening-shot", page.get_by_role("heading", name="Phase 1 ·"), shown(page, ".rs-shot"))
    harness.enter(page, "The roll for Ada step 1", "07")
    player.sees("A hit!", "Where your Actions went")
    player.presses("Fight again")
    expect(page.get_by_text("What do you do?")).to_be_visible()
    player.finishes()


def prepare_the_scene(gm: Reader) -> None:
    page = gm.page
    gm.follows("Workbench")
    gm.presses("New scenario")
    gm.sees("Nobody is here yet.")
    gm.types("The back gate", under="Scenario")
    for name, *figures in (
        ("Ada", "Crew", "5", "4", "0 ft", "M16"),
        ("Bo", "Crew", "4", "2", "30 ft", "M16"),
        ("Guard", "Watch", "4", "2", "120 ft", "AKM"),
    ):
        gm.presses("Add")
        expect(page.get_by_role("textbox", name="Name", exact=True)).to_have_attribute("placeholder", "New combatant")
        gm.types(name, under="Name")
        expect(page.get_by_role("combobox", name="Combatant", exact=True)).to_have_value(name)
        for box, figure in zip(("Side", "Combat Actions", "Gun skill", "Position", "Weapon"), figures, strict=True):
            gm.types(figure, under=box)
    gm.presses("Events")
    gm.types("mark Alarm when anyone fires", under="Add an event")
    gm.sees("Never happens, as things stand.")
    gm.presses("Plan")
    for name, plan in (
        ("Ada", "keep firing at Guard with aim 4"),
        ("Bo", "pick the lock (6 s)"),
        ("Guard", "wait until Alarm; keep firing at Bo with aim 2"),
    ):
        harness.choose(page, "Combatant", name)
        expect(page.get_by_text(f"{name} has no plan yet.").filter(visible=True).first).to_be_visible()
        gm.types(plan, under="Add a step")
        expect(page.get_by_role("textbox", name="Step 1", exact=True)).to_be_visible()
    gm.sees("Alarm (1.6 s)")
    take(page, "scene-timeline", shown(page, ".rs-chart").last)


def run_the_scene(gm: Reader) -> None:
    page = gm.page
    gm.follows("Table")
    gm.sees("Phase 1 · 0 s")
    gm.presses("Next ›")
    gm.sees("roll 74 or under")
    take(page, "scene-shot", shown(page, ".rs-transport"), shown(page, ".rs-standings"), shown(page, ".rs-now"))
    gm.presses("Miss", of="Ada step 1")
    gm.sees("It misses.")
    gm.presses("Orders", of="Bo")
    expect(page.get_by_role("button", name="Urgent")).to_have_attribute("aria-pressed", "true")
    gm.types("kneel", under="Orders, or an event")
    gm.sees("then pick the lock")
    take(page, "scene-orders", shown(page, ".rs-side-row").first, page.get_by_label("Orders, or an event"))
    gm.presses("Orders", of="Bo")
    gm.presses("Next ›")
    gm.sees("Phase 2 · 2.5 s", "kneeling")
    gm.presses("Next ›")
    gm.sees("roll 27 or under")
    gm.presses("Hit", of="Guard step 2")
    gm.sees("Bo’s wound")
    gm.chooses("3", under="Combat Actions")
    gm.types("-2", under="To hit")
    gm.types("Shot in the arm", under="Note")
    gm.sees("1 hit, -2 to hit")
    take(page, "scene-wound", shown(page, ".rs-shot"))
    gm.presses("Next ›")
    gm.sees("Phase 2 · 3.2 s")
    gm.presses("Down", of="Ada step 1 shot 2")
    gm.sees("0 of 1 up")


def first_scene(page: Page) -> None:
    gm = Reader(page, "first-scene.md")
    prepare_the_scene(gm)
    run_the_scene(gm)
    gm.presses("Next scene")
    gm.sees("Who goes on?")
    gm.presses("Start the next scene")
    gm.sees("starts with Ada and Bo", "28 cartridges", "3 of 3 Actions left")
    expect(shown(page, ".rs-standings")).to_contain_text("Shot in the arm")
    take(page, "scene-next", shown(page, ".rs-standings"))
    gm.finishes()


def first_question(page: Page) -> None:
    """This follows the first scene, so there is a fight to be replaced."""
    gm = Reader(page, "first-question.md")
    answer = (shown(page, ".rs-headline").first, shown(page, ".rs-chart").first)
    gm.follows("What-if")
    gm.chooses("Room breach", under="Open an example")
    gm.presses("Replace them")
    gm.presses("Race")
    gm.sees("Crowe fires first, on Action 2 of Phase 2 (2.8 s)", "2 Actions short")
    take(page, "question-race", *answer)
    gm.presses("Break-even")
    gm.sees("if Guard has 6 Combat Actions (now 4)", "Guard: Combat Actions")
    take(page, "question-break-even", *answer)
    gm.presses("Sweep")
    gm.sees("Across 144 cases")
    take(page, "question-sweep", *answer)
    gm.follows("Workbench")
    harness.choose(page, "Combatant", "Crowe")
    take(page, "workbench", page.get_by_role("navigation").first, shown(page, ".rs-columns"))
    gm.chooses("Guard", under="Combatant")
    gm.presses("Details")
    expect(page.get_by_role("textbox", name="Name", exact=True)).to_have_value("Guard")
    gm.types("6", under="Combat Actions")
    gm.follows("What-if")
    gm.presses("Race")
    gm.sees("Guard fires first, by 0.13 s")
    gm.finishes()


def the_readmes_cell(page: Page, address: str, folder: Path) -> None:
    source = re.search(r"```python\n(.*?)```", (DOCS.parent / "README.md").read_text(encoding="utf-8"), re.S)[1]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)], metadata={"kernelspec": KERNEL})
    nbformat.write(notebook, folder / "notebooks/readme.ipynb")
    page.goto(address.replace("app.ipynb", "readme.ipynb"))
    page.get_by_role("img", name="Progress chart").get_by_text("sooner").first.wait_for()
    take(page, "one-cell", shown(page, ".rs-columns"))


if __name__ == "__main__":
    expect.set_options(timeout=PATIENCE)
    with tempfile.TemporaryDirectory() as folder, harness.serving("app", folder) as server, sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=harness.CHROMIUM).new_page(viewport=WINDOW)
        page.set_default_timeout(PATIENCE)
        page.goto(server.address)
        first_evening(page)
        first_scene(page)
        first_question(page)
        the_readmes_cell(page, server.address, Path(folder))
