import io

from playwright.sync_api import expect
from pypdf import PdfReader

import rulescore
from rulescore.learn.exercises import exercises, worksheet
from rulescore.learn.progress import read_learner

from .harness import click, follow


def test_a_lesson_by_keyboard_through_a_reload(page, app, tmp_path):
    page.goto(app.page("lessons/2-long-tasks"))
    boxes = page.get_by_label("Your prediction")
    boxes.first.fill("1")
    boxes.last.click()
    boxes.first.fill("4")
    boxes.first.press("Enter")
    expect(page.get_by_text("You said “4”. Right.")).to_be_visible()
    expect(page.get_by_role("button", name="Next Action")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_text("Action 1 of Phase 1 goes to")).to_be_visible()

    page.reload()
    expect(page.get_by_text("You said “4”. Right.")).to_be_visible()
    expect(boxes).to_have_count(1)
    boxes.fill("8")
    page.get_by_role("button", name="Check").dblclick()
    expect(page.get_by_role("link", name="2 Long tasks ✓")).to_be_visible()
    learner = read_learner(tmp_path)
    assert (learner.right, learner.wrong) == ({"Long tasks": 1, "What things cost": 1}, {})


def test_the_rules_and_the_lessons_fit_a_phone(page, app):
    def fits():
        return page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(app.page("lessons/drills"))
    page.get_by_label("Ask about lessons that I have not finished").check()
    expect(page.get_by_label("Athletics")).to_be_visible()
    assert fits()
    follow(page, "Rules")
    expect(page.get_by_role("heading", name="Your own fight")).to_be_attached()
    assert fits()


def test_a_phone_gets_its_number_keyboard_and_sees_a_refusal(page, app):
    page.set_viewport_size({"width": 390, "height": 500})
    page.goto(app.page("lessons/2-long-tasks"))
    box = page.get_by_label("Your prediction").first
    expect(box).to_have_attribute("inputmode", "decimal")
    box.fill("2.5")
    box.evaluate("node => node.scrollIntoView({ block: 'end' })")
    box.press("Enter")
    expect(page.get_by_text("cannot be marked")).to_be_in_viewport(ratio=1)


def test_a_player_fights_the_guard_through_a_reload(page, app):
    page.goto(app.page("lessons/9-you-play"))
    click(page, "aim 4 at Guard")
    expect(page.get_by_text("You will finish “aim 4 at Guard” at 1.6 s")).to_be_visible()
    page.reload()
    click(page, "Next ›")
    page.get_by_label("The roll for").fill("00")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Phase 1: 4 Actions on “aim 4 at Guard”.")).to_be_visible()
    expect(page.get_by_role("link", name="9 You play ✓")).to_be_visible()


def test_an_address_with_a_lessons_old_number_opens_it(page, app):
    page.goto(app.page("lessons/5-moving-in-rounds"))
    expect(page.get_by_role("heading", name="10. Moving in Rounds")).to_be_visible()


def test_a_worksheet_prints_with_its_key_on_a_page_of_its_own(page):
    breach = rulescore.example("breach")
    page.set_content(worksheet(breach))
    pages = [" ".join(each.extract_text().split()) for each in PdfReader(io.BytesIO(page.pdf())).pages]
    assert len(pages) == 2
    assert "kick open a door [2 Actions]" in pages[0]
    assert pages[1].startswith("Answer key")
    for question in exercises(breach):
        assert question.solution[:20] not in pages[0]
