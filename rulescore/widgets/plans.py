"""Editors for a combatant's plan and for the events."""

from collections.abc import Callable
from functools import partial

from markupsafe import Markup

from ..campaign.live import Live
from ..edits import plans
from ..model.problems import Problem
from ..model.scenario import Combatant, Event
from ..model.steps import Step
from ..model.words import seconds
from ..rules.timeline import StepResult, Timeline
from ..views import markup
from ..views.sentences import shot_facts, status_words
from .bases import Editor
from .controls import Controls
from .event_forms import event_forms
from .forms import Picker
from .step_forms import STEP_EXAMPLES, act_suggestions, step_forms
from .view import FightView


def _ordering(
    ui: Controls, what: str, position: int, total: int, move: Callable[[int], None], delete: Callable[[], None]
) -> list[Markup]:
    up = partial(move, position - 1) if position else None
    down = partial(move, position + 1) if position < total - 1 else None
    return [
        ui.button("↑", up, name=f"Move {what} up"),
        ui.button("↓", down, name=f"Move {what} down"),
        ui.button("✕", delete, name=f"Delete {what}"),
    ]


def _result(timeline: Timeline, step: StepResult) -> str:
    cost = ""
    if step.cost:
        short = f"{step.spent} of " if step.spent < step.cost else ""
        cost = f"{short}{timeline.system.amount(step.cost)}, "
    if step.end is not None:
        facts = shot_facts(timeline, step.shots[0]) if len(step.shots) == 1 else []
        return ", ".join([f"{cost}{status_words(step)} at {seconds(step.end)}", *facts])
    return f"{cost}{status_words(step)}. {step.why.words if step.why else ''}"


def _total(timeline: Timeline, steps: tuple[StepResult, ...]) -> str:
    ends = [step.end for step in steps if step.end is not None]
    over = f"over at {seconds(max(ends))}" if len(ends) == len(steps) else "never finished"
    if not timeline.system.splits_turns:
        return f"The whole plan: {over}."
    cost = sum(step.spent if step.end else step.cost for step in steps)
    return f"The whole plan: {timeline.system.amount(cost)}, {over}."


def _caution(step: Step) -> Problem | None:
    if step.caution is None:
        return None
    return Problem("", step.caution.why, step.caution.fix, hints=step.caution.hints)


class Plan(Editor):
    """One combatant's steps, to type or to pick from forms."""

    def __init__(self, fight: Live, name: str | None = None) -> None:
        self._picker = Picker("Or pick a step", "Add step")
        super().__init__(fight, name)

    def edit(self, ui: Controls, index: int, who: Combatant) -> Markup:
        fight, timeline = self.fight, self.fight.current
        results = timeline.lanes[index].steps[: len(who.plan)] if timeline else ()

        def cells(position: int, step: Step) -> list[object]:
            what = f"step {position + 1}"
            box = ui.field(
                "Step",
                step.text,
                partial(fight.edit, plans.set_step, index, position),
                name=what.capitalize(),
                problem=fight.problem("combatants", index, "plan", position) or _caution(step),
                note=_result(timeline, results[position]) if timeline else "",
            )
            move = partial(fight.edit, plans.move_step, index, position)
            delete = partial(fight.edit, plans.delete_step, index, position)
            return [position + 1, box, *_ordering(ui, what, position, len(who.plan), move, delete)]

        html = ui.grid("steps", who.plan, cells, css="rs-numbered")
        if not who.plan:
            html += markup.para(f"{who.name} has no plan yet.", "rs-event")
        elif timeline:
            html += markup.para(_total(timeline, results), "rs-event")
        if len(fight.scenario.steps_of(who.name)) > len(who.plan):
            html += markup.quiet("Orders given during the fight also apply. They are under Events.")
        html += ui.entry(
            "Search the acts, or type a step",
            "Add it",
            partial(fight.edit, plans.add_steps, index),
            placeholder=STEP_EXAMPLES,
            suggestions=act_suggestions(fight),
        )
        forms = step_forms(fight, who)
        return html + self._picker.draw(ui, forms, lambda step: fight.edit(plans.insert_steps, index, [step]))


class Events(FightView):
    """Who goes down, out of sight or into sight, and when; and marks such as a fuse."""

    def __init__(self, fight: Live) -> None:
        self._picker = Picker("Or pick an event", "Add event")
        super().__init__(fight)

    def draw(self, ui: Controls) -> Markup:
        fight, events, timeline = self.fight, self.fight.scenario.events, self.fight.current
        times = {each.index: f"at {seconds(each.at)}" for each in timeline.happenings} if timeline else {}

        def cells(position: int, event: Event) -> list[object]:
            what = f"event {position + 1}"
            box = ui.field(
                "Event",
                event.text,
                partial(fight.edit, plans.set_event, position),
                name=what.capitalize(),
                problem=fight.problem("events", position),
                note=times.get(position, "never happens") if timeline else "",
            )
            move = partial(fight.edit, plans.move_event, position)
            delete = partial(fight.edit, plans.delete_event, position)
            return [position + 1, box, *_ordering(ui, what, position, len(events), move, delete)]

        add = partial(fight.edit, plans.add_event)
        return (
            ui.grid("events", events, cells, css="rs-numbered")
            + ui.entry("Type an event", "Add it", add, placeholder="Guard down at Crowe step 3")
            + self._picker.draw(ui, event_forms(fight), partial(fight.edit, plans.append_event))
        )
