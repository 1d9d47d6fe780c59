"""Reading, spelling and completing are one description, so they cannot disagree."""

from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulescore.core.edits import plans
from rulescore.core.model import figures
from rulescore.core.model.combatant import Combatant, Weapon
from rulescore.core.model.event import Change, Event, EventKind
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import (
    UNTIMED,
    Act,
    Among,
    Effect,
    Gait,
    Heading,
    Load,
    Mark,
    Measure,
    Moment,
    Move,
    Posture,
    Price,
    Shot,
    Step,
    Turn,
    Unread,
    Verb,
    Wait,
    Way,
)
from rulescore.core.model.words import name_key
from rulescore.core.notation import event_reader, grammar, step_reader
from rulescore.core.notation.completing import completions
from rulescore.core.notation.forms import synonyms
from rulescore.core.notation.offers import with_hints
from rulescore.core.notation.spelling import respell, respell_event
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.check import check
from tests.story import add_event, crowe, person, scenario

from .test_meaning import LABELS

FIGHT = scenario(
    crowe("kick open a door", "mark Door opens", side="Police", position="0 m", weapon="M16A1", sidearm="M1911A1"),
    person("Doc Vega", "duck", "aim 2 at Crowe", actions=4, side="Robbers", position="9 m"),
    events=["mark Alarm"],
    costs={"crawl under the wire": 9, "fire a flare": 3},
)
ACCEPTED = {"step": step_reader.accepted, "event": event_reader.accepted}

AMOUNTS = st.fractions(Fraction(1, 8), 500, max_denominator=12)
COUNTS = st.integers(1, 40)
PRICES = st.builds(Price, AMOUNTS, st.sampled_from(["s", "actions"]))
DISTANCES = st.builds(Measure, AMOUNTS, st.sampled_from(["ft", "m", "hexes"]))


def maybe(values):
    return st.none() | values


def conditions(listed):
    rows = st.lists(st.sampled_from(list(listed.values())), max_size=3, unique_by=lambda row: row.group)
    return rows.map(lambda chosen: tuple(row.name for row in chosen))


def moments(name, label):
    delays = st.just(Fraction(0)) | AMOUNTS
    return (
        st.builds(Moment, delays)
        | st.builds(Moment, COUNTS.map(lambda turns: Fraction(2 * turns)), turn=st.just(Turn.PHASE))
        | st.builds(Moment, delays, st.just(name), maybe(COUNTS))
        | st.builds(Moment, delays, st.just(name), like=st.just(Step("kneel", Act("kneel"))))
        | st.builds(Moment, delays, mark=st.just(label))
    )


def any_step(name, side, label, gun):
    ways = st.sampled_from([Way.TOWARD, Way.AWAY])
    how = {"going": conditions(figures.hard_going()), "price": maybe(PRICES)}
    on_foot = st.sampled_from([gait for gait in Gait if gait != Gait.DRIVE])
    moves = (
        st.builds(Move, on_foot, DISTANCES, heading=maybe(st.builds(Heading, ways, maybe(st.just(name)))), **how)
        | st.builds(Move, on_foot, st.none(), heading=st.just(Heading(Way.TO, name)), **how)
        | st.builds(Move, on_foot, DISTANCES, label=st.just(label), **how)
    )
    drives = st.builds(Move, st.just(Gait.DRIVE), DISTANCES, speed=st.builds(Measure, AMOUNTS, st.just("mph")), **how)
    odds = {
        "hold": st.booleans(),
        "range": maybe(DISTANCES),
        "conditions": conditions(figures.shot_conditions()),
        "chance": maybe(st.fractions(0, 1, max_denominator=99)),
    }
    deeds = (
        st.builds(Shot, st.just(name), aim=COUNTS, burst=st.just(True), burst_of=maybe(COUNTS), **odds)
        | st.builds(
            Shot, st.just(name), st.sampled_from([Verb.SNAP, Verb.ATTACK]), times=COUNTS, physical=st.booleans(), **odds
        )
        | st.builds(Load, COUNTS, st.booleans(), maybe(PRICES), maybe(PRICES))
        | st.builds(Load, price=maybe(PRICES))
        | st.builds(
            Act,
            st.just(label),
            PRICES,
            maybe(st.frozensets(st.sampled_from(["hands", "legs"]))),
            maybe(st.sampled_from(Effect)),
        )
        | st.builds(Act, st.sampled_from([row.name for row in figures.actions().values()]))
        | st.builds(Act, st.just("draw a pistol"), gun=st.just(gun))
    )
    until = maybe(moments(name, label))
    orders = st.one_of(
        st.builds(Shot, st.just(whom), aim=COUNTS, keep_firing=st.just(True), among=st.just(among), until=until, **odds)
        for among, whom in ((Among.ONE, name), (Among.SIDE, side), (Among.ENEMY, ""))
    )
    pauses = st.builds(Wait, moments(name, label)) | st.builds(Wait, seconds=AMOUNTS)
    still = orders | pauses | st.builds(Mark, st.just(label), st.just(Fraction(0)) | AMOUNTS)
    blank = st.just("")
    return (
        st.builds(Step, blank, deeds, maybe(moves))
        | st.builds(Step, blank, still)
        | st.builds(Step, blank, move=moves | drives)
    )


def words_for(name, side, label, gun):
    who = Combatant(name, side=side, weapon=Weapon(gun), plan=(Step("", Mark(label)),))
    return Vocabulary.of(Scenario(combatants=(who,)))


NAMES = st.lists(LABELS, min_size=4, max_size=4, unique_by=lambda text: name_key(text).strip('"“”'))


@given(NAMES, st.data())
def test_a_step_that_is_spelled_reads_back_as_the_same_step(names, data):
    step = data.draw(any_step(*names))
    assert replace(step_reader.read_step(respell(step, words_for(*names)).text, words_for(*names)), text="") == step


@given(NAMES, st.sampled_from(EventKind), st.data())
def test_so_does_an_event(names, kind, data):
    name, side, label, _ = names
    details = {
        EventKind.MARK: {"subject": st.just(label), "at": moments(name, label) | st.just(UNTIMED)},
        EventKind.ACTIONS: {"actions": st.integers(0, 9)},
        EventKind.TO_HIT: {"to_hit": st.integers(-9, 9)},
        EventKind.GO_ON: {"figure": st.sampled_from([Change("aim", 6), Change("burst_of", 3)])},
        EventKind.CHANGE: {"change": st.just(Change("skill", 4))},
        EventKind.POSTURE: {"posture": st.sampled_from(Posture)},
        EventKind.POSITION: {"position": DISTANCES},
        EventKind.NEW_ORDERS: {"steps": st.lists(any_step(*names), max_size=2).map(tuple)},
    }
    given_ = {"subject": st.sampled_from([name, side]), "at": moments(name, label)} | details.get(kind, {})
    event = data.draw(st.builds(Event, st.just(""), st.just(kind), **given_))
    read = event_reader.read_event(respell_event(event, words_for(*names)).text, words_for(*names))
    assert replace(read, text="", steps=tuple(replace(step, text="") for step in read.steps)) == event


@settings(max_examples=60)
@given(st.sampled_from(["step", "event"]), st.data())
def test_every_completion_is_accepted_or_leads_to_one_that_is(start, data):
    words, text = Vocabulary.of(FIGHT), ""
    for _ in range(8):
        offered = completions(text, words, start)
        assert offered or ACCEPTED[start](text, words)
        for each in offered:
            last = each.text.rpartition(": ")[2]
            assert ACCEPTED["step" if last != each.text else start](last, words) or not each.whole
        if not offered:
            break
        chosen = data.draw(st.sampled_from(offered))
        text = chosen.text
        if data.draw(st.booleans()):
            assert completions(text.rstrip()[:-1], words, start) or chosen.whole


def tapped(start, *labels):
    text = ""
    for label in labels:
        (text,) = {each.text for each in completions(text, Vocabulary.of(FIGHT), start) if each.label == label}
    return text


@pytest.mark.parametrize(
    ("start", "taps", "line"),
    [
        ("step", "aim|3 at|Doc Vega|(burst of|3)|(50%)", "aim 3 at Doc Vega (burst of 3, 50%)"),
        (
            "step",
            "keep firing at|any|Robbers|with aim|2|until|Alarm",
            "keep firing at any Robbers with aim 2 until Alarm",
        ),
        ("step", "reload|while|advancing|12 ft|(uphill)", "reload while advancing 12 ft (uphill)"),
        ("step", "wait|for|Crowe|to|kick open a door", "wait for Crowe to kick open a door"),
        ("step", "mark|Grenade explodes|in|4 s", "mark Grenade explodes in 4 s"),
        ("step", "draw|the M1911A1", "draw the M1911A1"),
        ("step", "fire a flare", "fire a flare"),
        ("event", "Robbers|surrenders|at|Door opens|+|2 s", "Robbers surrenders at Door opens + 2 s"),
        ("event", "Crowe|has|-2 to hit|at|phase|3", "Crowe has -2 to hit at phase 3"),
        ("event", "Crowe|has new orders|at|2 s|:|go prone", "Crowe has new orders at 2 s: go prone"),
    ],
)
def test_a_line_can_be_built_by_taps_alone(start, taps, line):
    assert tapped(start, *taps.split("|")) == line


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("ai", "aim "),
        ("aim 3 at veg", "aim 3 at Doc Vega"),
        ("move 17", "move 17 ft"),
        ("wait 1", "wait 1 s"),
        ("door", "kick open a door"),
        ("aim 3 at Crowe (dusk, sm", "aim 3 at Crowe (dusk, smoke)"),
        ("duck; rel", "duck; reload"),
    ],
)
def test_a_half_typed_word_is_finished_first(typed, first):
    assert completions(typed, Vocabulary.of(FIGHT))[0].text == first


def test_nobody_is_offered_as_their_own_target():
    assert [each.label for each in completions("attack ", Vocabulary.of(FIGHT), who="Crowe")] == ["Doc Vega"]


PIECES = "aim 3 at|shoot|Vgea|Doc Vega|Crowe|Crow|move|12|ft|toward|him|wait for|step 9|Alram|(2 s)|(dsk)|down|at|2 s"


@given(st.lists(st.sampled_from([*PIECES.split("|"), "has new orders at 1 s:", "to duk"]), min_size=1, max_size=5))
def test_every_suggestion_mends_its_line(pieces):
    typed = " ".join(pieces)
    for put in (lambda line: plans.set_step(FIGHT, 0, 0, line), lambda line: add_event(FIGHT, line)):
        fight = put(typed)
        for problem in with_hints(fight, check(fight)):
            assert [(hint, check(put(hint))) for hint in problem.hints if check(put(hint))] == []


def test_every_synonym_is_of_words_that_the_grammar_or_the_action_table_has():
    forms = [*grammar.STEPS, *grammar.EVENTS, grammar.MOMENT, grammar.SOMEONE, grammar.ANY_OF_A_SIDE, grammar.MOVING]
    wordings = [phrase.pattern for form in forms for phrase in (*form.heads, *form.clauses)]
    wordings += ["forward back", *(row.name for row in figures.actions().values())]
    assert [words for words in synonyms() if not any(f" {words} " in f" {each} " for each in wordings)] == []


def test_a_label_may_be_written_below_its_use_and_wins_over_a_deed():
    fight = scenario(crowe("wait until sentry fires"), person("Sentry", "mark Sentry fires in 2 s", actions=3))
    assert fight.combatants[0].plan[0].moment == Moment(mark="sentry fires")


@pytest.mark.parametrize("line", ["mark Alarm at 6 s", "mark Alarm in 4", "mark Alarm 6 s"])
def test_a_slip_in_a_marks_time_is_no_part_of_its_label(line):
    assert not isinstance(step_reader.read_step(line, Vocabulary()).act, Mark)


def test_an_event_with_no_moment_takes_the_one_given_and_says_so():
    words = Vocabulary.of(FIGHT)
    assert isinstance(event_reader.read_event("Crowe leaves", words).unread, Unread)
    assert event_reader.read_event("Crowe leaves", words, Moment(Fraction(3))).text == "Crowe leaves at 3 s"
