"""Whole lines to offer for each problem in a step or an event. Each is one that the fight accepts."""

from collections.abc import Iterable
from dataclasses import replace

from rulescore.core.model.problems import MAX_PROBLEMS, Mistake, Problem
from rulescore.core.model.scenario import Event, Scenario
from rulescore.core.model.steps import Moment, Step, Unread
from rulescore.core.notation import event_reader, step_reader
from rulescore.core.notation.vocabulary import Vocabulary


def _comes(scenario: Scenario, moment: Moment | None) -> bool:
    try:
        return not moment or not moment.who or bool(scenario.awaited_step(moment))
    except Mistake:
        return False


def _for_step(scenario: Scenario, who: str, step: Step, words: Vocabulary) -> list[str]:
    if step_reader.accepted(step.text, words) and _comes(scenario, step.moment):
        return []
    lines = step.act.hints if isinstance(step.act, Unread) else step_reader.suggestions(step.text, words)
    read = (step_reader.read_step(line, words) for line in lines)
    return [each.text for each in read if who not in (each.target, each.quarry) and _comes(scenario, each.moment)]


def _for_event(scenario: Scenario, event: Event, order: int | None, words: Vocabulary) -> list[str]:
    if event_reader.accepted(event.text, words) and _comes(scenario, event.at) and order is None:
        return []
    if order is None:
        lines = list(event.unread.hints if event.unread else event_reader.suggestions(event.text, words))
    else:
        before, _, after = event.text.rpartition(event.steps[order].text)
        lines = [before + line + after for line in _for_step(scenario, event.subject, event.steps[order], words)]
    read = (
        event_reader.read_event(line, words)
        for line in lines
        if line != event.text and event_reader.accepted(line, words)
    )
    return [each.text for each in read if _comes(scenario, each.at)]


def with_hints(scenario: Scenario, problems: Iterable[Problem]) -> tuple[Problem, ...]:
    """Each hint is a whole line for the problem's field: a step of a plan, or an event with all its orders."""
    words = Vocabulary.of(scenario)

    def hinted(problem: Problem) -> Problem:
        match problem.field:
            case ("combatants", int(index), "plan", int(position)):
                who = scenario.combatants[index]
                return replace(problem, hints=tuple(_for_step(scenario, who.name, who.plan[position], words)))
            case ("events", int(index)):
                return replace(problem, hints=tuple(_for_event(scenario, scenario.events[index], problem.order, words)))
        return problem

    return tuple(hinted(problem) if place < MAX_PROBLEMS else problem for place, problem in enumerate(problems))
