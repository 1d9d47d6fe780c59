"""What the GM does mid-fight. Each becomes an event at the table's time, so the past stays as it was."""

from dataclasses import replace
from typing import Any

from ...edits import plans, roster
from ...files import fields
from ...files.notation import read_steps
from ...files.vocabulary import Vocabulary
from ...rules.problems import ScenarioError
from ...rules.scenario import Combatant, Event, Scenario
from ...rules.simulate import simulate
from ...rules.steps import Moment
from ...views import markup
from ..controls import fill, offer, reveal
from ..page import ScenarioPage
from ..pickers import Picker, act_choices, step_forms
from ..planner import typed_steps


def _commit(page: ScenarioPage, scenario: Scenario, name: str, kind: str, **details: Any) -> None:
    event = Event("", kind, name, Moment(scenario.now), **details)
    changed = page.store.with_table(plans.append_event(scenario, event))
    # A mistake is refused here, rather than left to stop the fight.
    before, after = page.playable(), simulate(changed)
    page.store.edit(lambda _: changed)
    kept = {happening.event.text for happening in after.happenings}
    lost = [happening.event.text for happening in before.happenings if happening.event.text not in kept]
    lost += [
        f"{old.combatant}: {old.text}"
        for lane in before.lanes
        for old, new in zip(lane.steps, after.lane(lane.name).steps, strict=False)
        if old.source.kind == "wait" and (old.status, new.status) == ("done", "blocked")
    ]
    if lost:
        page.say("These were tied to a step that now never gets done, so they will not happen:", lost)


def command(page: ScenarioPage, name: str, kind: str, **details: Any) -> None:
    _commit(page, page.scenario, name, kind, **details)


class OrdersForm:
    def __init__(self, page: ScenarioPage) -> None:
        self._page = page
        self._name: str | None = None
        self.box = page.ui.column(css="rs-hidden")

    def _build(self) -> None:
        page, ui = self._page, self._page.ui
        self._heading, self._error = ui.html(css="rs-grow"), ui.html()
        self._kind = ui.toggles(
            [("Instead of their plan", "orders"), ("After their plan", "more orders")], lambda _: None
        )
        self._typed = typed_steps(page, "Search or type steps (; between them), then press Enter", self._give)
        self._typed.add_class("rs-orders")
        self._picker = Picker(page, "Or pick a step", "Give the order", self._give)
        top = ui.row(self._heading, ui.button("Close", lambda: self.open(None)), css="rs-transport")
        self.box.children = (top, self._kind, self._typed, self._error, self._picker.box)

    def open(self, name: str | None) -> None:
        if not self.box.children:
            self._build()
        self._name, self._kind.value = name, "orders"
        fill(self._error, None)
        self._page.redraw()
        self._page.bridge.focus_on(".rs-orders input")

    def _give(self, text: str) -> bool:
        steps = read_steps(text, Vocabulary.of(self._page.scenario))
        try:
            command(self._page, self._name or "", self._kind.value, steps=steps)
        except ScenarioError as error:
            fill(self._error, markup.para(" ".join(problem.advice for problem in error.problems), "rs-error"))
            return False
        fill(self._error, None)
        # Steps given one at a time build up one plan.
        self._kind.value = "more orders"
        return True

    def draw(self) -> None:
        page, name = self._page, self._name
        reveal(self.box, name in page.scenario.names)
        if name and name in page.scenario.names:
            fill(self._heading, markup.heading(f"Orders for {name}"))
            self._typed.options = act_choices(page, page.scenario)
            self._picker.show(step_forms(page, page.scenario, name))


class NewcomerForm:
    def __init__(self, page: ScenarioPage) -> None:
        self._page = page
        ui = page.ui
        self._name, self._like = ui.text("Newcomer’s name"), ui.dropdown("With the figures of")
        self._actions = ui.text("Combat Actions, if different")
        self.box = ui.row(self._name, self._like, self._actions, ui.button("Bring them in", self._arrive))

    def _arrive(self) -> None:
        scenario = self._page.scenario
        like = scenario.combatant(self._like.value) if self._like.value else Combatant("Newcomer")
        name = fields.read_name(self._name.value.strip() or like.name)
        actions = fields.COMBATANT["actions"].value(self._actions.value)
        who = replace(like, name=name, plan=(), allocate=(), actions=like.actions if actions is None else actions)
        joined = roster.add(scenario, [who])
        _commit(self._page, joined, joined.names[-1], "arrive")
        self._name.value = self._actions.value = ""

    def draw(self) -> None:
        offer(self._like, [*((name, name) for name in self._page.scenario.names), ("nobody", "")])
        reveal(self._actions, self._page.system.has_actions)
