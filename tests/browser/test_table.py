import pytest
from playwright.sync_api import expect

import rulescore

from .harness import click, enter, words_in

ORDER = "Orders, or an event"
WITHIN_THE_WIDTH = (
    "[...document.querySelectorAll('.rs button')].every((b) => b.getBoundingClientRect().right <= innerWidth)"
)


@pytest.mark.parametrize("width", [390, 1280])
def test_the_trail_ambush_for_four_phases_with_a_tap_for_each_shot(app, page, tmp_path, width):
    autosave = tmp_path / ".rulescore/autosave.yaml"
    rulescore.save(rulescore.example("trail-ambush"), autosave)
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(app.page("at-the-table"))
    clock, rows = page.locator(".rs-transport h2"), page.locator(".rs-standing")
    expect(rows).to_have_count(12)
    taps = 0
    while (before := words_in(clock)) != "Phase 4 ends · 8 s":
        click(page, "Next Phase")
        expect(clock).not_to_have_text(before)
        for shot in page.locator(".rs-shot:has(button)").all():
            result = "Down" if shot.inner_text().startswith("Crowe") else "Miss"
            shot.get_by_role("button", name=result).click()
            expect(shot.get_by_role("button", name=result)).to_have_attribute("aria-pressed", "true")
            taps += 1
        assert page.evaluate(WITHIN_THE_WIDTH)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert width == 390 or rows.last.evaluate("(row) => row.getBoundingClientRect().bottom + scrollY") <= 800
    page.reload()
    expect(clock).to_have_text("Phase 4 ends · 8 s")
    expect(page.locator(".rs-standings")).to_contain_text("4 of 8 up")
    played = [shot for shot in rulescore.simulate(rulescore.load(autosave)).shots if shot.at <= 8]
    assert (sum(shot.result is not None for shot in played), any(shot.needs_roll for shot in played)) == (taps, False)
    while not page.get_by_role("button", name="Miss: Crowe step 2 shot 3").count():
        before = words_in(clock)
        click(page, "‹ Back")
        expect(clock).not_to_have_text(before)
    click(page, "Miss: Crowe step 2 shot 3")
    expect(page.locator(".rs-standings")).to_contain_text("6 of 8 up")


def test_a_typed_order_is_given_only_when_asked_and_opens_beside_its_row(app, page):
    page.goto(app.page("at-the-table"))
    box, log = page.get_by_label(ORDER), page.get_by_role("region", name="Log")
    click(page, "Orders: Crowe")
    expect(page.locator(".rs-standing + .rs-orders")).to_be_in_viewport()
    enter(page, ORDER, "fly")
    expect(page.locator(".rs-error")).to_contain_text('No act called "fly"')
    expect(box).to_have_value("fly")
    box.fill("duck")
    click(page, "Orders: Crowe")
    expect(box).to_be_hidden()
    click(page, "Orders: Crowe")
    expect(box).to_have_value("duck")
    box.fill("kneel")
    page.get_by_role("button", name="Enter", exact=True).dblclick()
    expect(log).to_contain_text("Crowe gets urgent orders at the start: kneel.")
    expect(log).not_to_contain_text("duck")
    page.get_by_role("button", name="Stop this step: Crowe").dblclick()
    expect(page.get_by_role("button", name="Cancel: Crowe")).to_have_count(2)
