"""The words for ground, chances, standing orders and results."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rulescore
from rulescore.core.edits import plans
from rulescore.core.files.scenario_reader import read_draft
from rulescore.core.model import figures
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Among, Gait, Heading, Measure, Moment, Move, Shot, Step, Way
from rulescore.core.model.words import name_key
from rulescore.core.notation.event_reader import read_event
from rulescore.core.notation.spelling import respell_event
from rulescore.core.notation.step_reader import read_step
from rulescore.core.notation.vocabulary import Vocabulary
from tests.story import complaint, crowe, person, scenario, sentry, understood

from .test_meaning import LABELS

WORDS = Vocabulary.of(scenario(crowe(side="Squad"), person("Guard", actions=4, side="Raiders")))

SAID_AND_MEANT = {
    "move 18 ft towards the guard": "move 18 ft toward Guard",
    "move 12 ft to Guard": "move 12 ft toward Guard",
    "run away from Guard 60 m": "sprint 60 m away from Guard",
    "retreat 12 ft from Guard uphill": "move 12 ft away from Guard (uphill)",
    "crawl to Guard": "move to Guard (belly crawl)",
    "run after Guard": "sprint to Guard",
    "move 12 ft toward the door": "move 12 ft toward the door",
    "aim 3 at Guard (40 %)": "aim 3 at Guard (40%)",
    "attack Guard twice (0%)": "attack Guard 2 times (0%)",
    "aim 2 at Guard while moving 6 ft (40%)": "aim 2 at Guard (40%) while moving 6 ft",
    "aim 3 at Guard (30%, burst, dusk)": "aim 3 at Guard (dusk, burst, 30%)",
    "fire a burst at Guard with aim 3": "aim 3 at Guard (burst)",
    "keep shooting at guard": "keep firing at Guard with aim 1",
    "keep firing at any raider with an aim of 3": "keep firing at any Raiders with aim 3",
    "keep firing at the Raiders with aim 3": "keep firing at any Raiders with aim 3",
    "keep firing at will with aim 2 (25%)": "keep firing at the enemy with aim 2 (25%)",
    "keep firing at Guard until 6 s with aim 2": "keep firing at Guard with aim 2 until 6 s",
    "keep firing at Guard with aim 2 until phase 3 (25%)": "keep firing at Guard with aim 2 (25%) until phase 3",
}


@pytest.mark.parametrize(("said", "meant"), SAID_AND_MEANT.items())
def test_everyday_words_are_understood(said, meant):
    assert understood(said, WORDS) == meant


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("Guard takes cover at 2 s", "Guard in cover at 2 s"),
        ("Guard breaks cover at Crowe step 1", "Guard out of cover at Crowe step 1"),
        ("Guard is back up at phase 3", "Guard back up at phase 3"),
        ("Guard goes prone at 2 s", "Guard is prone at 2 s"),
        ("Guard stands up at 2 s", "Guard is standing at 2 s"),
        ("Guard is at -40 metres at 2 s", "Guard is placed at -40 m at 2 s"),
    ],
)
def test_so_are_events(said, meant):
    event = read_event(said, WORDS)
    assert event.unread is None
    assert respell_event(event, WORDS).text == meant


@pytest.mark.parametrize(
    ("said", "why"),
    [
        ("aim 3 at Guard (140%)", "cannot be 140%"),
        ("aim 3 at Guard (-5%)", "cannot be -5%"),
        ("aim 3 at Guard (40%, 50%)", "clashes"),
        ("aim 3 at Guard (0.4)", "has no unit"),
        ("aim 3 at the enemy", "only a standing order"),
        ("move toward Guard", "how far"),
        ("move to the door", "how far"),
        ("move 6 ft toward Guardd", "no combatant"),
        ("keep firing at Guard while moving 6 ft", "not a whole shot"),
        ("fire a burst at Guard", "how long to aim"),
    ],
)
def test_a_bad_step_gets_its_cause(said, why):
    unread = read_step(said, WORDS).act
    assert why in unread.why


@pytest.mark.parametrize(
    ("figures_given", "settings", "cause"),
    [
        ({"falls": "120%"}, {}, "Crowe, falls: a chance cannot be 120%"),
        ({"position": "40"}, {}, "Crowe, position: the position 40 has no unit"),
        ({"posture": "prnoe"}, {}, 'Did you mean "prone"'),
        ({}, {"conditions": ["dusk", "no moon"]}, "both light conditions"),
        ({}, {"results": {"Crowe step 1": "maybe"}}, 'results, Crowe step 1: no result called "maybe"'),
        ({}, {"results": {"Crowe": "hit"}}, "does not name a shot"),
        ({}, {"results": {"Crowe step 1": "hit", "crowe step 1 shot 1": "miss"}}, "two results"),
    ],
)
def test_a_bad_key_gets_its_cause(figures_given, settings, cause):
    assert cause in complaint(scenario, crowe("attack Sentry", **figures_given), sentry(), **settings)


@pytest.mark.parametrize("written", ["60%", "0.6", "60"])
def test_falls_is_read_as_typed_or_as_a_spreadsheet_holds_it(written):
    fight = scenario(crowe(falls=written))
    assert fight.combatants[0].falls == Fraction(3, 5)
    assert "falls: 60%" in rulescore.dumps(fight)


@given(
    st.lists(LABELS | st.just("the enemy"), min_size=2, max_size=2, unique_by=name_key),
    LABELS,
    st.fractions(0, 1, max_denominator=999),
)
def test_whatever_a_form_builds_reads_back_as_the_same_value(names, side, chance):
    other, far = names[1], Measure(Fraction(6), "ft")
    fight = Scenario(combatants=tuple(Combatant(name, side=side, actions=4) for name in names))
    steps = [Step("", move=Move(Gait.MOVE, far, heading=Heading(way, other))) for way in (Way.TOWARD, Way.AWAY)]
    steps.append(Step("", move=Move(Gait.SPRINT, None, heading=Heading(Way.TO, other))))
    for among, target in ((Among.ONE, other), (Among.SIDE, side), (Among.ENEMY, "")):
        until = Moment(who=other, step=1)
        steps.append(Step("", Shot(target, aim=2, chance=chance, keep_firing=True, among=among, until=until)))
    reopened = read_draft(rulescore.dumps(plans.insert_steps(fight, 0, steps)).encode(), "a")
    assert [(step.act, step.move) for step in reopened.all_steps()] == [(step.act, step.move) for step in steps]


@pytest.mark.parametrize(
    ("spelled", "listed"),
    [
        ("AK47", "AKM"),
        ("ak 47", "AKM"),
        ("AK-74", "AK-74"),
        ("m-16a1", "M16A1"),
        ("H&K MP5", "MP5"),
        ("M14 rifle", "M14"),
    ],
)
def test_a_weapon_is_found_however_it_is_spelled(spelled, listed):
    fight = scenario(crowe(weapon=spelled))
    weapon, row = fight.combatants[0].weapon, figures.weapon_called(listed)
    assert weapon.capacity == row.capacity
    assert weapon.aim == row.aim
    assert weapon.burst == row.burst
    assert rulescore.loads(rulescore.dumps(fight)) == fight


def test_no_two_weapons_share_a_spelling():
    rows = figures.rows("weapons")
    assert len(rows) == 55
    assert figures.weapon_names() == [name for row in rows for name in (row["name"], row["also"]) if name]
    assert all(figures.weapon_called(name).name == name for name in figures.weapon_names())
