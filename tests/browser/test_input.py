"""A click or a key acts on what the user saw, once; and what they type is safe."""

import pytest
from playwright.sync_api import expect

import rulescore
from rulescore.core.files.scenario_reader import open_draft
from tests.story import crowe, person, scenario, sentry

from .harness import choose, click, enter, follow


@pytest.fixture
def start(app, page, tmp_path):
    def open_on(fight):
        rulescore.save(fight, tmp_path / ".rulescore/autosave.yaml")
        page.goto(app.address)

    return open_on


def expect_plan(page, *steps):
    boxes = page.locator(".rs-numbered input:visible")
    expect(boxes).to_have_count(len(steps))
    for place, step in enumerate(steps):
        expect(boxes.nth(place)).to_have_value(step)


def test_a_double_click_deletes_one_thing_and_enter_keeps_moving_one_step(start, page):
    start(scenario(crowe("kneel", "duck", "turn", "go prone", "open a door"), sentry(), person("Vega", actions=3)))
    click(page, "Plan")
    page.get_by_role("button", name="Delete step 1").dblclick()
    expect_plan(page, "duck", "turn", "go prone", "open a door")
    # A slow one, whose second half finds the next row under the pointer.
    page.mouse.down()
    page.mouse.up()
    expect_plan(page, "turn", "go prone", "open a door")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    click(page, "Move step 3 up")
    expect_plan(page, "turn", "open a door", "go prone")
    page.keyboard.press("Enter")
    expect_plan(page, "open a door", "turn", "go prone")
    page.get_by_role("button", name="Remove", exact=True).dblclick()
    click(page, "Details")
    expect(page.get_by_label("Name", exact=True)).to_have_value("Sentry")
    expect(page.get_by_role("combobox", name="Combatant").locator("option")).to_have_count(2)


def test_tab_carries_an_answer_to_the_person_it_was_typed_for(start, page):
    start(scenario(*(person(name, "kneel") for name in ("Ann", "Bo", "Cy")), system="rounds"))
    click(page, "Phases")
    page.get_by_label("Combat Actions for Ann").click()
    page.keyboard.type("3")
    page.keyboard.press("Tab")
    expect(page.get_by_label("Combat Actions for Ann")).to_be_hidden()
    expect(page.get_by_label("Combat Actions for Bo")).to_be_focused()
    page.keyboard.type("4")
    page.keyboard.press("Tab")
    expect(page.get_by_label("Combat Actions for Bo")).to_be_hidden()
    expect(page.get_by_label("Combat Actions for Cy")).to_be_focused()


def test_renaming_a_library_row_and_clicking_its_delete_deletes_that_one(start, page, tmp_path):
    for name in ("Alley", "Bridge"):
        rulescore.save(scenario(crowe(), title=name), tmp_path / f"encounters/{name}.yaml")
    start(scenario(crowe()))
    follow(page, "Prep")
    click(page, "Library")
    page.get_by_label("Name of Alley").fill("Zoo")
    page.get_by_role("button", name="Delete Alley").click(delay=500)
    expect(page.get_by_text("“Zoo” is in the bin")).to_be_in_viewport()
    assert [path.stem for path in (tmp_path / "encounters").glob("*.yaml")] == ["Bridge"]


def test_typed_text_outlives_a_reload_without_leaving_its_box(start, page, tmp_path):
    start(scenario(crowe()))
    click(page, "Setting")
    notes = page.get_by_label("GM notes on the scenario")
    notes.click()
    page.keyboard.type("€20 ✓ דוד\nsecond line")
    page.reload()
    expect(notes).to_have_value("€20 ✓ דוד\nsecond line")
    click(page, "Plan")
    page.get_by_label("Add a step").fill("move 1")
    page.reload()
    click(page, "Plan")
    expect(page.get_by_label("Add a step")).to_have_value("move 1")
    saved = open_draft(tmp_path / ".rulescore/autosave.yaml")
    assert saved.notes == "€20 ✓ דוד\nsecond line"
    assert saved.combatants[0].plan == ()


def test_a_reload_comes_back_to_the_same_combatant_and_tabs(start, page):
    start(scenario(crowe("kneel"), sentry("turn")))
    choose(page, "Combatant", "Sentry")
    page.locator(".rs-more summary").click()
    click(page, "Ledger")
    expect(page.get_by_role("region", name="Ledger")).to_be_visible()
    page.get_by_label("Add a step").fill("move 1")
    page.reload()
    expect(page.get_by_label("Step 1", exact=True)).to_have_value("turn")
    expect(page.get_by_label("Add a step")).to_have_value("move 1")
    expect(page.get_by_role("region", name="Ledger")).to_be_visible()


def test_a_stalled_kernel_is_announced_and_a_dead_one_replaced_with_nothing_lost(app, start, page):
    start(scenario(crowe("kneel"), title="Docks"))
    expect(page.get_by_label("Scenario", exact=True)).to_have_value("Docks")
    (kernel,) = app.kernels()
    kernel.suspend()
    enter(page, "Scenario", "Pier")
    expect(page.locator(".rs-silence")).to_contain_text("not saved")
    with page.expect_navigation():
        kernel.kill()
    expect(page.get_by_role("button", name="Undo")).to_be_enabled()
    expect(page.get_by_label("Scenario", exact=True)).to_have_value("Pier")
    expect(page.locator(".rs-silence")).to_be_hidden()


def test_a_stopped_server_is_announced_before_anything_is_typed(app, start, page):
    start(scenario(crowe()))
    expect(page.locator(".rs-headline")).to_be_visible()
    app.process.terminate()
    expect(page.locator(".rs-silence")).to_contain_text("Rulescore has stopped")
