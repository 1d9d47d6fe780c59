"""Whole lines to offer for each problem in a step or an event. Each is one that the fight accepts."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from rulescore.core.model.event import Event
from rulescore.core.model.problems import MAX_PROBLEMS, Mistake, Problem
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Moment, Step, Unread
from rulescore.core.notation import event_reader, step_reader
from rulescore.core.notation.vocabulary import Vocabulary


def _can_come(scenario: Scenario, moment: Moment | None) -> bool:
    """False for a moment that waits for a step which is not there."""
    if moment is None:
        return True
    try:
        return all(scenario.awaited_step(each) for each in moment.alternatives if each.who)
    except Mistake:
        return False


def _for_step(scenario: Scenario, who: str, step: Step, words: Vocabulary) -> Iterator[str]:
    """Lines to put in place of a step of `who`'s. None has them shoot at or chase themselves."""
    if step_reader.accepted(step.text, words) and _can_come(scenario, step.moment):
        return
    if isinstance(step.act, Unread):
        lines = step.act.hints
    else:
        lines = step_reader.suggestions(step.text, words)
    for line in lines:
        meant = step_reader.read_step(line, words)
        if who not in (meant.target, meant.quarry) and _can_come(scenario, meant.moment):
            yield meant.text


def _for_event(scenario: Scenario, event: Event, order: int | None, words: Vocabulary) -> Iterator[str]:
    """Lines to put in place of an event. `order` is the index of the order at fault, if it is one of those."""
    if order is not None:
        step = event.steps[order]
        before, _, after = event.text.rpartition(step.text)
        lines = tuple(before + line + after for line in _for_step(scenario, event.subject, step, words))
    elif event_reader.accepted(event.text, words) and _can_come(scenario, event.at):
        return
    elif event.unread:
        lines = event.unread.hints
    else:
        lines = event_reader.suggestions(event.text, words)
    for line in lines:
        if line != event.text and event_reader.accepted(line, words):
            meant = event_reader.read_event(line, words)
            if _can_come(scenario, meant.at):
                yield meant.text


def with_hints(scenario: Scenario, problems: Iterable[Problem]) -> tuple[Problem, ...]:
    """The problems, with hints for the first of them. A hint is a whole step, or an event with all its orders."""
    words = Vocabulary.of(scenario)
    hinted = list(problems)
    for place, problem in enumerate(hinted[:MAX_PROBLEMS]):
        match problem.field:
            case ("combatants", int(index), "plan", int(position)):
                who = scenario.combatants[index]
                hints = _for_step(scenario, who.name, who.plan[position], words)
            case ("events", int(index)):
                hints = _for_event(scenario, scenario.events[index], problem.order, words)
            case _:
                continue
        hinted[place] = replace(problem, hints=tuple(hints))
    return tuple(hinted)
