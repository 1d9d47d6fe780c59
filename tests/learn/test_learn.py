import json
import shutil
from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulescore
from rulescore.learn import course, drills, puzzle
from rulescore.learn.definition import Definition
from rulescore.learn.marking import UsualError, mark
from rulescore.learn.progress import learner_path, read_learner, save_learner
from rulescore.learn.question import TIE
from rulescore.model import figures
from rulescore.model.problems import Mistake, ScenarioError
from rulescore.model.scenario import Combatant
from rulescore.paths import NOTEBOOKS
from rulescore.views import playback
from rulescore.views.situation import situation

from ..story import AWKWARD_NAMES

TAUGHT = {each.topic: each for each in course.definitions(NOTEBOOKS.parent)}
# Worked from the rules page, in lesson order.
ANSWERS = {
    "Use them or lose them": 5,
    "Holding Actions back": 3,
    "Who is first in Phases": "Vega",
    "Long tasks": 4,
    "What things cost": 8,
    "Snap shots and aim": 4,
    "Changing your mind": 5,
    "The target vanishes": 7,
    "Who fires first": "Crowe",
    "Aim on the move": 2,
    "What can be mixed": 0,
    "One action a round": 2,
    "Gaits": 3,
    "Dodging": 3,
    "Driving": 4,
    "Acts on the move": 2,
    "Drawing": 3,
    "Loading": 3,
    "A weapon’s Rate": 3,
    "Short steps": 3,
    "Long feats": 3,
    "Who is first in Rounds": TIE,
    "Waiting": 2,
    "Left standing": 60,
    "Firing sooner": 80,
}
WINDOW = "---\ncombatants: [{name: Crowe, actions: 5, plan: [climb through a window]}]"


def asked(topic):
    return TAUGHT[topic].question()


def test_every_rule_of_the_games_text_is_taught():
    text = {rule.id for rule in figures.rulebook().values() if rule.text}
    assert {"P1", "R9"} <= text <= {asked(topic).rule for topic in TAUGHT}
    assert list(TAUGHT) == list(ANSWERS)


@pytest.mark.parametrize(("topic", "answer"), ANSWERS.items())
def test_each_lesson_question_rightly_and_wrongly(topic, answer):
    question = asked(topic)
    wrong = mark(question, next(each for each in question.choices or ["40"] if each != answer))
    assert (question.answer, mark(question, str(answer)).right, wrong.right) == (answer, True, False)
    assert str(answer).removeprefix("A ") in wrong.words
    assert "usual mistake" not in wrong.words
    assert question.working()


@pytest.mark.parametrize("topic", TAUGHT)
def test_every_position_of_a_lessons_slider_can_be_played(topic):
    dial = asked(topic).dial
    for place in range(int((dial.high - dial.low) / dial.step) + 1):
        varied = dial.question_at(dial.low + place * dial.step)
        lane = varied.timeline.lane(varied.about.who)
        assert "pool" in playback.counters(varied.timeline, lane, playback.frames(varied.timeline, lane)[-1])
        assert varied.answer is not None


@pytest.mark.parametrize(
    ("topic", "answer", "slip"),
    [
        ("Use them or lose them", 8, UsualError.SAVING),
        ("Holding Actions back", 2, UsualError.SAVING),
        ("Snap shots and aim", 6, UsualError.TRIGGER),
        ("Aim on the move", 4, UsualError.MOVING),
        ("Drawing", 2, UsualError.DRAW),
        ("Short steps", 2, UsualError.PACKING),
    ],
)
def test_a_usual_mistake_is_named(topic, answer, slip):
    assert slip in mark(asked(topic), str(answer)).words


@pytest.mark.parametrize("typed", ["", "  ", "banana", "-1", "2.5", "2 or 3", "0", "<b>", "9" * 99])
def test_nonsense_is_not_marked(typed):
    with pytest.raises(Mistake, match="Type a whole number from 1 up"):
        mark(asked("Holding Actions back"), typed)


@pytest.mark.parametrize("typed", ["3", " Phase 3 ", "three", "in phase 3."])
def test_an_answer_may_be_in_words(typed):
    assert mark(asked("Holding Actions back"), typed).right


@pytest.mark.parametrize("topic", ["Changing your mind", "The target vanishes", "Aim on the move"])
def test_the_working_never_speaks_of_an_aim_that_was_not_reached(topic):
    question = asked(topic)
    planned = question.result.source.act.aim
    assert question.answer < planned
    assert not any(f"aim of {planned}" in note.words for note in question.working())


def test_the_working_explains_a_capped_aim():
    words = [note.words for note in asked("Aim on the move").working()]
    assert words.index("So the cost of the shot drops to 2.") < words.index("Both are paid for, movement first: 3 + 2.")


def test_a_slider_lets_a_second_aim_in():
    assert asked("What can be mixed").dial.question_at(Fraction(3)).answer == 2


def test_a_time_to_reckon_with_is_never_rounded():
    question = TAUGHT["The target vanishes"].question(player=Combatant("Crowe", actions=3))
    assert "3 Combat Actions of 2/3 s each" in situation(question.timeline)


@pytest.mark.parametrize(
    ("settings_text", "told"),
    [
        ("fnd: aim", 'Did you mean "find"'),
        ("find: aims", 'Did you mean "aim"'),
        ("rule: P99", 'no rule "P99"'),
        ("topic: A\nstory: He says: go", "line 2"),
        ("find: first", "go together"),
        ("about: Crowe step 2", "only 1 step"),
        ("about: Vega step 1", "Vega"),
        ("values: {feet: 6}", "wrong shape"),
        ("values: {feet: [9 to 1]}", "not a usable range"),
        ("values: {feet: [1 to 9 by 0]}", "not a usable range"),
        ("slider: {feet: Feet}", "cannot be slid"),
        ("", "starts with its settings"),
    ],
)
def test_a_badly_written_question_says_what_to_mend(settings_text, told):
    with pytest.raises(ScenarioError, match=told):
        Definition(f"{settings_text}\n{WINDOW}").question()


def test_a_mistake_in_the_scenario_gives_its_line_in_the_question():
    with pytest.raises(ScenarioError, match="line 4"):
        Definition("topic: A\nrule: P2\n" + WINDOW.replace("5", "five hundred")).question()


characters = st.builds(
    Combatant,
    st.sampled_from(["Sentry", "Guard", *AWKWARD_NAMES]),
    actions=st.integers(1, 24),
    athletics=st.integers(0, 20),
    running=st.integers(0, 20),
    quickdraw=st.booleans(),
    side=st.just(""),
)


@pytest.mark.parametrize("topic", TAUGHT)
@settings(max_examples=12)
@given(st.integers(0, 9999), st.none() | characters)
def test_every_drill_has_exactly_one_right_answer(topic, seed, player):
    question = drills.drill(TAUGHT[topic], str(seed), 1, player)
    tries = question.choices or range(1 if question.find == "turn" else 0, 101)
    assert [each for each in tries if mark(question, str(each)).right] == [question.answer]
    again = drills.drill(TAUGHT[topic], str(seed), 1, player)
    assert (again.story, again.scenario) == (question.story, question.scenario)
    if player:
        hero = question.scenario.combatants[0]
        assert (hero.name, hero.actions, player.name in question.story) == (player.name, player.actions, True)


def test_drills_are_fresh_and_return_to_what_was_got_wrong():
    assert all(len({drills.drill(each, "7", n).scenario for n in range(30)}) > 5 for each in TAUGHT.values())
    among = list(TAUGHT.values())
    plain, owing = (
        Counter(drills.choose("7", n, among, owed).topic for n in range(300)) for owed in ({}, {"Gaits": 2})
    )
    assert set(plain) == set(TAUGHT)
    assert owing["Gaits"] > 4 * plain["Gaits"]


def test_the_puzzle_is_won_only_by_drawing_before_going_in():
    (text,) = course.written_in(NOTEBOOKS / "lessons/7-a-whole-fight.ipynb", (course.PUZZLE,))
    breach, wins = Definition(text), []
    for orders in product([order for _, order in puzzle.priced_orders(breach)], repeat=4):
        try:
            if puzzle.attempt(breach, orders).won:
                wins.append(orders)
        except Mistake:
            continue
    assert {orders[0] for orders in wins} == {"draw a pistol"}
    assert "Guard fires first" in puzzle.attempt(breach, puzzle.first_try(breach)).words


def test_progress_saved_by_the_first_release_opens_whole(tmp_path):
    old = next((Path(__file__).parents[1] / "cases").rglob("learner.json"))
    learner_path(tmp_path).parent.mkdir()
    shutil.copy(old, learner_path(tmp_path))
    assert course.finished_lessons(tmp_path) == {"1-phases"}
    save_learner(tmp_path, read_learner(tmp_path))
    assert json.loads(learner_path(tmp_path).read_text()) == json.loads(old.read_text()) | {"answers": {}}
    assert read_learner(tmp_path).owed.keys() <= TAUGHT.keys()


def test_counters_move_from_the_pool_to_the_task_or_are_lost():
    timeline = rulescore.simulate(rulescore.example("window"))
    lane = timeline.lanes[0]
    boards = [playback.counters(timeline, lane, frame).striptags() for frame in playback.frames(timeline, lane)]
    assert "5 left" in boards[0]
    assert "1111126 of 6 Actions, done" in boards[7]
    assert "Lost22224" in boards[-1]
