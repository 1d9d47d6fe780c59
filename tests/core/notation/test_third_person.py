"""Scenes as a GM tells them, in the third person. A row with no line or question has no offer."""

import csv

import pytest

import rulescore
from rulescore.core.notation import event_reader, step_reader
from rulescore.core.notation.missing_figures import questions_about
from rulescore.core.notation.offers import offers_for
from rulescore.core.notation.spelling import meaning
from rulescore.core.notation.vocabulary import Vocabulary
from tests.story import CASES

FIGHTS = {scene: rulescore.load(CASES / f"{scene}.yaml") for scene in ("stockyard", "fuel-stop")}
FIGHT = FIGHTS["stockyard"]
WORDS = Vocabulary.of(FIGHT)


def rows(scene):
    with (CASES / f"{scene}.csv").open(encoding="utf-8") as file:
        return [pytest.param(FIGHTS[scene], row, id=row["typed"]) for row in csv.DictReader(file)]


def offers(who, typed, fight):
    return offers_for(typed, "step" if who else "event", fight, Vocabulary.of(fight), who)


def offered(who, typed, fight=FIGHT):
    return [offer.line for offer in offers(who, typed, fight)]


def sense(who, line, words):
    if who:
        return [(step.act, step.move) for step in step_reader.read_steps(line, words)]
    return meaning(event_reader.read_event(line, words))


@pytest.mark.parametrize(("fight", "row"), [*rows("stockyard"), *rows("fuel-stop")])
def test_a_line_is_read_offered_or_asked_about_as_it_was_meant(fight, row):
    who = row["who"]
    words = Vocabulary.of(fight)
    if row["question"]:
        last_step = offers(who, row["typed"], fight)[0].steps[-1]
        question, _ = next(questions_about(last_step, words, fight.foes_of(who) if who else ()))
        assert question == row["question"]
        return
    lines = offered(who, row["typed"], fight)
    if row["line"]:
        assert lines
        assert all(sense(who, line, words) == sense(who, row["line"], words) for line in lines), lines
    else:
        assert lines == []


@pytest.mark.parametrize(
    ("who", "typed", "line"),
    [
        ("Quill", "hip fires at Ines", "snap shot at Ines (from the hip)"),
        ("Quill", "waits for Ines's first shot", "waits until Ines fires"),
        ("", "Dutch leaves at 1:30", "Dutch leaves at 1 min + 30 s"),
        ("", "Dutch is dazed at 3 s for 2 s", "Dutch has urgent orders at 3 s: dazed (2 s)"),
        ("", "Dutch has new orders at 3 s: pray for 2 s", "Dutch has new orders at 3 s: pray (2 s)"),
    ],
)
def test_a_line_of_a_like_kind_has_its_one_offer(who, typed, line):
    assert offered(who, typed) == [line]


@pytest.mark.parametrize("line", ["reloads", "goes prone", "runs to Dutch", "waits until Quill opens fire"])
def test_the_usual_verbs_need_no_offer(line):
    assert step_reader.accepted(line, WORDS)


@pytest.mark.parametrize("shot", ["shoot", "aim 3", "snap shot", "fires 3 rounds"])
def test_a_shot_at_nobody_asks_at_whom(shot):
    answers = {"Marlow": f"{shot} at Marlow", "Ines": f"{shot} at Ines"}
    assert list(questions_about(shot, WORDS, FIGHT.foes_of("Quill"))) == [("At whom?", answers)]


def test_only_the_enemys_side_gives_a_move_its_way():
    assert offered("Marlow", "walk 10 ft toward the Rustlers") == ["walk 10 ft forward"]
    assert offered("Marlow", "walk 10 ft away from the Rustlers") == ["walk 10 ft back"]
    assert offered("Quill", "walk 10 ft toward the Rustlers") == []


def test_a_start_and_an_end_are_two_events():
    assert "an event for each" in step_reader.read_step("out of sight from 2 s to 5 s", WORDS).act.fix
    assert "an event for each" in event_reader.read_event("Dutch out of sight from 2 to 5 s", WORDS).unread.fix


@pytest.mark.parametrize("line", ["hide until 5 s", "mark Alarm when"])
def test_a_moment_is_not_made_into_an_act(line):
    assert offered("Marlow", line) == []
