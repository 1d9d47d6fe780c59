"""Scenarios in a line, so that tests read as the game does."""

import json
from pathlib import Path

import pytest
from markupsafe import Markup

import rulescore
from rulescore.core.edits.plans import append_event, insert_steps
from rulescore.core.model.steps import Unread
from rulescore.core.notation.event_reader import read_event
from rulescore.core.notation.spelling import respell
from rulescore.core.notation.step_reader import read_step, read_steps
from rulescore.core.notation.vocabulary import Vocabulary

CASES = Path(__file__).parent / "cases"
AWKWARD_NAMES = ["No", "007", "1-2", "Zoë", "Guard 2", "<b>", "$a$", "=1+1", "1.10", "null", "A (left)", "Go to town"]


def person(name, *plan, **figures):
    return {"name": name, "plan": list(plan), **figures}


def crowe(*plan, actions=5, **figures):
    return person("Crowe", *plan, actions=actions, **figures)


def sentry(*plan, actions=4, **figures):
    return person("Sentry", *plan, actions=actions, **figures)


def text_of(*people, **settings):
    return json.dumps({"combatants": people, **settings}, indent=1, ensure_ascii=False)


def scenario(*people, **settings):
    return rulescore.loads(text_of(*people, **settings))


def play(*people, **settings):
    return rulescore.simulate(scenario(*people, **settings))


def rounds(*people, **settings):
    return play(*people, system="rounds", **settings)


def ends(timeline, name="Crowe"):
    return [None if step.end is None else round(float(step.end), 4) for step in timeline.lane(name).steps]


def statuses(timeline, name="Crowe"):
    return [step.status for step in timeline.lane(name).steps]


def said(step):
    return " ".join(note.words for note in step.notes)


def read_out(html):
    """A page's words, as they would be read out."""
    return Markup(html).striptags()


def understood(text, words):
    step = read_step(text, words)
    assert not isinstance(step.act, Unread)
    return respell(step, words).text


def complaint(action, *values, **named):
    with pytest.raises(rulescore.ScenarioError) as raised:
        action(*values, **named)
    assert all(problem.why and problem.fix for problem in raised.value.problems)
    return str(raised.value)


def add_steps(fight, index, text, at=None):
    return insert_steps(fight, index, read_steps(text, Vocabulary.of(fight)), at)


def add_event(fight, text):
    return append_event(fight, read_event(text, Vocabulary.of(fight)))
