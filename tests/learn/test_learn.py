from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulescore
from rulescore.learn import course, puzzle
from rulescore.learn.exercises import exercises, worksheet
from rulescore.learn.question import SLIPS, mark
from rulescore.learn.setting import Setting
from rulescore.rules import figures
from rulescore.rules.problems import Mistake
from rulescore.rules.scenario import Combatant
from rulescore.views import playback

from ..story import AWKWARD_NAMES, crowe, scenario

TAUGHT = [question for lesson in course.LESSONS for question in course.lesson_questions(lesson)]
# Worked from the rules page, in lesson order.
ANSWERS = [5, 3, 4, 8, 4, 5, 7, 2, 0, 2, 3, 3, 4, 2, 3, 3, 3, 3, 3, 2]


def test_every_rule_of_the_games_text_is_taught_and_drilled():
    text = {rule.id for rule in figures.rulebook().values() if rule.text}
    assert text == {f"P{n}" for n in (1, 2, 3, 5, 6, 7, 8, 9)} | {f"R{n}" for n in range(1, 10)}
    assert text <= {question.rule for question in TAUGHT}
    assert text == {course.drill(topic, "seed", 1).rule for topic in course.TOPICS}


@pytest.mark.parametrize(
    ("question", "answer"), list(zip(TAUGHT, ANSWERS, strict=True)), ids=lambda each: getattr(each, "rule", each)
)
def test_each_lesson_question_rightly_and_wrongly(question, answer):
    right, wrong = mark(question, str(answer)), mark(question, str(answer + 20))
    assert (right.right, wrong.right) == (True, False)
    assert f" {answer}" in wrong.words
    assert question.working()


@pytest.mark.parametrize("question", TAUGHT, ids=lambda question: question.rule)
def test_every_position_of_a_lessons_slider_can_be_played(question):
    slider = question.slider
    for place in range(int((slider.high - slider.low) / slider.step) + 1):
        varied = question.varied(slider.low + place * slider.step)
        lane = varied.timeline.lane(varied.who)
        assert "pool" in playback.counters(varied.timeline, lane, playback.frames(varied.timeline, lane)[-1])
        assert varied.solution().endswith(".")


@pytest.mark.parametrize(
    ("topic", "answer", "slip"),
    [
        ("Use them or lose them", 8, "saving"),
        ("Holding Actions back", 2, "saving"),
        ("Snap shots and aim", 6, "trigger"),
        ("Aim on the move", 4, "moving"),
        ("Drawing", 2, "draw"),
        ("Short steps", 2, "packing"),
    ],
)
def test_a_usual_mistake_is_named(topic, answer, slip):
    question = course.TOPICS[topic](Setting())
    assert SLIPS[slip] in mark(question, str(answer)).words
    assert "usual mistake" not in mark(question, "40").words


@pytest.mark.parametrize(
    "typed", ["", "  ", "banana", "-1", "2.5", "2 or 3", "0", "<b>", "9" * 5000], ids=lambda t: t[:8]
)
def test_nonsense_is_not_marked(typed):
    assert mark(TAUGHT[1], typed).right is None


@pytest.mark.parametrize("typed", ["3", " Phase 3 ", "three", "in phase 3."])
def test_an_answer_may_be_in_words(typed):
    assert mark(TAUGHT[1], typed).right


characters = st.builds(
    Combatant,
    st.sampled_from(["Sentry", "Guard", *AWKWARD_NAMES]),
    actions=st.integers(1, 24),
    athletics=st.integers(0, 20),
    running=st.integers(0, 20),
    quickdraw=st.booleans(),
    side=st.just(""),
)


@pytest.mark.parametrize("topic", course.TOPICS)
@settings(max_examples=30)
@given(st.integers(0, 9999), st.none() | characters)
def test_every_drill_has_exactly_one_right_answer(topic, seed, who):
    question = course.drill(topic, str(seed), 1, who)
    assert [n for n in range(100) if mark(question, str(n)).right] == [question.answer]
    again = course.drill(topic, str(seed), 1, who)
    assert (again.story, again.scenario) == (question.story, question.scenario)


def test_drills_are_fresh_and_return_to_what_was_got_wrong():
    topics = [*course.TOPICS]
    assert all(len({course.drill(topic, "7", n).scenario for n in range(40)}) > 8 for topic in topics)
    plain, owing = (Counter(course.topic_for("7", n, topics, owed) for n in range(300)) for owed in ({}, {"Gaits": 2}))
    assert set(plain) == set(topics)
    assert owing["Gaits"] > 4 * plain["Gaits"]


def test_the_puzzle_is_won_only_by_drawing_before_going_in():
    wins = []
    for orders in product(puzzle.ORDERS, repeat=4):
        try:
            wins += [orders] * puzzle.attempt(orders).won
        except Mistake:
            continue
    assert wins
    assert all(orders[0] == puzzle.DRAW for orders in wins)
    assert "The guard fires first" in puzzle.attempt(puzzle.OBVIOUS).words


def test_a_time_to_reckon_with_is_never_rounded():
    question = course.TOPICS["The target vanishes"](Setting(Combatant("Crowe", actions=3)))
    assert "Actions takes 2/3 s" in question.story
    fight = scenario(crowe("move 60 ft"), events=["Crowe has 2 actions at 8/3 s", "Crowe down at Crowe step 1 + 1 s"])
    sheet = worksheet(fight)
    assert "Crowe changes to 2 Combat Actions at 2 2/3 s." in sheet
    assert "Crowe goes down 1 s after Crowe finishes step 1." in sheet


def test_the_working_explains_a_capped_aim_and_a_wound():
    words = [note.words for note in course.TOPICS["Aim on the move"](Setting()).working()]
    assert words.index("So the cost of the shot drops to 2.") < words.index("Both are paid for, movement first: 3 + 2.")
    assert "2 Combat Actions from Phase 2 on" in worksheet(rulescore.example("wounded"))


def test_a_slider_shows_a_second_aim_let_in_and_a_guard_cut_short():
    assert course.TOPICS["What can be mixed"](Setting()).varied(Fraction(3)).answer == 2
    assert "Guard went down at" in puzzle.first_try().varied(Fraction(12)).aftermath()


def test_a_scenario_becomes_an_exercise_and_a_worksheet():
    questions = exercises(rulescore.example("aim-on-the-move"))
    assert [question.answer for question in questions] == [2, 0, 2, 2, 4]
    assert SLIPS["moving"] in mark(questions[2], "4").words
    asked, key = worksheet(rulescore.example("aim-on-the-move")).split("Answer key")
    assert "The shot has aim 2." in key
    assert questions[2].prompt in asked
    assert "The shot has aim" not in asked


def test_counters_move_from_the_pool_to_the_task_or_are_lost():
    timeline = rulescore.simulate(rulescore.example("window"))
    lane = timeline.lanes[0]
    boards = [playback.counters(timeline, lane, frame).striptags() for frame in playback.frames(timeline, lane)]
    assert "5 left" in boards[0]
    assert "1111126 of 6 Actions, done" in boards[7]
    assert "Lost22224" in boards[-1]
