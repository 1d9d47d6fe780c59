import re
import time

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import rulescore
from rulescore.views import handouts

from ..story import CASES
from .harness import choose, click, enter, follow

ORDER = "Search the acts, or type steps (; between them)"


def test_from_a_workbook_to_a_fight_in_play(app, page):
    page.goto(app.page("gm-prep"))
    with page.expect_file_chooser() as chooser:
        click(page, "Upload a spreadsheet…")
    chooser.value.set_files(CASES / "rosters/titled.xlsx")
    click(page, "Replace the roster")
    enter(page, "Plan of Crowe", "kick open a door; move 12 ft; aim 9 at Sentry")
    enter(page, "Plan of Sentry", "wait for Crowe step 1; unsling a weapon; aim 6 at Crowe")
    choose(page, "More like this one", "Sentry")
    enter(page, "How many", "2")
    click(page, "Add copies")
    page.get_by_label("Hidden of Sentry 3").select_option("yes")
    click(page, "Handouts")
    for reader, listed in (("GM", True), ("Players’", False)):
        with page.expect_download() as download:
            click(page, f"{reader} sheet")
        sheet = download.value.path().read_text(encoding="utf-8")
        assert ("Sentry 2" in sheet, "Sentry 3" in sheet) == (True, listed)
    follow(page, "Table")
    click(page, "Next Phase »", "Next Phase »")
    expect(page.get_by_role("heading", name="Phase 3 · 4 s")).to_be_visible()
    click(page, "Fire now: Crowe", "Down: Sentry", "Orders: Vega")
    enter(page, ORDER, "move 18 ft; go prone")
    click(page, "Next Phase »")
    expect(page.get_by_role("heading", name="Phase 4 · 6 s")).to_be_visible()
    page.reload()
    expect(page.get_by_role("heading", name="Phase 4 · 6 s")).to_be_visible()
    expect(page.get_by_role("region", name="Log")).to_contain_text("Vega finishes “go prone” at 5.43 s")
    click(page, "« Back a Phase")
    expect(page.get_by_role("region", name="Log")).to_contain_text("Crowe fires at Sentry (aim 6) at 4 s")


def test_a_typed_order_is_given_only_when_asked(app, page):
    page.goto(app.page("at-the-table"))
    box, log = page.get_by_label(ORDER), page.get_by_role("region", name="Log")
    click(page, "Orders: Crowe")
    enter(page, ORDER, "fly")
    expect(page.locator(".rs-error")).to_contain_text('No act called "fly"')
    expect(box).to_have_value("fly")
    box.fill("duck")
    click(page, "Close")
    expect(box).to_be_hidden()
    click(page, "Orders: Crowe")
    expect(box).to_be_focused()
    box.fill("kneel — 1 Action")
    expect(box).to_have_value("kneel")
    click(page, "Give")
    expect(log).to_contain_text("Crowe gets new orders at 0 s: kneel.")
    expect(log).not_to_contain_text("duck")


def test_the_three_worked_questions_and_a_sweep(app, page):
    page.goto(app.page("what-if"))
    answer, chart = page.locator(".rs-headline"), page.locator(".rs-chart").first
    expect(answer).to_contain_text("Crowe fires first, at 2.8 s")
    click(page, "Break-even")
    expect(answer).to_contain_text("if Guard has 6 Combat Actions")
    click(page, "Sweep")
    expect(chart).to_contain_text("Guard fires first")
    chart.click(position={"x": 150, "y": 300})
    expect(page.get_by_role("heading", name=re.compile("With Crowe actions"))).to_be_visible()
    enter(page, "And: to", "100")
    choose(page, "Vary", "Crowe: Distance")
    expect(page.get_by_label("Vary: to")).to_have_value("24")
    enter(page, "Vary: to", "1000")
    click(page, "Stop")
    expect(answer).to_contain_text("of 100,000 runs made")
    click(page, "The ambush: aim or shoot?")
    expect(answer).to_contain_text("one shot of aim 6: 68% to hit")
    expect(chart).to_contain_text("Runner vanishes at 2.5 s")
    click(page, "The grenade: what would save Slow?")
    expect(answer).to_contain_text("Slow has 18 ft to cover")


def serious_faults(page):
    found = Axe().run(page, context=".rs-page").response["violations"]
    return [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")]


def tab_to(page, name):
    for _ in range(30):
        if page.evaluate("document.activeElement.labels?.[0]?.innerText ?? document.activeElement.innerText") == name:
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {name}")


def test_a_lesson_by_keyboard_alone_with_no_code_in_sight(app, page):
    page.set_viewport_size({"width": 1280, "height": 600})
    page.goto(app.page("lessons/1-phases"))
    lesson = page.locator(".rs-page")
    expect(lesson).to_contain_text("Question 1 of 2")
    assert not re.search("Python|import |simulate", page.locator("body").inner_text())
    tab_to(page, "Your prediction")
    page.keyboard.type("8\n")
    expect(lesson).to_contain_text("saving Actions for later")
    expect(page.get_by_role("button", name="Next Action")).to_be_focused()
    page.keyboard.press("Enter")
    expect(lesson.get_by_text("Action 1 of Phase 1 goes to")).to_be_in_viewport()
    tab_to(page, "Actions given to it in Phase 1")
    page.keyboard.press("ArrowRight")
    expect(lesson.locator("output")).to_have_text("3 Actions")
    assert serious_faults(page) == []
    tab_to(page, "Next question")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Your prediction")).to_be_focused()
    expect(page.locator(".rs-situation")).to_be_in_viewport(ratio=1)
    page.keyboard.type("3\n")
    expect(lesson).to_contain_text("Lesson 1 is done")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_every_page_is_linked_accessible_and_leaves_no_kernel_behind(app, page, theme):
    page.goto(f"{app.address}&theme={theme}")
    choose(page, "Open an example", "Ambush")
    for link, sign in (
        ("Prep", "Upload a spreadsheet"),
        ("Table", "Runner finishes"),
        ("What-if", "Crowe fires first"),
        ("Learn", "Question 1"),
        ("Drills", "Question 1"),
        ("Exercises", "move 30 ft"),
        ("Workbench", "Runner finishes"),
    ):
        follow(page, link)
        expect(page.locator(".rs-page")).to_contain_text(sign)
        expect(page.locator("body")).to_have_attribute("data-jp-theme-light", str(theme == "light").lower())
        assert serious_faults(page) == []
    deadline = time.monotonic() + 30
    while len(app.kernels()) > 1 and time.monotonic() < deadline:
        page.wait_for_timeout(200)
    assert len(app.kernels()) == 1


@pytest.mark.parametrize("system", ["phases", "rounds"])
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_a_rules_reference_prints_on_one_page(page, system, paper):
    page.set_content(handouts.rules_reference(system))
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1


def test_a_gm_sheet_draws_its_timeline(page):
    page.set_content(handouts.encounter_sheet(rulescore.simulate(rulescore.example("lock"))))
    expect(page.locator("#chart-1")).to_contain_text("The door is open (18 s)")
