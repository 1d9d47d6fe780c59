"""The entry box, by keyboard and by touch."""

from contextlib import contextmanager

from playwright.sync_api import expect

import rulescore
from tests.story import crowe, scenario, sentry

from .test_input import expect_plan


def open_on_two(app, page, folder):
    rulescore.save(scenario(crowe(), sentry()), folder / ".rulescore/autosave.yaml")
    page.goto(app.address)
    return page.get_by_label("Add a step")


def test_the_keyboard_completes_and_a_refused_line_comes_back(app, page, tmp_path):
    box, reading = open_on_two(app, page, tmp_path), page.locator(".rs-reading")
    box.press_sequentially("aim 3 at Se")
    expect(page.get_by_role("button", name="Sentry", exact=True)).to_be_visible()
    box.press("Tab")
    expect(reading).to_have_text("3 Actions, done on Action 3 of Phase 1 (1.2 s), aim 3")
    page.keyboard.type("\nkneel\ndoor")
    expect(page.get_by_role("button", name="open a door", exact=True)).to_be_visible()
    for key in ("ArrowDown", "ArrowDown", "Enter", "Enter"):
        page.keyboard.press(key)
    expect_plan(page, "aim 3 at Sentry", "kneel", "open a door")
    page.keyboard.type("wave\n")
    expect(page.locator(".rs-error")).to_contain_text('No act called "wave"')
    expect(box).to_have_value("wave")
    page.get_by_role("button", name="2 s", exact=True).dblclick()
    expect(reading).to_contain_text("only takes time")
    page.keyboard.press("Enter")
    expect_plan(page, "aim 3 at Sentry", "kneel", "open a door", "wave (2 s)")


def test_a_phone_builds_a_step_by_taps_with_no_keyboard(app, browser, tmp_path):
    with browser.new_context(viewport={"width": 390, "height": 760}, has_touch=True, is_mobile=True) as phone:
        page = phone.new_page()
        box = open_on_two(app, page, tmp_path)
        for name, line in (
            ("move", "move "),
            ("12 ft", "move 12 ft"),
            ("Take back the last tap", "move "),
            ("18 ft", "move 18 ft"),
            ("Key 2", "move 2 ft"),
            ("Key 7", "move 27 ft"),
            ("Enter", ""),
        ):
            page.get_by_role("button", name=name, exact=True).tap()
            expect(box).to_have_value(line)
            expect(box).not_to_be_focused()
        expect_plan(page, "move 27 ft")
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_keyboard_that_composes_words(app, page, tmp_path):
    box, keyboard = open_on_two(app, page, tmp_path), page.context.new_cdp_session(page)

    def compose(word):
        keyboard.send("Input.imeSetComposition", {"text": word, "selectionStart": len(word), "selectionEnd": len(word)})

    def press_enter(code):
        keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": code})

    box.fill("go")
    press_enter(229)  # as Safari does, on confirming a word
    expect(box).to_have_value("go")
    page.keyboard.type(" ")
    compose("prone")
    press_enter(13)  # as a phone does
    expect_plan(page, "go prone")
    expect(box).to_have_value("")
    expect(box).to_be_focused()

    box.fill("wibble")
    with paused(app.kernels()):
        press_enter(13)
        compose("g")
    expect(page.locator(".rs-error")).to_contain_text("wibble")
    page.wait_for_timeout(300)
    compose("go")
    keyboard.send("Input.insertText", {"text": "go"})
    expect(box).to_have_value("wibble; go")


@contextmanager
def paused(kernels):
    for kernel in kernels:
        kernel.suspend()
    try:
        yield
    finally:
        for kernel in kernels:
            kernel.resume()


def test_the_number_keys_change_a_whole_number_and_never_a_name(app, browser, tmp_path):
    fight = scenario(crowe(), sentry() | {"name": "Guard 2"})
    rulescore.save(fight, tmp_path / ".rulescore/autosave.yaml")
    with browser.new_context(viewport={"width": 390, "height": 760}, has_touch=True, is_mobile=True) as phone:
        page = phone.new_page()
        page.goto(app.address)
        box = page.get_by_label("Add a step")
        for typed, changed in (("aim 4 at Guard 2", "aim 3 at Guard 2"), ("wait 2,5 s", "wait 3 s")):
            box.fill(typed)
            page.get_by_role("button", name="Key 3").tap()
            expect(box).to_have_value(changed)
        box.fill("fire at Guard 2")
        expect(page.get_by_role("button", name="Key 3")).to_have_count(0)
