"""A step means what it says, or is refused."""

from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rulescore
from rulescore.core.edits import plans, roster
from rulescore.core.files.scenario_reader import read_draft
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Act, Gait, Measure, Moment, Move, Price, Shot, Step, Wait
from rulescore.core.model.words import name_key, tidy
from rulescore.core.notation.offers import with_hints
from rulescore.core.notation.spelling import respell
from rulescore.core.notation.step_reader import read_step
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.check import check
from tests.story import complaint, crowe, ends, person, play, rounds, scenario, sentry, statuses, text_of, understood

WORDS = Vocabulary.of(scenario(crowe(weapon="M16"), person("Guard", actions=4)))

SAID_AND_MEANT = {
    "aim for 3 at Guard": "aim 3 at Guard",
    "aim at Guard for 3 actions": "aim 3 at Guard",
    "aim 3 CA at Guard": "aim 3 at Guard",
    "aim 3 at Guard.": "aim 3 at Guard",
    "aim at Guard (3 actions)": "aim 3 at Guard",
    "shoot Guard with aim 2 at 40 m": "aim 2 at Guard from 40 m",
    "take a snap shot at Guard from the hip": "snap shot at Guard (from the hip)",
    "attack Guard twice": "attack Guard 2 times",
    "attack Guard x3": "attack Guard 3 times",
    "stab Guard": "attack Guard (physical)",
    "move 12 ft to the door": "move 12 ft to the door",
    "move to the stairs 12 ft": "move 12 ft to the stairs",
    "move 12 ft uphill": "move 12 ft (uphill)",
    "walk 12 ft through light brush to the gate": "walk 12 ft to the gate (light brush)",
    "move 12 ft up the stairs": "move 12 ft (stairs)",
    "move 6′": "move 6 ft",
    "run 30 ft": "sprint 30 ft",
    "run 200 m (3 s)": "sprint 200 m (3 s)",
    "crawl 2 hexes": "move 2 hexes (belly crawl)",
    "drive 300 m to the bridge at 60 km/h": "drive 300 m to the bridge at 60 km/h",
    "aim 2 at Guard while running 12 ft": "aim 2 at Guard while sprinting 12 ft",
    "reload my M16 (3 s)": "reload the M16 (3 s)",
    "change magazines": "reload",
    "load 3 rounds": "load 3 cartridges",
    "go from prone to standing": "stand up from prone",
    "hit the dirt": "go prone",
    "wait until Guard has fired": "wait until Guard fires",
    "wait until the end of phase 2": "wait until phase 3",
    "wait a phase": "wait 2 s",
    "wait for phase 2": "wait until phase 2",
    "wait for Guard to fire": "wait until Guard fires",
}


@pytest.mark.parametrize(("said", "meant"), SAID_AND_MEANT.items())
def test_everyday_words_are_understood(said, meant):
    assert understood(said, WORDS) == meant


@pytest.mark.parametrize(
    "text",
    [
        "move the crate (3 s)",
        "run the pump (3 s)",
        "load the truck (9 s)",
        "fire up the engine (2 s)",
        "draw the curtains (2 s)",
        "go through his pockets (6 s)",
        "stop and listen (2 s)",
        "dodge the question (1 s)",
        "shout at Guard (1 s)",
        "hit the switch (1 s)",
        "bolt the door (2 s)",
        "first step (2 s)",
        "running repairs (9 s)",
        "guard the door (3 s)",
        "enter the code (3 s)",
        "pay out 10 m of cable (6 s)",
    ],
)
def test_an_act_that_only_starts_like_a_rule_is_an_act(text):
    timeline = play(crowe(text, weapon={"name": "M16", "drawn": "no"}))
    assert isinstance(timeline.steps[0].source.act, Act)
    assert timeline.steps[0].status == "done"
    assert timeline.steps[0].notes == ()


VERBS = ["aim at", "shoot", "fire at", "open fire on", "take a shot at", "quickly shoot", "turn and shoot", "attack"]
VERBS += ["shoots", "fired at", "aiming at", "I shoot", "Crowe fires at"]
SHOTS = st.builds("{} {}".format, st.sampled_from(VERBS), st.sampled_from(["Guard", "the guard", "Gaurd", "him"]))
LOADS = st.sampled_from(["reload the M16", "load", "load 5", "swap mags", "duck and reload", "reload my piece"])
LOADS |= st.sampled_from(["reloads", "Crowe reloaded", "duck and change magazines"])
MOVES = st.builds(
    "{} {}".format,
    st.sampled_from(["run", "move", "crawl", "sprint", "advance", "runs", "Crowe moves", "turn and run"]),
    st.sampled_from(["20 m", "to the door", "forward", "6 ft left"]),
)
TIMES = st.sampled_from(["", " (3 s)", " (2 actions)", " (1 round, hands)"])
LOOKALIKES = st.builds("{}{}".format, SHOTS | LOADS | MOVES, TIMES)


@given(LOOKALIKES)
def test_nothing_that_reads_as_a_shot_a_load_or_a_move_is_a_plain_act(text):
    assert not isinstance(read_step(text, WORDS).act, Act)


def hints_for(*plan, events=()):
    draft = read_draft(text_of(crowe(*plan, weapon="M16"), sentry("open a door"), events=events).encode(), "a")
    return [problem.hints for problem in with_hints(draft, check(draft))]


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("load (5 rounds)", "load 5 cartridges"),
        ("shoot Sentry (2 s)", "aim 2 s at Sentry"),
        ("aim 3 at Sentri from 40 metrs", "aim 3 at Sentry from 40 metres"),
        ("aim 2 at Sentri while moving 6 ft", "aim 2 at Sentry while moving 6 ft"),
        ("aim 2 at Sentry (kneling, dsk)", "aim 2 at Sentry (kneeling, dusk)"),
        ("aim 12 at Sentry while moving 12", "aim 12 at Sentry while moving 12 ft"),
        ("move 1,000 m", "move 1000 m"),
        ("move 6 ft uphil", "move 6 ft uphill"),
        ("clim throgh the window", "climb through the window"),
        ("flip the table for 2 seconds", "flip the table (2 seconds)"),
        ("wait for Sentri to open the dor", "wait for Sentry to open the door"),
        ("wait for the signal (3 s)", '"wait for the signal" (3 s)'),
        ("Crowe reloads (2 s)", "reloads (2 s)"),
        ("darts 30 ft", "dart 30 ft"),
        ("move 6 ft while reloading", "reload while moving 6 ft"),
        ("wait 2 s after Sentry step 1", "wait until Sentry step 1 + 2 s"),
        ("keep firing at Sentry until he is down", "keep firing at Sentry until Sentry is down"),
        ("fire the flare (2 s)", '"fire the flare" (2 s)'),
    ],
)
def test_a_hint_is_a_whole_line_that_gives_what_was_meant(typed, hint):
    assert hints_for(typed)[0][0] == hint
    assert hints_for(hint) == []


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("Sentry drops at 3 s", "Sentry down at 3 s"),
        ("Sentri down at Crow step 1", "Sentry down at Crowe step 1"),
        ("Sentry arives at 3 s", "Sentry arrives at 3 s"),
        ("3 s: Sentry down", "Sentry down at 3 s"),
        ("Sentry arrives (3 s)", "Sentry arrives at 3 s"),
        ("Sentry runs 30 ft at 3 s", "Sentry has new orders at 3 s: runs 30 ft"),
        ("Sentry down at 3", "Sentry down at 3 s"),
        ("Sentry down 2 s after Crowe step 1", "Sentry down at Crowe step 1 + 2 s"),
        ("Sentry presses the alarm at 3 s", "mark Sentry presses the alarm at 3 s"),
        ("The alarm sounds at 3 s", "mark The alarm sounds at 3 s"),
        ("Crowe stabs Sentry at 2 s", "Crowe has new orders at 2 s: stabs Sentry"),
        ("Crowe has new orders at 2 s: duck; move 6", "Crowe has new orders at 2 s: duck; move 6 ft"),
    ],
)
def test_so_is_an_events(typed, hint):
    assert hints_for("kneel", events=[typed])[0][0] == hint
    assert hints_for("kneel", events=[hint]) == []


@pytest.mark.parametrize("typed", ["rack the slide", "holster the pistol", "wait until the coast is clear"])
def test_a_line_that_means_something_else_is_not_offered(typed):
    assert hints_for(typed) == [()]


PIECES = (
    'aim fire load run crawl wait for until at to Crowe Gaurd Guard 2 1,000 s ft rounds ( ) (3 , and while moving "'
)


NOTATION = [
    *PIECES.split(),
    "(3 s)",
    "(dusk)",
    ";",
    ":",
    "or hold",
    "step 1",
    "+ 1 s",
    "down at",
    "mark",
    "“",
    "”",
    ".",
]
LABELS = (st.lists(st.sampled_from(NOTATION), min_size=1, max_size=4).map(" ".join) | st.text(max_size=12)).map(tidy)
LABELS = LABELS.filter(bool)


@given(st.lists(LABELS, min_size=2, max_size=3, unique_by=name_key), LABELS)
def test_whatever_a_form_builds_reads_back_as_the_same_value(names, label):
    one, other = names[:2]
    fight = Scenario(combatants=tuple(Combatant(name, actions=4) for name in names))
    steps = [
        Step("", Act(label, Price(Fraction(3), "s"))),
        Step("", Shot(other, aim=2, hold=True), Move(Gait.MOVE, Measure(Fraction(6), "ft"), label=label)),
        Step("", Wait(Moment(Fraction(1), who=other, step=1))),
        Step("", Wait(Moment(who=other))),
    ]
    events = [
        Event("", EventKind.MARK, label, Moment(who=one)),
        Event("", EventKind.FIRE, one, Moment(who=other)),
        Event("", EventKind.MORE_ORDERS, one, Moment(who=other, step=1), steps=tuple(steps)),
    ]
    fight = plans.insert_steps(fight, 0, steps)
    for event in events:
        fight = plans.append_event(fight, event)
    reopened = read_draft(rulescore.dumps(fight).encode(), "a")
    assert [replace(step, text="") for step in reopened.all_steps()] == steps + steps
    assert [(each.kind, each.subject, each.at) for each in reopened.events] == [
        (each.kind, each.subject, each.at) for each in events
    ]


@pytest.mark.parametrize("name", ["wait for the signal", "move 2 crates", "open door; look in"])
def test_an_unlisted_act_may_have_any_name(name):
    fight = plans.insert_steps(scenario(crowe(actions=4)), 0, [respell(Step("", Act(name, Price(Fraction(2), "s"))))])
    (step,) = rulescore.simulate(rulescore.loads(rulescore.dumps(fight))).steps
    assert step.source.act.name == name
    assert step.end == 2
    assert step.notes == ()


def holstered(*plan, weapon="M16", **settings):
    return play(crowe(*plan, actions=4, weapon={"name": weapon, "drawn": "no"}), sentry(), **settings)


def test_a_knife_does_not_draw_the_rifle_but_its_name_does():
    assert statuses(holstered("draw a knife", "aim 2 at Sentry")) == ["done", "blocked"]
    assert ends(holstered("draw the M16 (1 s)", "aim 2 at Sentry")) == [1, 2]
    assert statuses(holstered("draw a knife", "attack Sentry", weapon="Combat knife")) == ["done", "done"]


@pytest.mark.parametrize(
    ("act", "cost"), [("draw from a boot holster", "3, draws"), ("slap leather", "3, hands, draws")]
)
def test_a_gms_own_act_can_draw(act, cost):
    assert ends(holstered(act, "snap shot at Sentry", costs={act: cost})) == [1.5, 2]


def test_waiting_for_actions_takes_their_own():
    assert ends(play(crowe("wait 2 actions", "kneel"))) == [0.8, 1.2]


def test_waiting_for_someone_to_fire_is_waiting_for_their_first_shot():
    timeline = play(crowe("wait for Sentry to fire"), sentry("kneel", "aim 2 at Crowe", "aim 2 at Crowe"))
    assert ends(timeline) == [1.5]


def test_one_who_appears_is_not_seen_until_then():
    arriving = play(crowe("snap shot at Sentry"), sentry(), events=["Sentry appears at 2 s"])
    hiding = scenario(crowe(), sentry(), events=["Sentry appears at 2 s", "Sentry hides at 1 s"])
    assert ends(arriving) == [2.4]
    assert hiding.events[0].text == "Sentry in sight at 2 s"


def test_an_event_does_not_take_a_target_for_a_moment():
    assert '"Sentry" is not a moment' in complaint(
        scenario, crowe("kneel"), sentry("duck"), events=["Crowe fires at Sentry"]
    )


def test_a_curly_apostrophe_is_the_same_name():
    fight = scenario(person("O'Hara", actions=4), crowe("attack O’Hara"))
    assert fight.combatants[1].plan[0].act.target == "O'Hara"
    assert "already a combatant" in complaint(roster.rename, fight, 1, "O’Hara")


def test_a_reloads_time_for_phases_leaves_rounds_as_they_were():
    fight = plans.give_time(rounds(crowe("reload")).scenario, "Crowe", 1, Price(Fraction(4), "s"))
    text = rulescore.dumps(fight)
    assert ends(rulescore.simulate(rulescore.loads(text))) == [3]
    assert ends(rulescore.simulate(rulescore.loads(text, system="phases"))) == [3.2]


def test_waits_nested_to_the_limit_are_answered():
    assert "has no step" in complaint(scenario, crowe("duck"), sentry("wait for Crowe to " * 27 + "duck"))
