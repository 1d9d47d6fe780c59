import pytest

import rulescore
from rulescore.core.files.examples import example_names
from rulescore.core.model import figures
from rulescore.handouts.players_copy import Share, given_out
from rulescore.learn.exercises import exercises, worksheet
from rulescore.learn.marking import UsualError, mark
from tests.story import crowe, read_out, scenario, sentry


def asked_on(fight):
    return read_out(worksheet(fight).split("Answer key")[0])


def test_a_scenario_becomes_an_exercise_and_a_worksheet():
    questions = exercises(rulescore.example("aim-on-the-move"))
    assert [question.answer for question in questions] == [0, 2, 2, 2, 4, "Crowe"]
    assert UsualError.MOVING in mark(questions[1], "4").words
    asked, key = worksheet(rulescore.example("aim-on-the-move")).split("Answer key")
    assert "The shot has aim 2." in key
    assert questions[1].prompt in read_out(asked)
    assert "The shot has aim" not in asked


@pytest.mark.parametrize("name", example_names())
def test_every_question_on_an_example_has_an_answer(name):
    whole = rulescore.example(name)
    given = given_out(whole, Share.everything(whole))
    for question in exercises(given):
        assert mark(question, str(question.answer)).right
        assert question.solution in read_out(worksheet(given))


def test_a_worksheet_holds_the_cost_of_hard_going_and_of_orders():
    orders = "Crowe has more orders at 2 s: open a door; move 6 ft (ice); reload"
    sheet = asked_on(scenario(crowe("move 12 ft (low crouch, uphill)", weapon={"name": "M16"}), events=[orders]))
    assert "1. move 12 ft (low crouch, uphill) [4 Actions for each 6 ft]" in sheet
    assert "2. open a door [3 Actions], once ordered" in sheet
    assert "3. move 6 ft (ice) [3 Actions for each 6 ft]" in sheet
    assert "4. reload [8 Actions]" in sheet
    assert "Each 6 feet moved is 1 Action" in sheet


def test_a_worksheet_in_rounds_gives_seconds_and_the_gaits():
    sheet = asked_on(scenario(crowe("open a door", "walk 25 m"), system="rounds"))
    assert "open a door [1.5 s]" in sheet
    assert "walk 10 m" in sheet


def test_a_worksheet_gives_exact_times_and_explains_a_wound():
    fight = scenario(crowe("move 60 ft"), events=["Crowe has 2 actions at 8/3 s", "Crowe down at Crowe step 1 + 1 s"])
    assert "Crowe changes to 2 Combat Actions at 2 2/3 s." in asked_on(fight)
    assert "Crowe goes down 1 s after Crowe finishes step 1." in asked_on(fight)
    assert "2 Combat Actions from Phase 2 on" in worksheet(rulescore.example("wounded"))


def test_who_fires_first_goes_by_the_first_shot_that_goes_off():
    dropped = scenario(
        crowe("aim 9 at Sentry", "snap shot at Sentry"),
        sentry("aim 8 at Crowe"),
        events=["Crowe drops the task at 1 s"],
    )
    race = exercises(dropped)[-1]
    assert (race.prompt, race.answer) == ("Who fires first: Crowe or Sentry?", "Crowe")


def test_who_fires_first_is_asked_only_of_enemies():
    squad = crowe("aim 2 at Sentry", side="Squad"), crowe("aim 3 at Sentry", side="Squad") | {"name": "Vega"}
    foe = sentry("aim 4 at Vega", side="Guards")
    assert exercises(scenario(*squad, foe))[-1].prompt == "Who fires first: Crowe or Sentry?"
    assert not any(question.rival for question in exercises(scenario(*squad, sentry())))


def test_a_worksheet_on_the_impulse_clock_gives_the_rule_for_it():
    rule = figures.rulebook()["P4"].ruling
    assert rule in asked_on(scenario(crowe("move 60 ft"), clock="impulses"))
    assert rule not in asked_on(scenario(crowe("move 60 ft")))


def test_a_race_of_standing_orders_is_worked_to_the_first_shots():
    race = exercises(rulescore.example("trail-ambush"))[-1]
    working = " ".join(note.words for note in race.working())
    assert ("(2.4 s)" in working, "48.8 s" in working) == (True, False)


def test_a_shot_that_waits_for_its_target_says_so():
    revolver = rulescore.example("revolver")
    question = exercises(revolver)[1]
    waiting = "Ash is out of sight from 9 s to 18 s, and cannot be shot at meanwhile."
    assert question.answer == 7
    assert waiting in [note.words for note in question.working()]
    assert waiting in read_out(worksheet(revolver))
    assert "Duck and you are out of sight" in asked_on(revolver)


def test_an_exercises_slider_names_its_unit_in_the_plural():
    assert exercises(rulescore.example("window"))[0].dial.label.endswith(", in Actions")
