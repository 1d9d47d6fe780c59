import json
import re
import shutil
from collections import Counter
from fractions import Fraction
from itertools import pairwise, product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulescore
from rulescore.campaign import folder
from rulescore.core.model import figures
from rulescore.core.model.problems import Mistake, ScenarioError
from rulescore.core.rules.odds import SHOOTER_MOVING
from rulescore.learn import course, drills, playback, puzzle
from rulescore.learn.definition import Definition
from rulescore.learn.marking import UsualError, mark
from rulescore.learn.player import character
from rulescore.learn.progress import Learner, learner_path, read_learner, save_learner
from rulescore.learn.question import TIE
from rulescore.learn.situation import situation
from rulescore.paths import NOTEBOOKS
from tests.story import AWKWARD_NAMES

CASES = Path(__file__).parents[1] / "cases"
TAUGHT = {each.topic: each for each in course.definitions(course.notebooks(NOTEBOOKS.parent))}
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
    "The dice": 87,
    "One more Action of aim": 20,
    "Your number": 53,
    "Waiting": 2,
    "Left standing": 60,
    "Firing sooner": 80,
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
        assert "To spend in" in playback.counters(varied.timeline, lane, playback.frames(varied.timeline, lane)[-1])
        assert varied.answer is not None


@pytest.mark.parametrize(
    ("topic", "answer", "slip"),
    [
        ("Use them or lose them", 8, UsualError.SAVING),
        ("Holding Actions back", 2, UsualError.SAVING),
        ("Snap shots and aim", 6, UsualError.TRIGGER),
        ("Aim on the move", 4, UsualError.MOVING),
        ("The dice", 86, UsualError.ZERO),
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
    assert words.index("So the cost of the shot drops to 2.") < words.index(
        "Both are paid for: 3 for the move, and then 2 more."
    )


def test_the_chance_of_being_left_standing_is_worked_from_the_shots():
    words = [note.words for note in asked("Left standing").working()]
    assert "Guard misses and Crowe hits, which ends with Guard down: 60% × 80% = 48%." in words
    assert "Guard misses and Crowe misses, which ends with nobody down: 60% × 20% = 12%." in words
    assert words[-1] == "So Crowe’s chance of being left standing is 48% + 12%."


def test_an_ending_that_comes_in_several_ways_is_given_no_false_product():
    duel = "[{name: Crowe, actions: 5, plan: [aim 1 at Guard (50%), aim 1 at Guard (50%)]}, {name: Guard, actions: 4}]"
    words = [note.words for note in Definition(f"find: standing\n---\ncombatants: {duel}").question().working()]
    assert "It ends with Guard down 75% of the time." in words


def test_a_roll_is_asked_with_what_to_look_up():
    question = asked("Your number")
    assert "figures for skill 4, the M16 with aim 5 and 240 ft (40 hexes). Add +0 for standing" in question.prompt
    assert question.solution == "The accuracy level is 18, so Crowe must roll 53 or under."
    assert asked("The dice").solution == "The rolls from 00 to 86 are 87 of the 100, so it is 87%."
    assert asked("One more Action of aim").solution == "It goes from 34% to 54%: up by 20."


@pytest.mark.parametrize("topic", ["Use them or lose them", "Holding Actions back"])
@pytest.mark.parametrize("player", [None, character({"actions": "1"}), character({"actions": "3"})])
def test_a_drill_that_holds_back_spends_less_than_there_is(topic, player):
    for number in range(40):
        question = drills.drill(TAUGHT[topic], "7", number, player)
        spent = int(re.search(r"only (\d+)", question.story)[1])
        assert spent < question.scenario.combatants[0].actions


def test_a_lead_is_not_said_to_be_a_whole_number_of_actions_long():
    said = "Vega finishes first, by 0.5 s, on Action 3 of Phase 1 (1.5 s), and Crowe is 2 Actions behind."
    assert asked("Who is first in Phases").solution == said


def test_a_slider_lets_a_second_aim_in():
    assert asked("What can be mixed").dial.question_at(Fraction(3)).answer == 2


def test_a_time_to_reckon_with_is_never_rounded():
    question = TAUGHT["The target vanishes"].question(player=character({"actions": "3"}))
    assert "3 Combat Actions of 2/3 s each" in situation(question.timeline).striptags()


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


characters = st.fixed_dictionaries(
    {
        "name": st.sampled_from(["Sentry", "Guard", *AWKWARD_NAMES]),
        "actions": st.integers(1, 24).map(str),
        "skill": st.integers(0, 20).map(str),
        "weapon": st.sampled_from(figures.weapon_names()),
        "athletics": st.integers(0, 20).map(str),
        "running": st.integers(0, 20).map(str),
        "quickdraw": st.sampled_from(["yes", "no"]),
    }
).map(character)


@pytest.mark.parametrize("topic", TAUGHT)
@settings(max_examples=12)
@given(st.integers(0, 9999), st.none() | characters)
def test_every_drill_has_exactly_one_right_answer(topic, seed, player):
    question = drills.drill(TAUGHT[topic], str(seed), 1, player)
    tries = question.choices or range(1 if question.find == "turn" else 0, 101)
    assert [each for each in tries if mark(question, str(each)).right] == [question.answer]
    again = drills.drill(TAUGHT[topic], str(seed), 1, player)
    assert (again.story, again.scenario) == (question.story, question.scenario)
    # The two steps of a split Phase take four Actions or five.
    if player and (topic != "What can be mixed" or player.actions > 4):
        hero = question.scenario.combatants[0]
        assert (hero.name, hero.actions, player.name in question.story) == (player.name, player.actions, True)
        assert "stands in" not in question.story
    if player and question.levels:
        assert (hero.skill, hero.weapon) == (player.skill, player.weapon)
        assert all(-2 <= level <= 28 for level in question.levels)


def test_a_drill_says_why_crowe_stands_in():
    question = drills.drill(TAUGHT["What can be mixed"], "7", 1, character({"name": "Zoë", "actions": "2"}))
    assert question.story.startswith("This question does not work with Zoë’s figures, so Crowe stands in.")


def test_no_drill_has_a_level_past_the_end_of_the_odds_table():
    levels = [level for seed in range(60) for level in drills.drill(TAUGHT["Your number"], str(seed), 1).levels]
    assert 20 < max(levels) <= 28


def test_the_working_divides_the_time_by_an_action():
    assert "3 s ÷ 0.4 s is 7.5. Only whole Actions count." in asked("The target vanishes").working()[-1].words


def test_the_conditions_that_lesson_6_lists_are_the_games():
    lesson = (NOTEBOOKS / "lessons/6-rolling-a-shot.ipynb").read_text(encoding="utf-8").replace("−", "-")
    listed = re.findall(r"\| (You are|Your target is|It is) (\w+) \| ([-+]\d+) \|", lesson)
    games = {each.name: each.figure for each in figures.shot_conditions().values()} | {"moving": SHOOTER_MOVING}
    assert len(listed) == 7
    for whose, condition, figure in listed:
        assert games[f"target {condition}" if "target" in whose else condition] == int(figure)


def test_drills_are_fresh_and_return_to_what_was_got_wrong():
    assert all(len({drills.drill(each, "7", n).scenario for n in range(30)}) > 5 for each in TAUGHT.values())
    among = list(TAUGHT.values())
    plain, owing = (
        Counter(drills.choose("7", n, among, owed).topic for n in range(300)) for owed in ({}, {"Gaits": 2})
    )
    assert set(plain) == set(TAUGHT)
    assert owing["Gaits"] > 4 * plain["Gaits"]


def test_the_puzzle_is_won_only_by_drawing_before_going_in():
    (text,) = course.written_in(NOTEBOOKS / "lessons/7-a-whole-fight.ipynb", ("Puzzle",))
    breach, wins = Definition(text), []
    for orders in product([order for _, order in puzzle.priced_orders(breach)], repeat=4):
        try:
            if not puzzle.why_lost(puzzle.attempt(breach, orders)):
                wins.append(orders)
        except Mistake:
            continue
    assert {orders[0] for orders in wins} == {"draw a pistol"}
    assert "Guard fires first" in puzzle.why_lost(puzzle.attempt(breach, puzzle.first_try(breach)))


def test_progress_saved_by_the_first_release_opens_whole(tmp_path):
    old = CASES / "saved-format-1/.rulescore/learner.json"
    learner_path(tmp_path).parent.mkdir()
    shutil.copy(old, learner_path(tmp_path))
    assert course.finished_lessons(tmp_path) == {"1-phases"}
    save_learner(tmp_path, read_learner(tmp_path))
    assert json.loads(learner_path(tmp_path).read_text()) == json.loads(old.read_text()) | {"answers": {}, "kept": {}}
    assert read_learner(tmp_path).owed.keys() <= TAUGHT.keys()


def test_progress_saved_with_eight_lessons_keeps_its_ticks(tmp_path):
    learner_path(tmp_path).parent.mkdir()
    shutil.copy(CASES / "eight-lessons-learner.json", learner_path(tmp_path))
    unticked = {path.stem for path in course.notebooks(tmp_path)} - course.finished_lessons(tmp_path)
    assert unticked == {"5-your-phase", "6-rolling-a-shot", "9-you-play", "drills", "exercises"}


@pytest.mark.parametrize(("saved", "lessons"), [("finished", 11), ("half-finished", 5)])
def test_progress_saved_by_0_3_0_keeps_its_ticks(tmp_path, saved, lessons):
    learner_path(tmp_path).parent.mkdir()
    shutil.copy(CASES / f"0.3.0-{saved}-learner.json", learner_path(tmp_path))
    assert course.finished_lessons(tmp_path) == {path.stem for path in course.notebooks(tmp_path)[:lessons]}


def test_a_tick_saved_by_name_follows_its_lesson_to_a_new_number(tmp_path):
    save_learner(tmp_path, Learner(lessons={"5-moving-in-rounds": 1}))
    assert course.finished_lessons(tmp_path) == {"10-moving-in-rounds"}


def test_each_lesson_leads_to_the_next_and_the_fight_comes_before_rounds(tmp_path):
    lessons = [path for path in course.notebooks(tmp_path) if path.stem[0].isdigit()]
    for number, (lesson, following) in enumerate(pairwise(lessons), 1):
        text = lesson.read_text(encoding="utf-8")
        assert (lesson.stem.startswith(f"{number}-"), f"# {number}. " in text) == (True, True)
        assert f"]({following.name})" in text
    in_rounds = [path.stem for path in lessons if "system: rounds" in path.read_text(encoding="utf-8")]
    assert [path.stem for path in lessons[-3:]] == ["9-you-play", *in_rounds]


def test_a_campaign_with_the_old_numbers_ends_with_one_course_and_keeps_its_edits(tmp_path, monkeypatch):
    old, home = shutil.copytree(NOTEBOOKS, tmp_path / "old"), tmp_path / "home"
    for new, was in (("10-moving", "5-moving"), ("11-acting", "6-acting")):
        text = (old / f"lessons/{new}-in-rounds.ipynb").read_text(encoding="utf-8")
        (old / f"lessons/{new}-in-rounds.ipynb").unlink()
        (old / f"lessons/{was}-in-rounds.ipynb").write_text(text.replace("# 1", "# "), encoding="utf-8")
    with monkeypatch.context() as earlier:
        earlier.setattr(folder, "NOTEBOOKS", old)
        folder.lay_out(home)
    edited = home / "notebooks/lessons/5-moving-in-rounds.ipynb"
    edited.write_text(edited.read_text(encoding="utf-8").replace("the sentry", "the ogre"), encoding="utf-8")

    (remark,) = folder.lay_out(home)
    assert "Kept your notebooks/lessons/10-moving-in-rounds.ipynb" in remark
    assert "the ogre" in edited.with_stem("10-moving-in-rounds").read_text(encoding="utf-8")
    listed = [path.name for path in course.notebooks(home) if "-new-" not in path.name]
    assert (listed, folder.lay_out(home)) == ([path.name for path in course.notebooks(tmp_path)], [])


def test_counters_move_from_the_pool_to_the_task_or_are_lost():
    timeline = rulescore.simulate(rulescore.example("window"))
    lane = timeline.lanes[0]
    boards = [playback.counters(timeline, lane, frame).striptags() for frame in playback.frames(timeline, lane)]
    assert "5 left" in boards[0]
    assert "1111126 of 6 Actions, done" in boards[7]
    assert "Lost22224" in boards[-1]
