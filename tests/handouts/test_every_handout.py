"""Each shipped example, and a fight with bystanders, a signal and someone hidden, through every handout and link."""

import re
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

import rulescore
from rulescore.core.files.scenario_writer import dumps
from rulescore.core.model.steps import Moment
from rulescore.core.model.words import seconds
from rulescore.core.rules.facts import played_to
from rulescore.handouts import papers
from rulescore.handouts.links import Link, LinkKind, read_link, write_link
from rulescore.handouts.players_copy import Share, given_out, is_stand_in, mistimed, sides_of
from rulescore.learn.exercises import worksheet
from rulescore.paths import EXAMPLES
from tests.story import crowe, person, play

from .test_handouts import words

DEPOT = Path(__file__).parent / "depot.yaml"
FILES = {path.stem: path for path in [*sorted(EXAMPLES.glob("*.yaml")), DEPOT]}
every_fight = pytest.mark.parametrize("name", FILES)
before_play_and_in_it = pytest.mark.parametrize("now", [0, 2])


@cache
def fight(name, now):
    prepared = rulescore.load(FILES[name])
    return played_to(rulescore.simulate(prepared), Fraction(now)) if now else prepared


def signalled_at(scenario, time):
    """A lone run of the fight as prepared, with a time written in for each signal."""
    events = tuple(
        replace(event, at=Moment(Fraction(time))) if event.at.untimed else event for event in scenario.events
    )
    return rulescore.simulate(replace(scenario, events=events))


def card_of(name, cards):
    return next(card for card in cards.parts[0].split("<section") if f"<h2><bdi>{name}</bdi>" in card)


def through_a_link(kind, scenario):
    return read_link(write_link("https://example.org/", Link(kind, scenario)).partition("?")[2])


def check_the_cards(cards, timeline):
    for lane in timeline.lanes:
        for step in lane.steps:
            card = " ".join(card_of(lane.name, cards).split())
            if step.standing_order and step.shots:
                assert f"first shot {timeline.when(step.shots[0].at, step)}" in card
            elif step.status == "done" and not step.standing_order:
                assert f"<td>{timeline.when(step.end, step)}" in card, (lane.name, step.text)


@every_fight
@before_play_and_in_it
def test_the_gms_paper_has_every_first_shot_and_mark_of_a_lone_run(name, now):
    timeline, lone = rulescore.simulate(fight(name, now)), signalled_at(fight(name, 0), now)
    sheet = words(papers.encounter_sheet(timeline))
    opening = lone.clock.start(lone.opening_turns + 1)
    for shot in lone.shots:
        if shot.number == 1 and shot.at <= opening:
            assert f"{shot.shooter} → {shot.target}" in sheet
    for mark in lone.marks:
        # The time is in the margin, beside the first cue of its instant.
        assert re.search(rf" {seconds(mark.at)} ((?! \d[\d.]* s [A-Z]).)*?{re.escape(mark.label)}", sheet)
    assert "only when the GM says so" not in sheet
    check_the_cards(papers.character_cards(timeline), lone)


@every_fight
@before_play_and_in_it
def test_each_side_is_given_the_gms_times_and_no_secret(name, now):
    whole = rulescore.simulate(fight(name, now))
    scenario = whole.scenario
    secrets = [scenario.notes, *(f"“{label}”" for label in scenario.marks.values())]
    secrets += [f"until {label}" for label in scenario.marks.values()]
    secrets += [who.notes for who in scenario.combatants]
    secrets += [who.name for who in scenario.combatants if who.hidden]
    for side in sides_of(scenario):
        share = Share((side,))
        given = given_out(scenario, share)
        assert [who.name for who in given.combatants if not is_stand_in(who)] == [
            who.name for who in share.members(scenario)
        ]
        if mistimed(rulescore.simulate(given), whole):
            given = given_out(scenario, replace(share, times=False))
        timeline = rulescore.simulate(given)
        assert mistimed(timeline, whole) == []
        sheet, cards = papers.encounter_sheet(timeline, players=True), papers.character_cards(timeline, players=True)
        check_the_cards(cards, timeline)
        everything = f"{sheet.parts} {cards.parts} {worksheet(given).partition('<body')[2]} {dumps(given)}"
        assert [secret for secret in secrets if secret and secret in everything] == []
        for kind in LinkKind:
            assert through_a_link(kind, given) == Link(kind, given)


@every_fight
@before_play_and_in_it
def test_a_link_for_another_gm_plays_the_same_fight(name, now):
    received = through_a_link(LinkKind.SCENARIO, fight(name, now)).scenario
    assert received.now == now
    assert rulescore.simulate(received).to_json() == rulescore.simulate(fight(name, now)).to_json()


@before_play_and_in_it
def test_all_that_hangs_on_a_signal_is_on_the_gms_paper(now):
    timeline = rulescore.simulate(fight("depot", now))
    sheet, cards = papers.encounter_sheet(timeline), words(papers.character_cards(timeline))
    text = words(sheet)
    given = {0: "at the start", 2: "at the end of Phase 1 (2 s)"}[now]
    assert f"After your signal “Go” Timed as if you give “Go” {given}." in text
    assert f"{now + 1.6} s Lead finishes “cut the chain” on Action 4 Door opens " in text
    assert "Kid surrenders" in text
    assert "never comes" not in text
    (chart,) = (part for part in sheet.parts if isinstance(part, dict))
    assert "Lead: cut the chain" in str(chart)
    assert f"({now + 1.6} s) * mark Door opens" in cards
    assert f"* Timed as if you give “Go” {given}." in cards


def test_each_signal_tells_only_of_those_whose_part_it_changes():
    vega = person("Vega", "wait until Go", "kneel", "wait until Alarm", "go prone", actions=4)
    text = words(papers.encounter_sheet(play(crowe("duck"), vega, events=["mark Go", "mark Alarm"])))
    unsignalled, go, alarm = text.split("After your signal")
    assert [("finishes “duck”" in part) for part in (unsignalled, go, alarm)] == [True, False, False]
    assert [("finishes “kneel”" in part) for part in (unsignalled, go, alarm)] == [False, True, True]
    assert [("finishes “go prone”" in part) for part in (unsignalled, go, alarm)] == [False, False, True]
    assert "as if you give “Go” and “Alarm” at the start" in alarm


def test_a_signal_that_stops_someone_gives_what_is_left_of_their_part():
    timeline = play(crowe("kneel", "go prone"), events=["mark Boom", "Crowe down at Boom + 0.5 s"])
    _, after = words(papers.encounter_sheet(timeline)).split("use these cues instead")
    assert "Crowe finishes “kneel”" in after
    assert "0.5 s Crowe goes down" in after
    assert "Crowe finishes “go prone”" not in after


def test_a_signal_that_has_been_given_is_not_supposed_again():
    timeline = play(crowe("wait until Go", "kneel"), events=["mark Go", "mark Go at 2 s"], now="3 s")
    assert "After your signal" not in words(papers.encounter_sheet(timeline))
