import re

import nbformat
import pytest
from playwright.sync_api import expect

import rulescore
from tests.story import crowe, scenario, sentry

from .conftest import PATIENCE
from .harness import click, serving
from .test_workbench import run_all

MOVE, AIM = "1. move 42 ft, Phase 1", "2. aim 4 at Sentry, Phase 1"
LONG_PLAN = ["move 42 ft", "aim 4 at Sentry", *["climb through a window"] * 8]


@pytest.fixture
def bench(tmp_path):
    """Ten steps over twelve Phases."""
    rulescore.save(scenario(crowe(*LONG_PLAN), sentry()), tmp_path / ".rulescore/autosave.yaml")
    with serving("app", tmp_path) as server:
        yield server


def cell(page, name):
    return page.get_by_role("slider", name=name, exact=True)


def middle(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_by_mouse_and_keyboard_with_the_chart_in_view_and_in_line(bench, page):
    page.goto(bench.address)
    chart = page.get_by_role("img", name="Progress chart")
    expect(chart).to_contain_text("✓ 4.4 s")
    x, y = middle(cell(page, AIM).bounding_box())
    page.mouse.move(x, y)
    expect(page.locator(".rs-share:hover")).to_have_attribute("data-says", re.compile("P8"))
    page.mouse.down()
    page.mouse.move(x + 200, y, steps=8)
    page.mouse.up()
    expect(cell(page, MOVE)).to_have_value("3")
    expect(chart).to_contain_text("✓ 2 s, 2.4 s sooner")
    expect(chart).to_contain_text("default split")
    expect(chart).to_be_in_viewport(ratio=0.7)
    for turn in (1, 12):
        heading = page.locator(".rs-allot thead th").nth(turn)
        above = chart.locator("text").get_by_text(str(turn), exact=True).first
        assert middle(above.bounding_box())[0] == pytest.approx(middle(heading.bounding_box())[0], abs=3)
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".rs-allot tfoot")).to_contain_text("1 lost")
    cell(page, MOVE).press("5")
    expect(cell(page, AIM)).to_have_value("0")
    expect(page.get_by_role("button", name="Reset Phase 1", exact=True)).to_have_count(0)
    click(page, "Undo")
    expect(cell(page, AIM)).to_have_value("1")


def test_a_drag_stops_where_the_step_can_use_no_more(bench, page):
    page.goto(bench.address)
    aim, move = cell(page, "2. aim 4 at Sentry, Phase 2"), cell(page, "1. move 42 ft, Phase 2")
    aim.press("ArrowLeft")
    reset = page.get_by_role("button", name="Reset Phase 2", exact=True)
    expect(reset).to_be_visible()
    x, y = middle(aim.bounding_box())
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 200, y, steps=8)
    page.mouse.up()
    expect(reset).to_have_count(0)
    expect(aim).to_have_value("3")
    expect(move).to_have_value("2")


class Phone:
    """A narrow screen that is sent real touch events."""

    def __init__(self, context):
        context.set_default_timeout(PATIENCE)
        self.page = context.new_page()
        self.screen = context.new_cdp_session(self.page)

    def aim_at(self, name):
        cell(self.page, name).evaluate("node => node.scrollIntoView({ block: 'center' })")
        self.x, self.y = middle(cell(self.page, name).bounding_box())

    def touch(self, kind, *fingers):
        """Each finger is how far it is across and down from the cell aimed at."""
        points = [{"id": n, "x": self.x + across, "y": self.y + down} for n, (across, down) in enumerate(fingers)]
        self.screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    def trace(self, name, *path):
        """One finger lands on the cell and follows the path, without lifting."""
        self.aim_at(name)
        self.touch("Start", (0, 0))
        for point in path:
            self.touch("Move", point)

    def expect_no_change(self):
        self.page.wait_for_timeout(700)
        expect(cell(self.page, MOVE)).to_have_value("5")
        expect(cell(self.page, AIM)).to_have_value("0")
        expect(self.page.get_by_role("button", name="Undo", exact=True)).to_be_disabled()


def test_on_a_phone_only_a_sideways_drag_by_one_finger_slides(bench, browser):
    with browser.new_context(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True) as context:
        phone = Phone(context)
        page = phone.page
        page.goto(bench.address)
        sideways = [(8, 0), (17, 0), (26, 0)]

        phone.trace(AIM, (7, -2), (10, -9), (12, -40), (14, -90), (16, -150))  # a scroll that starts askew
        phone.touch("End")
        phone.expect_no_change()
        assert cell(page, AIM).bounding_box()["y"] < phone.y - 80

        phone.trace(AIM, *sideways)  # a drag that turns into a scroll
        expect(cell(page, MOVE)).to_have_value("3")
        phone.touch("Move", (26, -120))
        phone.touch("End")
        phone.expect_no_change()

        phone.trace(AIM, *sideways)  # a drag that the system cancels
        expect(cell(page, MOVE)).to_have_value("3")
        phone.touch("Cancel")
        phone.expect_no_change()

        phone.trace(AIM)  # a second finger lands, and lifts
        phone.touch("Start", (0, 0), (150, 0))
        phone.touch("End", (0, 0), (150, 0))
        phone.expect_no_change()

        phone.trace(AIM, *sideways)
        phone.touch("End")
        expect(cell(page, MOVE)).to_have_value("3")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        words = "node => getComputedStyle(node.closest('td'), '::after')"
        words_start = cell(page, AIM).evaluate(f"node => parseFloat(({words})(node).top)")
        assert words_start == pytest.approx(page.locator(".rs-allot table").bounding_box()["height"], abs=3)
        click(page, "Undo")

        phone.trace(AIM)  # a pinch
        phone.touch("Start", (0, 0), (80, 0))
        for spread in range(8, 40, 8):
            phone.touch("Move", (-spread / 2, 0), (80 + 3 * spread, 0))
        phone.touch("End")
        phone.expect_no_change()


def test_in_jupyterlab_our_controls_keep_their_keys(lab, page, tmp_path):
    rulescore.save(scenario(crowe(*LONG_PLAN[:2]), sentry()), tmp_path / ".rulescore/autosave.yaml")
    code = (
        "from rulescore import widgets as w\nfight = w.campaign()\nw.Stack(w.Combatants(fight), w.Allocations(fight))"
    )
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code), nbformat.v4.new_code_cell("1")])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "notebooks/keys.ipynb")
    page.goto(lab.address.replace("rules.ipynb", "keys.ipynb"))
    run_all(page)
    cell(page, AIM).click(force=True, position={"x": 1, "y": 5})
    for key, aim in (("ArrowRight", "1"), ("ArrowUp", "2"), ("ArrowLeft", "1"), ("2", "2")):
        page.keyboard.press(key)
        expect(cell(page, AIM)).to_have_attribute("data-value", aim)
    menu = page.get_by_role("combobox", name="Combatant", exact=True)
    menu.press("ArrowDown")
    expect(cell(page, MOVE)).to_have_count(0)
    page.keyboard.press("m")
    page.keyboard.press("ArrowUp")
    expect(cell(page, MOVE)).to_have_value("3")
    expect(page.locator(".jp-MarkdownCell")).to_have_count(0)
