"""A form for each kind of event."""

from dataclasses import replace
from functools import partial

from ..campaign.live import Live
from ..model.problems import MAX_ACTIONS
from ..model.scenario import Event, EventKind
from ..model.steps import Moment
from ..notation import quantities
from .controls import same
from .forms import Answers, Form, Questions, delay, step_moments, words_in

KINDS = {
    "Goes down": EventKind.DOWN,
    "Goes out of sight": EventKind.HIDE,
    "Comes into sight": EventKind.SHOW,
    "Reaches cover": EventKind.COVER,
    "Combat Actions change": EventKind.ACTIONS,
    "Arrives": EventKind.ARRIVE,
    "A mark on the chart": EventKind.MARK,
}


def _event(kind: EventKind, answers: Answers) -> Event:
    subject = words_in(answers, "Label") if kind == EventKind.MARK else answers["Who"]
    event = Event(text="", kind=kind, subject=subject, at=replace(answers["When"], seconds=delay(answers)))
    if kind == EventKind.ACTIONS:
        return replace(event, actions=quantities.whole(answers["To how many"], 0, MAX_ACTIONS, "Combat Actions"))
    return event


def event_forms(fight: Live) -> dict[str, Form[Event]]:
    who: Questions = {"Who": same(fight.scenario.names)}
    what: dict[EventKind, Questions] = {
        EventKind.MARK: {"Label": "Grenade explodes"},
        EventKind.ACTIONS: who | {"To how many": "2"},
    }
    moments = [("the start of the fight", Moment()), *step_moments(fight.scenario)]
    when: Questions = {"When": moments, "Plus seconds": "0"}
    return {
        words: Form(what.get(kind, who) | when, partial(_event, kind))
        for words, kind in KINDS.items()
        if kind in fight.system.event_kinds
    }
