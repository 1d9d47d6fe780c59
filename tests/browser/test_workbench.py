import re

from playwright.sync_api import expect

import rulescore
from rulescore.core.files.scenario_reader import open_draft

from .harness import choose, click, enter

TYPE = "Add a step"
ALREADY_LATE = "AbortSignal.timeout = () => ({ addEventListener: (_, expire) => queueMicrotask(expire) });"


def headline(page):
    return page.locator(".rs-main .rs-headline").first


def add(page, name, *plan, actions=""):
    click(page, "Add")
    expect(page.get_by_label("Name", exact=True)).to_have_attribute("placeholder", "New combatant")
    enter(page, "Name", name)
    expect(headline(page)).to_contain_text(name)
    if actions:
        enter(page, "Combat Actions", actions)
    click(page, "Plan")
    for step in plan:
        enter(page, TYPE, step)
    expect(page.get_by_label(f"Step {len(plan)}", exact=True)).to_have_value(plan[-1])


def enter_a_combatant_and_drag(page):
    expect(headline(page)).to_contain_text("on Action 1 of Phase 2 (2.4 s), with 4 Actions left")
    add(page, "$a$ <b>Vega", "move 60 ft", actions="5")
    expect(headline(page)).to_contain_text("on Action 5 of Phase 2 (4 s)")
    chart = page.locator(".rs-main .rs-chart").last
    chart.scroll_into_view_if_needed()
    expect(chart).to_contain_text("$a$ <b>Vega")
    expect(chart).not_to_contain_text("Phase 3")
    slider = page.get_by_role("slider", name="1. move 60 ft, Phase 1")
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    page.mouse.move(box["x"] + box["width"] - 8, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.4, box["y"] + box["height"] / 2, steps=12)
    page.mouse.up()
    expect(headline(page)).to_contain_text("on Action 3 of Phase 3 (5.2 s)")
    expect(chart).to_contain_text("Phase 3")
    click(page, "Undo")
    expect(slider).to_have_value("5")
    click(page, "Redo")
    expect(slider).to_have_value("2")


def find_the_work_still_there(page):
    click(page, "Account")
    expect(page.get_by_role("region", name="Account")).to_contain_text(
        "$a$ <b>Vega finishes “move 60 ft” on Action 3 of Phase 3 (5.2 s)"
    )


def test_in_the_app(app, page):
    page.goto(app.address)
    enter_a_combatant_and_drag(page)
    page.reload()
    find_the_work_still_there(page)
    for kernel in app.kernels():
        kernel.kill()
    page.reload()
    find_the_work_still_there(page)


def test_widgets_that_start_too_slowly_for_anywidget_still_work(app, page):
    page.add_init_script(ALREADY_LATE)
    page.goto(app.address)
    enter_a_combatant_and_drag(page)


def run_all(page):
    # Cells run before the notebook has its kernel are silently skipped.
    expect(page.get_by_text(re.compile(r"Python 3.* \| Idle"))).to_be_visible()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu-itemLabel", has_text=re.compile("^Run All Cells$")).click()


def test_in_jupyterlab(lab, page):
    page.goto(lab.address.replace("rules.ipynb", "workbench.ipynb"))
    run_all(page)
    enter_a_combatant_and_drag(page)
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    run_all(page)
    find_the_work_still_there(page)
    slider = page.get_by_role("slider", name="Combat Actions", exact=True)
    slider.press("ArrowDown")
    expect(slider).to_have_value("4")
    expect(slider).to_be_focused()
    click(page, "Plan")
    enter(page, "Step 1", "kneel")
    expect(headline(page)).to_contain_text("finishes “kneel”")
    expect(page.locator(".rs-columns")).to_have_count(1)
    expect(page.get_by_text("Jupyter news")).to_have_count(0)


def saved_work(page, folder):
    """The kernel answers in order, so once a tab has opened it has dealt with every edit."""
    click(page, "Setting")
    expect(page.get_by_label("GM notes on the scenario")).to_be_visible()
    click(page, "Events")
    expect(page.get_by_label("Add an event")).to_be_visible()
    return open_draft(folder / ".rulescore/autosave.yaml")


def test_the_duel_built_from_widgets_survives_a_switch_of_system(app, page, tmp_path):
    page.goto(app.address)
    click(page, "New scenario")
    expect(page.locator(".rs-chart").last).to_contain_text("Add a combatant")
    click(page, "Rounds")
    add(page, "Slow", "draw")
    add(page, "Fast", "draw", "attack Slow")
    click(page, "Details")
    page.get_by_label("Quickdraw").check()
    expect(headline(page)).to_contain_text("Fast attacks Slow at the end of round 1 (3 s)")
    choose(page, "Combatant", "Slow")
    click(page, "Plan")
    enter(page, TYPE, "attack Fast")
    click(page, "Events", "Slow", "down", "at", "Fast", "step", "2", "Enter")
    expect(headline(page)).to_contain_text("Slow is stopped at the end of round 1 (3 s)")
    click(page, "Account")
    account = page.get_by_role("region", name="Account")
    expect(account).to_contain_text("Slow goes down at the end of round 1 (3 s)")
    # Not inner_text, which is empty for a turn that the browser has yet to lay out.
    words, duel = account.text_content(), saved_work(page, tmp_path)
    assert [step.status for step in rulescore.simulate(duel).steps] == ["done", "stopped", "done", "done"]
    click(page, "Phases")
    expect(page.get_by_label("Combat Actions for Fast")).to_be_visible()
    click(page, "Rounds")
    expect(account).to_have_text(words)
    expect(page.get_by_label("Combat Actions for Fast")).to_be_hidden()
    assert saved_work(page, tmp_path) == duel


def test_the_chart_page_works_offline(page, tmp_path):
    (tmp_path / "chart.html").write_text(rulescore.simulate(rulescore.example("ambush")).to_html(), encoding="utf-8")
    page.goto((tmp_path / "chart.html").as_uri())
    expect(page.locator(".js-plotly-plot").first).to_contain_text("Runner")
    expect(page.locator(".js-plotly-plot").first.locator(".bars .point").nth(5)).to_be_attached()
