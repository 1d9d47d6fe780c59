"""A scene as a GM tells it, in the third person. A row with no line or question is one that the notation cannot say."""

import csv

import pytest

import rulescore
from rulescore.core.notation import event_reader, step_reader
from rulescore.core.notation.missing_figures import questions_about
from rulescore.core.notation.offers import offers_for
from rulescore.core.notation.spelling import meaning
from rulescore.core.notation.vocabulary import Vocabulary
from tests.story import CASES

FIGHT = rulescore.load(CASES / "stockyard.yaml")
WORDS = Vocabulary.of(FIGHT)
with (CASES / "stockyard.csv").open(encoding="utf-8") as file:
    ROWS = list(csv.DictReader(file))


def offered(who, typed):
    return [offer.line for offer in offers_for(typed, "step" if who else "event", FIGHT, WORDS, who)]


def sense(who, line):
    if who:
        return [(step.act, step.move) for step in step_reader.read_steps(line, WORDS)]
    return meaning(event_reader.read_event(line, WORDS))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["typed"])
def test_a_line_is_read_offered_or_asked_about_as_it_was_meant(row):
    who = row["who"]
    lines = offered(who, row["typed"])
    if row["question"]:
        question, _ = next(questions_about(lines[0], WORDS, FIGHT.foes_of(who)))
        assert question == row["question"]
    elif row["line"]:
        assert lines
        assert all(sense(who, line) == sense(who, row["line"]) for line in lines), lines
    else:
        assert lines == []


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
