import json
import shutil
from pathlib import Path

import pytest

import rulescore
from rulescore.app.notebooks import run_notebook
from rulescore.core.model import figures
from rulescore.learn import course
from rulescore.learn.progress import Learner, learner_path, read_learner, save_learner
from rulescore.paths import NOTEBOOKS
from rulescore.widgets import Allocations
from rulescore.widgets.learn import Drills, Exercises, Goal, Prediction

ANSWER = "Your prediction"
SEED = "Seed: the same one gives the same questions"
UNFINISHED = "Ask about lessons that I have not finished, too"
ZOE = "combatants: [{name: Zoë, actions: 7, skill: 2, weapon: Glock 17}]"
AMBUSH = """
title: The sniper in the tower
notes: He is behind the bell.
combatants:
  - {name: Crowe, side: Squad, actions: 5, plan: [move 60 ft, aim 2 at Raider]}
  - {name: Raider, side: Raiders, actions: 4, plan: [link an ammunition belt]}
  - {name: Sniper, side: Raiders, hidden: yes, actions: 4, plan: [aim 6 at Crowe]}
events: [Crowe down at Sniper step 1]
"""
SAME_DUEL = """
combatants:
  - {name: Crowe, actions: 5, skill: 4, weapon: M16, position: 0 m, plan: [keep firing at Guard with aim 3]}
  - {name: Guard, actions: 4, skill: 1, weapon: AKM, position: 100 m, plan: [keep firing at Crowe with aim 4]}
"""


def predict(page, answer):
    """Answers the first open question."""
    if "Check" in page.names:
        page.submit("Check", {ANSWER: str(answer)})
    else:
        page.click(answer)


def predictions(page):
    return [view for view in page.views if isinstance(view, Prediction)]


@pytest.mark.parametrize("notebook", sorted(path.stem for path in NOTEBOOKS.glob("lessons/[1-468]*")))
@pytest.mark.parametrize("rightly", [True, False])
def test_a_lesson_answered_rightly_and_wrongly(visit, drive, tmp_path, notebook, rightly):
    for view in predictions(visit(f"lessons/{notebook}")):
        card, question = drive(view), view.question
        assert "The rule" not in card.text
        assert course.finished_lessons(tmp_path) == set()
        wrong = next(each for each in question.choices or [40] if each != question.answer)
        predict(card, question.answer if rightly else wrong)
        assert f"{'Right' if rightly else 'Not quite'}. {question.solution}" in card.text
        assert (question.working()[0].words in card.text) != rightly
        assert (f"The rule {question.rule} · " in card.text) == bool(question.rule)
    assert "That finishes this lesson." in card.text
    assert course.finished_lessons(tmp_path) == {notebook}
    assert not (tmp_path / ".rulescore/autosave.yaml").exists()


def test_nonsense_gets_a_prompt_then_the_counters_and_slider_work(visit, tmp_path):
    lesson = visit("lessons/2-long-tasks")
    predict(lesson, "dunno")
    assert "Type a whole number" in lesson.text
    assert read_learner(tmp_path).wrong == {}
    predict(lesson, 4)
    lesson.click(*["Next Action"] * 7)
    assert "Action 1 of Phase 2 goes to “climb through a window”" in lesson.text
    lesson.drag("Combat Actions", 4)
    assert "When it is done, Crowe has 2 Actions left." in lesson.text


def test_a_lesson_resumes_where_it_was_left(visit, tmp_path):
    predict(visit("lessons/3-aim-and-fire"), 6)
    lesson = visit("lessons/3-aim-and-fire")
    assert "You said “6”. Not quite." in lesson.text
    assert [b"data-resume" in view.content for view in predictions(lesson)] == [False, True, False, False]
    lesson.click("Try it again")
    predict(lesson, 4)
    assert "You said “4”. Right." in visit("lessons/3-aim-and-fire").text


def test_the_whole_fight_is_won_by_better_orders(visit, tmp_path):
    lesson = visit("lessons/7-a-whole-fight")
    predict(lesson, 2)
    assert "Guard fires first" in lesson.text
    lesson.enter("Order 1", "draw")
    assert "must enter, cross and fire" in lesson.text
    assert (lesson.charts, course.finished_lessons(tmp_path)) == ([], set())
    lesson.enter("Order 2", "kick")
    lesson.enter("Order 3", "move")
    assert "You win" in lesson.text
    assert course.finished_lessons(tmp_path) == {"7-a-whole-fight"}
    assert "You win" in visit("lessons/7-a-whole-fight").text


@pytest.mark.parametrize(
    ("allocation", "told"),
    [
        ({}, "Guard fires first, by 0.3 s"),
        ({1: [3, 2]}, "You win. Crowe fires first"),
        ({1: [4, 1], 2: [0, 1]}, "Crowe is first, but too slow afterwards."),
        ({1: [1, 2]}, "You win. Crowe fires first"),
        ({1: [0, 2]}, "It must be done in Phase 3."),
    ],
)
def test_a_split_is_judged_by_the_goal(visit, tmp_path, allocation, told):
    lesson = visit("lessons/5-your-phase")
    next(view for view in lesson.views if isinstance(view, Allocations)).value = allocation
    assert told in lesson.text
    assert bool(course.finished_lessons(tmp_path)) == ("You win" in told)


def test_your_phase_is_won_by_dragging_and_found_so_after_a_reload(visit, tmp_path):
    lesson = visit("lessons/5-your-phase")
    assert "(counted as 21): 5 Combat Actions" in lesson.text
    lesson.drag("2. aim 2 at Guard, Phase 1", 2)
    assert "That finishes this lesson." in lesson.text
    assert "You win" in visit("lessons/5-your-phase").text
    assert not (tmp_path / ".rulescore/autosave.yaml").exists()


def roll(page, number):
    page.enter(next(name for name in page.names if name.startswith("The roll for")), str(number))


def order(page, steps):
    page.click(steps)


def test_you_play_through_a_reload_and_are_told_how_it_went(visit, tmp_path):
    lesson = visit("lessons/9-you-play")
    order(lesson, "aim 3 at Guard")
    lesson.click("Next ›")
    roll(lesson, 99)
    lesson.click("Next ›")
    roll(lesson, 99)
    assert ("Where your Actions went" in lesson.text, course.finished_lessons(tmp_path)) == (False, set())

    lesson = visit("lessons/9-you-play")
    order(lesson, "aim 4 at Guard")
    lesson.click("Next ›")
    roll(lesson, 0)
    assert "Guard goes down at 3.6 s." in lesson.text
    assert "Phase 1: 3 Actions on “aim 3 at Guard” and 2 Actions lost. Phase 2: 4 Actions on" in lesson.text
    rivals = rulescore.best_aim(rulescore.loads(SAME_DUEL), "Crowe step 1").set_index("aim")["up"]
    assert f"3 1.2 s 19% {rivals[3]:.0%} 4 1.6 s 28% {rivals[4]:.0%} 5 2 s" in lesson.text
    assert f"aim {rivals.idxmax()} is the safest" in lesson.text
    assert course.finished_lessons(tmp_path) == {"9-you-play"}
    assert not (tmp_path / ".rulescore/autosave.yaml").exists()

    lesson.click("Fight again")
    assert ("Phase 1 · 0 s" in lesson.text, course.finished_lessons(tmp_path)) == (True, {"9-you-play"})


def test_going_prone_is_accounted_for_and_counts_in_the_players_own_chance(visit):
    lesson = visit("lessons/9-you-play")
    lesson.click("go prone", "Next ›", "aim 2 at Guard", "Next ›")
    assert lesson.names == ["The roll for Crowe step 2", "Roll: Crowe step 2"]
    roll(lesson, 0)
    assert "Phase 1: 2 Actions on “go prone” and 2 Actions on “aim 2 at Guard”." in lesson.text
    # 10 for skill, -12 for aim, 4 for range, 6 for lying prone and 7 for a standing target make level 15.
    assert "Crowe fires at Guard (aim 2, range 330 ft, 34% to hit)" in lesson.text


def test_a_player_who_gives_no_orders_is_told_that_their_actions_were_lost(visit):
    lesson = visit("lessons/9-you-play")
    lesson.click("Next ›")
    roll(lesson, 0)
    assert "Crowe goes down at 2 s. Where your Actions went Phase 1: 5 Actions lost." in lesson.text


def test_a_gm_writes_a_lesson_by_copying_one(drive, tmp_path):
    lessons = shutil.copytree(NOTEBOOKS / "lessons", tmp_path / "notebooks/lessons")
    text = (lessons / "2-long-tasks.ipynb").read_text(encoding="utf-8")
    text = text.replace("Long tasks", "Armour").replace("[climb through a window, ", "[put on body armor, ")
    (lessons / "9-armour.ipynb").write_text(text.replace("cut the wire", "buckle a strap"), encoding="utf-8")

    lesson = drive(*run_notebook(lessons / "9-armour.ipynb"))
    assert "Crowe sets out to put on body armor" in lesson.text
    predict(lesson, 1)
    predict(lesson, 8)
    assert lesson.text.count("Right.") == 2
    assert course.finished_lessons(tmp_path) == {"9-armour"}

    drills = drive(Drills())
    drills.enter("Drill", "Armour")
    assert "Crowe sets out to" in drills.text


def test_a_broken_lesson_does_not_stop_the_drills(drive, tmp_path):
    lessons = shutil.copytree(NOTEBOOKS / "lessons", tmp_path / "notebooks/lessons")
    (lessons / "1-phases.ipynb").write_text("{")
    gaits = lessons / "10-moving-in-rounds.ipynb"
    gaits.write_text(gaits.read_text(encoding="utf-8").replace("rule: R2", "rule: R99"), encoding="utf-8")
    drills = drive(Drills())
    drills.enter(UNFINISHED, True)
    topics = drills.options("Drill")
    assert ("Driving" in topics, "Gaits" in topics) == (True, False)


def question_on(drills):
    return drills.text.partition("Question ")[2].partition("?")[0]


def test_drills_ask_only_about_finished_lessons_unless_asked_for_more(visit):
    drills = visit("lessons/drills")
    assert "There is nothing to ask yet" in drills.text
    lesson = visit("lessons/2-long-tasks")
    predict(lesson, 4)
    predict(lesson, 8)
    drills = visit("lessons/drills")
    assert drills.options("Drill") == ["Everything", "Phases", "Long tasks", "What things cost"]
    drills.enter(UNFINISHED, True)
    drills.enter("Drill", "Gaits")
    assert "Question 1, in Rounds" in drills.text


def test_drills_keep_their_place_repeat_by_seed_and_reset(visit, tmp_path):
    drills = visit("lessons/drills")
    drills.enter("Name", "Zoë")
    drills.enter(UNFINISHED, True)
    drills.enter("Drill", "Gaits")
    drills.enter(SEED, "forty-two")
    first = question_on(drills)
    predict(drills, 99)
    drills.click("Next question")
    second = question_on(drills)
    assert second.startswith("2, in Rounds Zoë has")

    drills = visit("lessons/drills")
    assert (question_on(drills), drills.value(SEED)) == (second, "forty-two")
    drills.enter("Drill", "Gaits")
    assert (question_on(drills), read_learner(tmp_path).wrong) == (first, {"Gaits": 1})
    drills.enter("Combat Actions", "0")
    assert "cannot be 0" in drills.text
    drills.click("Reset my progress", "Reset")
    assert (read_learner(tmp_path).wrong, read_learner(tmp_path).character) == ({}, {"name": "Zoë"})


def test_a_reset_reaches_the_lessons_that_are_already_open(drive, tmp_path):
    def opened(name):
        return drive(*run_notebook(NOTEBOOKS / f"lessons/{name}.ipynb"))

    def solve():
        five.drag("2. aim 2 at Guard, Phase 1", 2)
        predict(seven, 2)
        for place, step in enumerate(["draw", "kick", "move"], 1):
            seven.enter(f"Order {place}", step)
        assert course.finished_lessons(tmp_path) == {"5-your-phase", "7-a-whole-fight"}

    five = opened("5-your-phase")
    seven = opened("7-a-whole-fight")
    solve()
    opened("drills").click("Reset my progress", "Reset")
    assert "You win" not in five.text + seven.text
    assert course.finished_lessons(tmp_path) == set()
    solve()


def test_the_roster_offers_one_crowe_who_is_the_lessons_own(visit):
    lesson = visit("lessons/5-your-phase", on=rulescore.loads(AMBUSH))
    chooser = "Take a character from the roster"
    assert [name for name in lesson.options(chooser) if "Crowe" in name] == ["Crowe"]
    lesson.enter(chooser, "Raider")
    lesson.enter(chooser, "Crowe")
    assert "You are Crowe, with 5 Combat Actions, gun skill 4 and the M16." in lesson.text


def test_someone_prone_is_not_offered_going_prone(visit):
    fight = visit("lessons/9-you-play")
    fight.click("go prone", "Next ›")
    assert "You are prone" in fight.text
    assert "go prone" not in fight.names
    assert "aim 1 at Guard" in fight.names


@pytest.mark.parametrize("way", ["link", "roster", "typed"])
def test_a_character_given_once_is_in_the_lessons_and_the_drills(visit, drive, way):
    if way == "link":
        drive(Drills(character=rulescore.loads(ZOE)))
    elif way == "roster":
        visit("lessons/5-your-phase", on=rulescore.loads(ZOE)).enter("Take a character from the roster", "Zoë")
    else:
        lesson = visit("lessons/5-your-phase")
        for box, text in {"Name": "Zoë", "Combat Actions": "7", "Gun skill": "2", "Weapon": "Glock 17"}.items():
            lesson.enter(box, text)
        assert "Guard fires first, by 0.07 s, on Action 1 of Phase 2 (2.5 s), and Zoë is 1 Action behind" in lesson.text
    for page in ("5-your-phase", "6-rolling-a-shot", "9-you-play", "drills"):
        assert "You are Zoë, with 7 Combat Actions, gun skill 2 and the Glock 17." in visit(f"lessons/{page}").text
    assert "figures for skill 2, the Glock 17 with aim" in visit("lessons/6-rolling-a-shot").text
    fight = visit("lessons/9-you-play")
    fight.click("aim 6 at Guard", "Next ›")
    assert "+7 for skill 2, -7 for the Glock 17 with aim 6" in fight.text
    drills = visit("lessons/drills")
    drills.enter(UNFINISHED, True)
    drills.enter("Drill", "Your number")
    assert "figures for skill 2, the Glock 17 with aim" in drills.text


def test_a_gms_own_lesson_keeps_its_own_hero(drive, tmp_path):
    save_learner(tmp_path, Learner(character={"name": "Ash"}))
    goal = Goal(*course.written_in(NOTEBOOKS / "lessons/5-your-phase.ipynb"))
    assert "Crowe is 1 Action behind" in drive(goal).text


def test_a_link_asks_before_it_replaces_a_character(drive, tmp_path):
    save_learner(tmp_path, Learner(character={"name": "Ash"}))
    drills = drive(Drills(character=rulescore.loads(ZOE)))
    assert read_learner(tmp_path).character == {"name": "Ash"}
    drills.click("Replace my character with Zoë, from this link")
    assert read_learner(tmp_path).character["name"] == "Zoë"


def test_attributes_outlast_a_reload_and_give_the_combat_actions(visit):
    visit("lessons/5-your-phase").enter("Load (lb)", "10")
    lesson = visit("lessons/5-your-phase")
    assert (lesson.value("Load (lb)"), "You are Crowe, with 8 Combat Actions" in lesson.text) == ("10", True)


def test_a_gun_with_no_aim_figures_is_swapped_for_crowes_and_the_player_is_told(visit):
    visit("lessons/5-your-phase").enter("Weapon", "Blunderbuss")
    assert "the M16. It is borrowed from Crowe, because" in visit("lessons/6-rolling-a-shot").text


def test_an_answer_is_not_marked_against_another_characters_question(visit, tmp_path):
    lesson = visit("lessons/6-rolling-a-shot")
    for answer in (87, 20, 53):
        predict(lesson, answer)
    visit("lessons/5-your-phase").enter("Gun skill", "1")
    assert "You said" not in visit("lessons/6-rolling-a-shot").text
    assert course.finished_lessons(tmp_path) == {"6-rolling-a-shot"}


@pytest.mark.parametrize("actions", range(1, 25))
def test_lesson_5_starts_lost_and_can_be_won_with_any_combat_actions(drive, tmp_path, actions):
    save_learner(tmp_path, Learner(character={"actions": str(actions)}))
    goal = Goal(*course.written_in(NOTEBOOKS / "lessons/5-your-phase.ipynb"), own=True)
    board = Allocations(goal.fight)
    lesson = drive(goal, board)
    assert "You win" not in lesson.text
    board.value = {1: [0, 1], 2: [0, 1]} if actions == 1 else {1: [actions - 2, 2]}
    assert "You win" in lesson.text


@pytest.mark.parametrize(
    "sheet",
    [
        {"name": "Guard", "actions": "1", "skill": "0", "weapon": "Makarov"},
        {"actions": "24", "skill": "0", "weapon": "Zip gun", "weapon.aim": "1:-30 4:-12"},
        {"skill": "0", "weapon": "Zip gun", "weapon.aim": "1:-30 4:-12", "weapon.capacity": "1"},
        {"actions": "24", "skill": "20", "weapon": "M2HB"},
    ],
)
def test_lesson_9_is_fought_out_by_any_character(visit, tmp_path, sheet):
    save_learner(tmp_path, Learner(character=sheet))
    lesson = visit("lessons/9-you-play")
    lesson.click(next(name for name in lesson.names if name.startswith("aim 1 at")))
    for _ in range(2):  # the player's shot, and the guard's if that could not hit
        if "Next ›" in lesson.names:
            lesson.click("Next ›")
        for box in [name for name in lesson.names if name.startswith("The roll for")]:
            lesson.enter(box, "00")
    assert "is the safest" in lesson.text


def test_answers_and_fights_saved_by_0_3_0_are_found_as_they_were_left(visit, tmp_path):
    cases = Path(__file__).parents[2] / "cases"
    learner_path(tmp_path).parent.mkdir()
    shutil.copy(cases / "0.3.0-finished-learner.json", learner_path(tmp_path))
    pages = {path.stem: visit(f"lessons/{path.stem}").text for path in NOTEBOOKS.glob("lessons/[1-9]*")}
    assert sum(text.count("”. Right.") for text in pages.values()) == 28
    assert "You win" in pages["5-your-phase"]
    assert "Guard goes down at 1.2 s" in pages["9-you-play"]

    shutil.copy(cases / "0.3.0-half-finished-learner.json", learner_path(tmp_path))
    assert "Phase 1 · 1.2 s" in visit("lessons/9-you-play").text
    for name, answer in {"6-rolling-a-shot": 20, "8-aim-or-fire": 80}.items():
        predict(visit(f"lessons/{name}"), answer)
        assert name in course.finished_lessons(tmp_path)


@pytest.mark.parametrize("owed", ['{"Gaits": 1e999}', '{"Gaits": NaN}', "[", "[]"])
def test_damaged_progress_is_kept_and_reported(visit, tmp_path, owed):
    text = (
        json.dumps({"format": 1, "lessons": {}, "right": {}, "wrong": {}, "character": {}})[:-1] + f', "owed": {owed}}}'
    )
    learner_path(tmp_path).parent.mkdir()
    learner_path(tmp_path).write_text(text)
    assert course.finished_lessons(tmp_path) == set()
    assert "damaged learner.json" in visit("lessons/drills").text
    assert (tmp_path / "damaged learner.json").read_text() == text


def test_a_lesson_goes_on_where_nothing_can_be_saved(visit, tmp_path):
    # A file in the way stops even the superuser, whom permissions do not.
    (tmp_path / ".rulescore").write_text("")
    lesson = visit("lessons/2-long-tasks")
    predict(lesson, 4)
    assert "Your progress is not being saved" in lesson.text
    assert "Right." in lesson.text


def test_an_example_as_an_exercise(visit):
    page = visit("lessons/exercises")
    page.enter("Scenario", "Example: Quick-draw duel")
    for answer in (1, 1, 2):
        predict(page, answer)
        page.click("Next question")
    predict(page, "Ash")
    assert "You got 3 of 4" in page.text
    page.click("Download the worksheet and key")
    assert "Answer key" in page.downloads["Quick-draw duel worksheet.html"]


def test_an_exercise_keeps_its_place_and_score_through_a_reload(drive):
    def reloaded():
        return drive(Exercises(scenario=rulescore.example("duel")))

    for number, answer in enumerate((1, 1, 2, "Ash"), 1):
        page = reloaded()
        assert f"Question {number} of 4" in page.text
        predict(page, answer)
    page = reloaded()
    assert "You got 3 of 4" in page.text
    page.click("Start again")
    assert "Question 1 of 4" in reloaded().text


def test_exercises_and_worksheets_hold_only_what_is_given_out(visit):
    page = visit("lessons/exercises", on=rulescore.loads(AMBUSH))
    page.click("Download the worksheet and key")
    ((name, sheet),) = page.downloads.items()
    question = page.text.partition("Question 1 of")[2]
    for shown in (name + sheet.partition("<main ")[2], question):
        assert "aim 2 at Raider" in shown
        assert not any(secret in shown.casefold() for secret in ("sniper", "tower", "bell", "belt", "crowe goes down"))


def test_an_exercise_from_a_link_offers_nothing_else(drive):
    page = drive(Exercises(scenario=rulescore.example("window")))
    assert "Scenario" not in page.names
    predict(page, 2)
    assert "You got 1 of 1" in page.text


def test_the_rules_notebook_quotes_every_rule_and_every_slider_does_something(visit, drive):
    page = visit("rules")
    text = page.text
    assert [rule.id for rule in figures.rulebook().values() if rule.text not in text or rule.ruling not in text] == []
    playgrounds = [drive(box) for box in page.widgets if hasattr(box, "children")]
    assert len(playgrounds) > 20
    for playground in playgrounds:
        shown = set()
        for end in (0, 10_000):
            # Each slider stops at its own ends.
            if slider := playground.stock_slider(""):
                slider.value = end - 5_000
                assert slider.value in (slider.min, slider.max)
            else:
                view, key, _ = next(each for each in map(playground.find, playground.names) if each[2].kind == "slider")
                playground.send(view, key, {"amount": end, "gesture": end})
                assert view.notice is None
            shown.add(playground.views[-1].content)
        assert len(shown) == 2


def test_aiming_for_as_long_as_you_like_is_our_ruling():
    rule = figures.rulebook()["P7"]
    assert ("as long as" in rule.text, "as long as" in rule.ruling) == (False, True)


def test_the_best_aim_is_the_one_that_the_lesson_names(visit):
    lesson = visit("lessons/8-aim-or-fire")
    assert "With 4 Actions of aim Crowe fires at 1.6 s" in lesson.text
    assert "Aim 4 gives Crowe the best chance" in lesson.text
    lesson.drag("Guard: Combat Actions", 7)
    assert "Aim 5 gives Crowe the best chance" in lesson.text
