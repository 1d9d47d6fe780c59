"""A night raid on a phone: gunfire raises the alarm, plans outlast interruptions, and the party goes on."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

import rulescore

from .harness import choose, click, enter, follow
from .test_table import WITHIN_THE_WIDTH

FARM = Path(__file__).parents[1] / "cases/farm.yaml"


@pytest.fixture
def autosave(tmp_path):
    path = tmp_path / ".rulescore/autosave.yaml"
    rulescore.save(rulescore.load(FARM), path)
    return path


def next_phase(page):
    clock = page.locator(".rs-transport h2")
    before = clock.inner_text()
    click(page, "Next Phase")
    expect(clock).not_to_have_text(before)


def interrupt(page, name, order):
    click(page, f"Orders: {name}", f"{order}: {name}")
    expect(page.get_by_role("region", name="Log")).to_contain_text(f"{name} gets urgent orders")
    click(page, f"Orders: {name}")


def test_the_farm_is_rewritten_swept_played_and_followed_by_a_second_scene(app, page, autosave, tmp_path):
    page.set_viewport_size({"width": 390, "height": 780})
    page.goto(app.page("workbench"))
    click(page, "Events")
    enter(page, "Add an event", "mark Alarm when anyone fires")
    expect(page.get_by_label("Event 13", exact=True)).to_have_value("mark Alarm when anyone fires")

    follow(page, "What-if")
    click(page, "Sweep")
    choose(page, "And", "Nothing")
    choose(page, "Vary", "Time of “Noticed”")
    expect(page.get_by_text("Across 7 cases")).to_be_visible()

    follow(page, "Table")
    next_phase(page)
    interrupt(page, "Okafor", "Next enemy")
    interrupt(page, "Lindqvist", "Go prone")
    interrupt(page, "Dugan", "Go prone")
    while not page.locator(".rs-shot", has_text="Gunner → Dugan").count():
        next_phase(page)
    page.locator("[aria-label^='Hit: Gunner']").click()
    choose(page, "Combat Actions", "3")
    enter(page, "To hit", "-2")
    dugan = page.locator(".rs-standing").first
    expect(dugan).to_contain_text("1 hit, -2 to hit")
    assert page.evaluate(WITHIN_THE_WIDTH)

    click(page, "Next scene")
    page.get_by_role("button", name="Start the next scene").dblclick()
    expect(page.locator(".rs-standing")).to_have_count(5)
    page.reload()
    expect(dugan).to_contain_text("1 hit, -2 to hit")
    expect(dugan).to_contain_text("3 of 3 Actions left")
    assert rulescore.load(autosave).combatant("Okafor").weapon.loaded == 99

    (kept,) = (tmp_path / "encounters").glob("*.yaml")
    played = rulescore.simulate(rulescore.load(kept))
    marks = {mark.label: mark.at for mark in reversed(played.marks)}
    assert marks["Alarm"] == played.shots[0].at == 3
    assert "Boom" in marks  # Dugan's plan has carried on


def test_next_stays_put_on_a_narrow_screen_as_the_clocks_text_grows(app, page, autosave):
    page.set_viewport_size({"width": 340, "height": 780})
    page.goto(app.page("at-the-table"))
    button = page.get_by_role("button", name="Next ›")
    place = button.bounding_box()
    for _ in range(5):
        next_phase(page)
        assert button.bounding_box() == place
