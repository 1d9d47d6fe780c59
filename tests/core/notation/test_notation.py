import pytest
from hypothesis import given
from hypothesis import strategies as st

import rulescore
from rulescore.core.edits import roster
from rulescore.core.model.steps import Unread
from rulescore.core.notation.event_reader import read_event
from rulescore.core.notation.spelling import respell, respell_event
from rulescore.core.notation.step_reader import read_step
from rulescore.core.notation.vocabulary import Vocabulary
from tests.fights import fights
from tests.story import AWKWARD_NAMES, complaint, crowe, ends, person, play, scenario, sentry

WORDS = Vocabulary(["Crowe", "Guard", "Guard 2"])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Move 18ft", "move 18 ft"),
        ("move  18 FEET", "move 18 ft"),
        ("move 5,5 metres", "move 5.5 m"),
        ("wave (3 sec)", "wave (3 s)"),
        ("wave (1,5 seconds, Hands and legs)", "wave (1.5 s, hands, legs)"),
        ("AIM 4 at the guard", "aim 4 at Guard"),
        ("snapshot at guard2", "snap shot at Guard 2"),
        ("aim 4 at Guard while moving 6 ft or hold", "aim 4 at Guard or hold while moving 6 ft"),
        ("wait for 3 seconds", "wait 3 s"),
        ("wait until Crowe step 2+4s", "wait until Crowe step 2 + 4 s"),
        ("load 1 cartridge in magazine", "load 1 cartridge into a magazine"),
    ],
)
def test_spelling_does_not_matter(typed, meant):
    assert respell(read_step(typed, WORDS)).text == meant


def test_articles_do_not_matter():
    assert ends(
        play(crowe("Climb through window"), sentry("wait for crowe to climb through the window")), "Sentry"
    ) == [2.4]


def test_a_name_that_ends_in_a_number_is_told_from_a_count():
    assert [
        (s.act.target, s.act.times) for s in (read_step(f"attack Guard 2 {end}", WORDS) for end in ("times", "3 times"))
    ] == [("Guard", 2), ("Guard 2", 3)]


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_any_text_is_a_name(name):
    timeline = play(
        person(name, "kneel", "duck", actions=1),
        crowe(f"wait for {name} to kneel", f"aim 2 at {name} or hold", f"wait for {name}"),
        events=[f"{name} down at {name} step 2 + 1 s", f"mark Bang at dawn at {name} step 1"],
    )
    assert ends(timeline) == [2, 2.8, 4]
    assert timeline.lane(name).down == 5
    assert timeline.marks[0].label == "Bang at dawn"


@pytest.mark.parametrize("name", ["Guard is", "Guard fires at will", "Boss: Vega", "a;b", "3 s", "Phase 2", "Mark"])
def test_a_name_that_looks_like_notation_changes_no_result(name):
    fight = scenario(
        crowe("kneel", "move 90 ft", actions=2),
        person("Guard", "wait until phase 2", "duck", "wait 20 s", actions=3),
        events=[
            "Crowe has 3 actions at 3 s",
            "Guard has new orders at Crowe step 1 + 3 s: duck; aim 1 at Crowe",
            "Crowe down at 7 s",
        ],
    )
    renamed = rulescore.loads(rulescore.dumps(roster.rename(fight, 0, name)))
    before, after = ([(s.status, s.end) for s in rulescore.simulate(each).steps] for each in (fight, renamed))
    assert after == before


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("clim window", 'Did you mean "climb through a window"? Or give its time: "clim window (3 s)"'),
        ("move 18", "has no unit"),
        ("swim 20 feet", "Give its time"),
        ("move 1,000 m", "thousands or decimals"),
        ("move -6 ft", "cannot be -6"),
        ("move 6 ft (uphill, stairs)", "both slope"),
        ("move 6 ft (uphil)", 'Did you mean "uphill"'),
        ("wave (3)", "has no unit"),
        ("wave (3 s, arms)", "neither a time nor"),
        ("aim 0 at Sentry", "cannot be 0"),
        ("aim at Sentry", "how long to aim"),
        ("shoot sentry", '"snap shot at NAME"'),
        ("flip the table for 2 seconds", 'Write "flip the table (2 seconds)"'),
        ("aim 2 at Sentri", 'Did you mean "Sentry"'),
        ("aim 2 at Crowe", "their own target"),
        ("attack Sentry (2 s)", "not a whole shot"),
        ("wait 3", "has no unit"),
        ("wait until phase 0", "cannot be 0"),
        ("wait for Sentry step 2", "has no step 2"),
        ("wait for Sentry to fly", "has no step"),
        ("reload", "reload figure"),
        ("x" * 501, "limit of 500 characters"),
    ],
)
def test_a_bad_step_gets_its_cause(step, cause):
    assert cause in complaint(scenario, crowe(step), sentry("duck"))


def test_part_of_a_name_suggests_the_whole():
    people = crowe("attack Doc"), person("Dog", actions=1), person("Doc O'Hara", actions=1)
    assert 'Did you mean "Doc O\'Hara"' in complaint(scenario, *people)


@given(fights())
def test_what_is_written_reads_back_the_same(fight):
    words = Vocabulary.of(fight)
    for step in map(respell, fight.all_steps()):
        assert read_step(step.text, words) == step
    for event in (respell_event(each, Vocabulary.of(fight)) for each in fight.events):
        assert read_event(event.text, words) == event


PIECES = (
    "aim wait for until at to Crowe Guard 2 0 1/0 s ft ( ) , ; : + step while moving move attack times down mark ² ٣"
)


@given(st.lists(st.sampled_from(PIECES.split()), max_size=9).map(" ".join) | st.text(max_size=30))
def test_nonsense_is_kept_with_a_reason(text):
    step, event = read_step(text, WORDS), read_event(text, WORDS)
    assert step.text == event.text == " ".join(text.split())
    assert not isinstance(step.act, Unread) or (step.act.why and step.act.fix)
