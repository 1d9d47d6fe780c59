import re

import pytest
from playwright.sync_api import expect

import rulescore
from tests.story import crowe, scenario, sentry

from .conftest import PATIENCE
from .harness import click, serving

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


def test_on_a_phone_a_swipe_across_slides_and_one_down_scrolls(bench, browser):
    phone = browser.new_context(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True)
    phone.set_default_timeout(PATIENCE)
    page = phone.new_page()
    screen = phone.new_cdp_session(page)

    def swipe(name, across, down):
        cell(page, name).evaluate("node => node.scrollIntoView({ block: 'center' })")
        x, y = middle(cell(page, name).bounding_box())
        for part in range(7):
            finger = {"x": x + across * part / 6, "y": y + down * part / 6}
            kind = "touchMove" if part else "touchStart"
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    page.goto(bench.address)
    swipe(AIM, 26, 0)
    expect(cell(page, MOVE)).to_have_value("3")
    swipe(MOVE, 9, -150)
    page.wait_for_timeout(1000)
    assert cell(page, MOVE).bounding_box()["y"] < 300
    assert (cell(page, MOVE).input_value(), page.evaluate("document.documentElement.scrollWidth")) == ("3", 390)
    phone.close()
