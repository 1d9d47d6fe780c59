import pytest

import rulescore
from rulescore.learn.course import LESSONS, lesson_questions
from rulescore.learn.progress import progress_path, read_progress
from rulescore.widgets.learn import Drills, Exercises, Lesson

ANSWER = "Your prediction"


@pytest.mark.parametrize("number", range(1, 7))
@pytest.mark.parametrize("error", [0, 30])
def test_a_lesson_answered_rightly_and_wrongly(visit, tmp_path, number, error):
    lesson = visit(Lesson, number)
    for place, question in enumerate(lesson_questions(LESSONS[number - 1])):
        lesson.click(*["Next question"] * bool(place))
        assert "The rule" not in lesson.text
        lesson.enter(ANSWER, str(question.answer + error))
        assert f"{'Not quite' if error else 'Right'}. {question.solution()}" in lesson.text
        assert (question.working()[0].words in lesson.text) == bool(error)
        assert f"{question.rule} · game text" in lesson.text
    assert f"Lesson {number} is done" in lesson.text
    assert LESSONS[number - 1].notebook in read_progress(tmp_path).lessons
    assert not (tmp_path / ".rulescore/autosave.yaml").exists()


def test_nonsense_gets_a_prompt_then_the_counters_and_slider_work(visit, tmp_path):
    lesson = visit(Lesson, 2)
    lesson.click("Check")
    lesson.enter(ANSWER, "dunno")
    assert "Type a whole number" in lesson.text
    assert read_progress(tmp_path).wrong == {}
    lesson.enter(ANSWER, "4")
    lesson.click(*["Next Action"] * 7)
    assert "Action 1 of Phase 2 goes to “climb through a window”" in lesson.text
    lesson.drag("Combat Actions", 4)
    assert "When it is done, Crowe has 2 Actions left." in lesson.text


def test_the_last_lesson_is_won_by_better_orders(visit):
    lesson = visit(Lesson, 7)
    lesson.enter(ANSWER, "2")
    lesson.click("On to the puzzle")
    assert "The guard fires first" in lesson.text
    lesson.enter("First", "draw")
    assert "never gets in" in lesson.text
    assert lesson.charts == []
    lesson.enter("Second", "kick")
    lesson.enter("Third", "move")
    assert "You win" in lesson.text
    assert "Lesson 7 is done" in lesson.text


def test_drills_remember_repeat_and_reset(visit, tmp_path):
    def first_question():
        drills = visit(Drills)
        drills.enter("Seed: the same one gives the same questions", "forty-two")
        return drills, drills.text.partition("Question 1")[2].partition("?")[0]

    drills, question = first_question()
    drills.enter(ANSWER, "99")
    drills.click("Next question")
    assert "Question 2" in drills.text
    drills, again = first_question()
    assert (again, sum(read_progress(tmp_path).wrong.values())) == (question, 1)
    drills.enter("Use my own character", True)
    drills.enter("Name", "Zoë")
    drills.enter("Combat Actions", "0")
    assert "cannot be 0" in drills.text
    assert "Zoë" in drills.text.partition("Question 1")[2]
    drills.click("Reset my progress", "Reset")
    assert (read_progress(tmp_path).wrong, read_progress(tmp_path).character) == ({}, {"name": "Zoë"})


def test_damaged_progress_is_kept_and_reported(visit, tmp_path):
    progress_path(tmp_path).parent.mkdir()
    progress_path(tmp_path).write_text("{")
    assert "damaged learner.json" in visit(Drills).text
    assert (tmp_path / "damaged learner.json").read_text() == "{"


def test_the_open_scenario_as_an_exercise(visit):
    page = visit(Exercises, on=rulescore.example("duel"))
    for place, answer in enumerate("112"):
        page.click(*["Next question"] * bool(place))
        page.enter(ANSWER, answer)
    assert "You got 2 of 3" in page.text
    page.click("Download the worksheet and key")
    assert "Answer key" in page.downloads["Quick-draw duel - worksheet.html"]
