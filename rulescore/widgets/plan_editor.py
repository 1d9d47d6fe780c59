"""Editors for a combatant's plan and for the events."""

from collections.abc import Callable
from functools import partial

from markupsafe import Markup

from rulescore.core.edits import plans, rewind
from rulescore.core.live.live import Live
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.event import Event
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Step
from rulescore.core.notation.event_reader import read_event
from rulescore.core.notation.step_reader import read_steps
from rulescore.core.rules.facts import is_played
from rulescore.core.rules.results.timeline import StepResult, Timeline
from rulescore.core.views import markup
from rulescore.core.views.markup import tag
from rulescore.core.views.readings import event_reading, step_reading
from rulescore.widgets.entry import EntryBox, Purpose
from rulescore.widgets.kit.bases import Editor
from rulescore.widgets.kit.controls import Controls
from rulescore.widgets.kit.view import FightView


def _closed_row(position: int, text: str, reading: str, state: str = "played") -> list[object]:
    """The cells of a step or an event that can no longer be changed."""
    words = tag("div", text, " ", tag("span", state, css="rs-mark"), tag("small", reading))
    return [position + 1, words, None, None, None]


def _open_row(
    ui: Controls,
    kind: str,
    position: int,
    total: int,
    box: Markup,
    move: Callable[[int], None],
    delete: Callable[[], None],
) -> list[object]:
    """The cells of a step or an event that can be changed: its number, its box, and buttons to move and delete it."""
    what = f"{kind} {position + 1}"
    up = down = None
    if position > 0:
        up = partial(move, position - 1)
    if position < total - 1:
        down = partial(move, position + 1)
    return [
        position + 1,
        box,
        ui.button("↑", up, name=f"Move {what} up"),
        ui.button("↓", down, name=f"Move {what} down"),
        ui.button("✕", delete, name=f"Delete {what}"),
    ]


def _total(timeline: Timeline, steps: tuple[StepResult, ...]) -> str:
    """A sentence on what a plan costs, and when it is over."""
    ends = [step.end for step in steps if step.end is not None]
    over = "not finished, as things stand"
    if len(ends) == len(steps):
        over = f"over {timeline.when(max(ends))}"
    if not timeline.system.splits_turns:
        return f"The whole plan: {over}."
    spent = sum(step.spent for step in steps if step.end)
    unfinished = sum(step.cost for step in steps if not step.end)
    return f"The whole plan: {timeline.system.amount(spent + unfinished)}, {over}."


class Plan(Editor):
    """One combatant's steps, each with how it reads, and the box that adds to them."""

    def __init__(self, fight: Live, name: str | None = None) -> None:
        self._box = EntryBox(fight)
        super().__init__(fight, name)

    def edit(self, ui: Controls, index: int, who: Combatant) -> Markup:
        fight, timeline = self.fight, self.fight.current

        def cells(position: int, step: Step) -> list[object]:
            reading = ""
            if timeline:
                result = timeline.lanes[index].steps[position]
                reading = step_reading(timeline, result)
                if is_played(timeline, result, fight.scenario.now):
                    return _closed_row(position, step.text, reading)
            box = ui.field(
                "Step",
                step.text,
                partial(fight.edit, plans.set_step, index, position),
                name=f"Step {position + 1}",
                problem=fight.problem("combatants", index, "plan", position) or step.caution,
                note=reading,
            )
            move = partial(fight.edit, plans.move_step, index, position)
            delete = partial(fight.edit, plans.delete_step, index, position)
            return _open_row(ui, "step", position, len(who.plan), box, move, delete)

        html = ui.grid("steps", who.plan, cells, css="rs-numbered")
        if who.plan and timeline:
            results = timeline.lanes[index].steps[: len(who.plan)]  # without the orders that follow
            if not any(step.standing_order for step in results):  # its length is up to the dice
                html += markup.para(_total(timeline, results), "rs-event")
        if len(fight.scenario.steps_of(who.name)) > len(who.plan):
            html += markup.quiet("Orders given during the fight also apply. They are under Events.")

        def add(scenario: Scenario, steps: list[Step]) -> Scenario:
            return plans.insert_steps(scenario, index, steps)

        example = "walk 10 m; attack…"
        if fight.system.has_aim:
            example = "go prone; move 18 ft; aim 3 at…"
        purpose = Purpose("Add a step", example, ("step",), read_steps, add)
        return html + self._box.draw(ui, purpose, who.name)


class Events(FightView):
    """Who goes down, out of sight or into sight, and when; and marks such as a fuse."""

    def __init__(self, fight: Live) -> None:
        self._box = EntryBox(fight)
        super().__init__(fight)

    def draw(self, ui: Controls) -> Markup:
        fight, timeline = self.fight, self.fight.current
        events = fight.scenario.events
        played = set()
        if timeline:
            played = {each.index for each in timeline.happenings if each.at < fight.scenario.now}

        def cells(position: int, event: Event) -> list[object]:
            reading = event_reading(timeline, position) if timeline else ""
            if event.cancelled is not None:
                return _closed_row(position, event.words, reading, "cancelled")
            if position in played:
                return _closed_row(position, event.words, reading)
            box = ui.field(
                "Event",
                event.words,
                lambda words: fight.edit(plans.set_event, position, event.retyped(words)),
                name=f"Event {position + 1}",
                problem=fight.problem("events", position),
                note=reading,
            )
            move = partial(fight.edit, plans.move_event, position)
            delete = partial(fight.edit, plans.delete_event, position)
            if fight.scenario.now:
                delete = partial(fight.edit, rewind.cancel, [position])
            return _open_row(ui, "event", position, len(events), box, move, delete)

        purpose = Purpose("Add an event", "Guard down at Crowe step 3", ("event",), read_event, plans.append_event)
        return ui.grid("events", events, cells, css="rs-numbered") + self._box.draw(ui, purpose)
