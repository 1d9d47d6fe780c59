"""Nothing that is typed is dropped: free text swallows no meaning, and an offer is made of what was typed."""

import csv
import re
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rulescore
from rulescore.core.model import figures
from rulescore.core.model.steps import Unread
from rulescore.core.notation import event_reader, step_reader
from rulescore.core.notation.missing_figures import questions_about
from rulescore.core.notation.offers import Fit, offers_for
from rulescore.core.notation.spelling import meaning
from rulescore.core.notation.vocabulary import Vocabulary
from tests.story import CASES, crowe, scenario, sentry

FIGHT = rulescore.load(CASES / "wordings.yaml")
WORDS = Vocabulary.of(FIGHT)
with (CASES / "wordings.csv").open(encoding="utf-8") as file:
    WORDINGS = list(csv.reader(file))[1:]
# Firing stops anyway when its target is down, so these mean the same.
SAME = {"keep firing at Guard until Guard is down": "keep firing at Guard"}


def sense(kind, line):
    """What a line means, apart from its spelling and the names of its places."""
    if kind == "event":
        event = event_reader.read_event(line, WORDS)
        return meaning(replace(event, at=replace(event.at, mark=event.at.mark and event.at.mark.lower())))
    senses = []
    for step in step_reader.read_steps(SAME.get(line, line).replace("the alarm", "Alarm"), WORDS):
        senses.append((getattr(step.act, "key", None) or step.act, getattr(step.act, "price", None)))
        senses.append(step.move and replace(step.move, label=""))
    return senses


def outcome(kind, typed, meant):
    wanted = sense(kind, meant)
    accepted = {"step": step_reader.accepted, "event": event_reader.accepted}[kind]
    if accepted(typed, WORDS):
        return "right as typed" if sense(kind, typed) == wanted else "misread"
    offers = offers_for(typed, kind, FIGHT, WORDS, "Crowe")
    whole = [offer.line for offer in offers if offer.fit in (Fit.WHOLE, Fit.DOES_NOTHING)]
    if any(sense(kind, line) != wanted for line in whole):
        return "changed by an offer"
    if whole:
        return "one tap away"
    if offers and any(questions_about(offers[0].steps[0], WORDS, ())):
        return "asked for a figure"
    return "not understood"


def test_everyday_lines_are_right_or_one_tap_away():
    outcomes = {typed: outcome(kind, typed, meant) for kind, typed, meant in WORDINGS}
    others = {typed: each for typed, each in outcomes.items() if each not in ("right as typed", "one tap away")}
    assert others == {"shoot Guard while running 18 ft": "asked for a figure"}
    assert len(outcomes) == 83
    assert list(outcomes.values()).count("right as typed") >= 50


VERBS = (
    "aim at|shoot|fire at|keep firing at|run|crawls|I move|reload|wait for|throw a grenade|cut the wire|duck|mark Boom"
    "|shoot Guard|aim at Sentry|run 14 ft|wait 2 s|hip fire at Guard|when Alarm, kneel"
)
MORE = (
    "Guard|Sentry|the guard|Vega|for 7|for 5 s|13 ft|9 m|(35%)|and|then|, takes 6 seconds|toward|to the door|back"
    "|quickly|while running|until|when|Alarm|fires|crawling|uphill|prone|with my rifle|in phase 4|8 times|after"
    "|and kneel|then reload|and shoot Sentry"
)
EVENT_WORDS = (
    "down|surrenders|out of sight|runs 13 ft|kneels|shoots Vega|at 7 s|in phase 4|from 5 s|to 9 s|after|Alarm|and"
)
# Words of ours, each with what may stand for it in an offer.
OURS = {
    "guard|sentry|vega|alarm|boom|uphill|prone|toward|kneel|reload|duck|surrender|sight|grenade": None,
    "crawl": "crawl",
    "run": "run",
    "until": "until",
    "shoot|fire": "shoot|fir|aim|attack",
}


def lines(first, rest):
    pieces = st.lists(st.sampled_from(rest.split("|")), min_size=1, max_size=4, unique=True)
    return st.builds(lambda head, tail: " ".join([head, *tail]), st.sampled_from(first.split("|")), pieces)


@given(st.tuples(st.just("step"), lines(VERBS, MORE)) | st.tuples(st.just("event"), lines("Guard|Sentry", EVENT_WORDS)))
def test_an_offer_keeps_every_number_name_and_word_of_ours_and_adds_no_figure(case):
    kind, typed = case
    for offer in offers_for(typed, kind, FIGHT, WORDS, "Crowe"):
        line = offer.line.lower()
        assert sorted(re.findall(r"\d+", line)) == sorted(re.findall(r"\d+", typed))
        for ours, equivalent in OURS.items():
            for word in re.findall(ours, typed.lower()):
                assert re.search(equivalent or word, line)
        assert {name for name in FIGHT.names if name.lower() in line} <= set(re.findall(r"\w+", typed.title()))


def test_a_row_puts_back_all_that_it_takes_and_only_an_equivalent_has_a_figure_of_its_own():
    for row in figures.rows("rewordings", "."):
        groups = re.compile(re.sub(r"{\w+}", "x", row["typed"])).groups
        used = {int(group) for group in re.findall(r"\\(?:g<)?(\d)", row["typed"] + row["offered"])}
        assert used == set(range(1, groups + 1)), row
        if row["change"] not in ("equivalent", "unit", ""):
            assert not re.search(r"(?<!\\)\d", row["offered"]), row


SWALLOWING = [
    "run 30 ft away",
    "move 12 ft to the door crawling",
    "run 18 ft to the truck firing",
    "run 18 ft to the truck reloading",
    "move 12 ft into cover",
    "run 18 ft to the truck after phase 2",
    "mark Boom (4 s)",
    "mark Boom when Sentry fires",
]


@pytest.mark.parametrize("line", SWALLOWING)
def test_free_text_may_not_end_in_words_that_mean_something(line):
    assert isinstance(step_reader.read_step(line, WORDS).act, Unread)


@pytest.mark.parametrize("moment", ["after Vega step 1", "on phase 2", "after Alarm", "as anyone fires", "when"])
def test_nor_may_a_marks_label_end_in_a_moment(moment):
    assert event_reader.read_event(f"mark Boom {moment}", WORDS).unread


@pytest.mark.parametrize(
    "line",
    ["sprint 90 ft for the back door", "run 9 m round the back", "walk 6 ft to the fire", 'run 30 ft "away"'],
)
def test_a_place_is_still_easy(line):
    assert step_reader.read_step(line, WORDS).move.label in line


@pytest.mark.parametrize(
    ("saved", "opened"),
    [
        ("run 30 ft away", 'sprint 30 ft "away"'),
        ("move 12 ft into cover", 'move 12 ft "into cover"'),
        ("mark Boom (4 s)", '"mark Boom" (4 s)'),
        ("sneak 10 ft (3 s)", '"sneak 10 ft" (3 s)'),
        ("duck behind the desk (1 s)", '"duck behind the desk" (1 s)'),
        ("run 90 ft for the back door", "run 90 ft for the back door"),
    ],
)
def test_a_saved_step_keeps_its_meaning_by_being_quoted(saved, opened):
    fight = scenario(crowe(saved), sentry(), events=[f"Sentry has new orders at 1 s: {saved}"], format=3)
    assert [step.text for step in fight.all_steps()] == [opened, opened]


def test_so_does_a_saved_label_and_what_waits_for_it():
    label = "Boom after Sentry step 1"
    fight = scenario(crowe(f"wait until {label}"), sentry("duck"), events=[f"mark {label}"], format=3)
    assert fight.events[0].text == f'mark "{label}"'
    assert fight.combatants[0].plan[0].moment.mark == label


def test_a_wait_still_finds_a_saved_act_whose_name_is_now_a_synonym():
    fight = scenario(crowe("kick the door in (3 s)"), sentry("wait for Crowe to kick the door in"), format=3)
    assert rulescore.simulate(fight).lane("Sentry").steps[0].end == Fraction(12, 5)
