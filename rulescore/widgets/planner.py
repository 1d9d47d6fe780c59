"""Editors for a combatant's plan and for the events."""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

from ..edits import plans
from ..rules.problems import Field
from ..rules.scenario import Scenario
from ..rules.timeline import StepResult, Timeline
from ..rules.words import count, seconds
from ..views import markup
from . import grid
from .controls import fill
from .grid import Cell, Row
from .page import ScenarioPage
from .pickers import STEP_EXAMPLES, Picker, act_choices, event_forms, step_forms


class Desk(Protocol):
    """Where an editor finds its scenario and sends its changes: the open one, or a variant being explored."""

    @property
    def scenario(self) -> Scenario: ...
    @property
    def index(self) -> int: ...
    @property
    def current(self) -> Timeline | None: ...
    def edit(self, change: Callable[..., Scenario], *values: Any, gesture: object = None) -> None: ...
    def problem(self, *field: str | int) -> str: ...


def _ordering(
    what: str, position: int, total: int, move: Callable[[int], None], delete: Callable[[], None]
) -> list[Cell]:
    return [
        grid.button("↑", f"Move {what} up", partial(move, position - 1) if position else None),
        grid.button("↓", f"Move {what} down", partial(move, position + 1) if position < total - 1 else None),
        grid.button("✕", f"Delete {what}", delete),
    ]


def _result(timeline: Timeline, step: StepResult) -> str:
    short = f"{step.spent} of " if step.spent < step.cost else ""
    cost = f"{short}{count(step.cost, timeline.system.unit)}, " if step.cost else ""
    if step.end is None:
        return f"{cost}{step.status}. {step.notes[-1].words}"
    return f"{cost}{step.status} at {seconds(step.end)}"


class PlanPane:
    def __init__(self, page: ScenarioPage, desk: Desk) -> None:
        self._page, self._desk = page, desk
        ui = page.ui
        self._steps, self._total = ui.grid("rs-numbered"), ui.html()
        self._typed = ui.entry("Search the acts, or type a step", "Add it", self._add, STEP_EXAMPLES)
        self._picker = Picker(page, "Or pick a step", "Add step", self._add)
        self.box = ui.column(self._steps, self._total, self._typed, self._picker.box)

    def _add(self, text: str) -> None:
        self._desk.edit(plans.add_steps, self._desk.index, text)

    def draw(self) -> None:
        desk, index = self._desk, self._desk.index
        who, timeline = desk.scenario.combatants[index], desk.current
        results = timeline.lanes[index].steps[: len(who.plan)] if timeline else ()
        rows = []
        for position, step in enumerate(who.plan):
            what, field = f"step {position + 1}", ("combatants", index, "plan", position)
            note = _result(timeline, results[position]) if timeline else ""
            change = partial(desk.edit, plans.set_step, index, position)
            move = partial(desk.edit, plans.move_step, index, position)
            delete = partial(desk.edit, plans.delete_step, index, position)
            cells = [
                grid.text(position + 1),
                grid.entry(step.text, what.capitalize(), change, desk.problem(*field), note),
            ]
            rows.append(Row(f"{index} {what}", cells + _ordering(what, position, len(who.plan), move, delete)))
        self._steps.show(rows)
        total = markup.para(_total(timeline, results) if who.plan else f"{who.name} has no plan yet.", "rs-event")
        if len(desk.scenario.steps_of(who.name)) > len(who.plan):
            total += markup.para("Orders given during the fight also apply. They are under Events.", "rs-quiet")
        fill(self._total, total)
        self._typed.options = act_choices(self._page, desk.scenario)
        self._picker.show(step_forms(self._page, desk.scenario, who.name))


def _total(timeline: Timeline | None, steps: tuple[StepResult, ...]) -> str:
    if timeline is None:
        return ""
    ends = [step.end for step in steps if step.end is not None]
    over = f"over at {seconds(max(ends))}" if len(ends) == len(steps) else "never finished"
    cost = (
        f"{count(sum(step.spent if step.end else step.cost for step in steps), 'Action')}, "
        if timeline.system.has_actions
        else ""
    )
    return f"The whole plan: {cost}{over}."


class EventsPane:
    def __init__(self, page: ScenarioPage, desk: Desk) -> None:
        self._desk = desk
        ui = page.ui
        self._events = ui.grid("rs-numbered")
        add = partial(desk.edit, plans.add_event)
        typed = ui.entry("Type an event", "Add it", add, "Guard down at Crowe step 3")
        self._picker = Picker(page, "Or pick an event", "Add event", add)
        self.box = ui.column(self._events, typed, self._picker.box)

    def draw(self) -> None:
        desk, events = self._desk, self._desk.scenario.events
        times = {id(happening.event): happening.at for happening in desk.current.happenings} if desk.current else None
        rows = []
        for position, event in enumerate(events):
            what = f"event {position + 1}"
            field: Field = ("events", position)
            note = "" if times is None else f"at {seconds(times[id(event)])}" if id(event) in times else "never happens"
            change = partial(desk.edit, plans.set_event, position)
            move, delete = (
                partial(desk.edit, plans.move_event, position),
                partial(desk.edit, plans.delete_event, position),
            )
            cells = [
                grid.text(position + 1),
                grid.entry(event.text, what.capitalize(), change, desk.problem(*field), note),
            ]
            rows.append(Row(what, cells + _ordering(what, position, len(events), move, delete)))
        self._events.show(rows)
        self._picker.show(event_forms(desk.scenario))
