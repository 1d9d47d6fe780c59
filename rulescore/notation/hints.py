"""Whole lines to offer for a step or an event that reads well but names something unknown."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from ..model import figures
from ..model.problems import Mistake, Problem
from ..model.scenario import Event, EventKind, Scenario
from ..model.steps import Act, Among, Moment, Shot, Step, Unread
from ..model.words import nearest
from .phrases import MAX_HINTED
from .spelling import means_the_same, respell, respell_event
from .steps import read_step
from .vocabulary import Vocabulary


def _name(scenario: Scenario, name: str) -> str:
    return name if name in scenario.names else nearest(name, scenario.names) or name


def _moment(scenario: Scenario, moment: Moment) -> Moment:
    if moment.who is None:
        return moment
    who = _name(scenario, moment.who)
    moment = replace(moment, who=who)
    if moment.like is None or who not in scenario.names:
        return moment
    try:
        scenario.awaited_step(moment)
    except Mistake:
        steps = {step.text: step for step in scenario.steps_of(who)}
        if close := nearest(moment.like.text, steps):
            return replace(moment, like=steps[close])
    return moment


def _mended(scenario: Scenario, step: Step) -> Step:
    """The step, with the nearest known word in place of each unknown one."""
    step = step.referring(partial(_name, scenario), partial(_moment, scenario))
    act = step.act
    if isinstance(act, Shot) and act.among == Among.SIDE:
        act = replace(act, target=nearest(act.target, scenario.sides) or act.target)
    elif isinstance(act, Act) and act.price is None:
        listed = figures.actions() | scenario.pinned_costs | scenario.own_costs
        if act.key not in listed:
            act = replace(act, name=nearest(act.name, [row.name for row in listed.values()]) or act.name)
    return replace(step, act=act)


def _for_step(scenario: Scenario, step: Step, words: Vocabulary) -> list[Step]:
    readings = [read_step(hint, words) for hint in step.act.hints] if isinstance(step.act, Unread) else [step]
    offered = []
    for reading in readings:
        mended = _mended(scenario, reading)
        offered.append(reading if means_the_same(mended, reading) else respell(mended, words))
    return [each for each in offered if each != step and not isinstance(each.act, Unread)]


def _for_event(scenario: Scenario, event: Event, order: int | None, words: Vocabulary) -> list[str]:
    if event.unread:
        return list(event.unread.hints)
    if order is None:
        subject = event.subject if event.kind == EventKind.MARK else _name(scenario, event.subject)
        offered = [replace(event, subject=subject, at=_moment(scenario, event.at))]
    else:
        offered = [
            replace(event, steps=(*event.steps[:order], step, *event.steps[order + 1 :]))
            for step in _for_step(scenario, event.steps[order], words)
        ]
    return [respell_event(each, words).text for each in offered if each != event]


def with_hints(scenario: Scenario, problems: Iterable[Problem]) -> tuple[Problem, ...]:
    """Each hint is a whole line for the problem's field: a step of a plan, or an event with all its orders."""
    words = Vocabulary.of(scenario)

    def hinted(problem: Problem) -> Problem:
        match problem.field:
            case ("combatants", int(index), "plan", int(position)):
                steps = _for_step(scenario, scenario.combatants[index].plan[position], words)
                return replace(problem, hints=tuple(step.text for step in steps) or problem.hints)
            case ("events", int(index)):
                return replace(problem, hints=tuple(_for_event(scenario, scenario.events[index], problem.order, words)))
        return problem

    return tuple(hinted(problem) if place < MAX_HINTED else problem for place, problem in enumerate(problems))
