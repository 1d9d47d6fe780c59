"""What the GM does mid-fight. Each becomes an event at the table's time, so the past stays as it was."""

from dataclasses import replace
from typing import Any

from ...edits import plans, roster
from ...files import fields
from ...files.notation import read_steps
from ...files.vocabulary import Vocabulary
from ...rules.problems import ScenarioError
from ...rules.scenario import Combatant, Event, Scenario
from ...rules.steps import Moment
from ...views import markup
from ..controls import fill, offer, reveal
from ..page import ScenarioPage
from ..pickers import STEP_EXAMPLES, Picker, act_choices, step_forms


def _commit(page: ScenarioPage, scenario: Scenario, name: str, kind: str, **details: Any) -> None:
    event = Event("", kind, name, Moment(scenario.now), **details)
    before = page.playable()
    # A mistake is refused here, rather than left to stop the fight.
    page.store.edit_if_playable(plans.append_event(scenario, event))
    after = page.playable()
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
        self._now = page.scenario.now
        self.box = page.ui.column(css="rs-hidden")

    def _build(self) -> None:
        page, ui = self._page, self._page.ui
        self._heading, self._error = ui.html(css="rs-grow"), ui.html()
        self._kind = ui.toggles(
            [("Instead of their plan", "orders"), ("After their plan", "more orders")], lambda _: None
        )
        label = "Search the acts, or type steps (; between them)"
        self._typed = ui.entry(label, "Give", self._give, STEP_EXAMPLES, css="rs-orders")
        self._picker = Picker(page, "Or pick a step", "Give the order", self._give)
        top = ui.row(self._heading, ui.button("Close", lambda: self.open(None)), css="rs-transport")
        self.box.children = (top, self._kind, self._typed, self._error, self._picker.box)

    def open(self, name: str | None) -> None:
        if not self.box.children:
            self._build()
        self._name, self._kind.value = name, "orders"
        fill(self._error, None)
        self._typed.clear()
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
        # Steps given one at a time build up one plan, until the clock moves.
        self._kind.value = "more orders"
        return True

    def draw(self) -> None:
        page, name = self._page, self._name
        reveal(self.box, name in page.scenario.names)
        moved, self._now = self._now != page.scenario.now, page.scenario.now
        if name and name in page.scenario.names:
            if moved:
                self._kind.value = "orders"
            fill(self._heading, markup.heading(f"Orders for {name}"))
            self._typed.options = act_choices(page, page.scenario)
            self._picker.show(step_forms(page, page.scenario, name))


class NewcomerForm:
    def __init__(self, page: ScenarioPage) -> None:
        self._page = page
        ui = page.ui
        self._name, self._like = ui.text("Newcomer’s name"), ui.dropdown("Like", change=lambda _: self._copy())
        self._side, self._actions = ui.text("Side"), ui.text("Combat Actions")
        self.box = ui.row(self._name, self._like, self._side, self._actions, ui.button("Bring them in", self._arrive))

    def _model(self) -> Combatant:
        return self._page.scenario.combatant(self._like.value) if self._like.value else Combatant("Newcomer")

    def _copy(self) -> None:
        self._side.value, self._actions.value = (roster.field_text(self._model(), key) for key in ("side", "actions"))

    def _arrive(self) -> None:
        like = self._model()
        who = replace(
            like,
            name=fields.read_name(self._name.value.strip() or like.name),
            side=fields.COMBATANT["side"].value(self._side.value),
            actions=fields.COMBATANT["actions"].value(self._actions.value),
            hidden=False, notes="", extra=(), plan=(), allocate=(),
        )  # fmt: skip
        joined = roster.add(self._page.scenario, [who])
        _commit(self._page, joined, joined.names[-1], "arrive")
        self._name.value = ""

    def draw(self) -> None:
        offer(self._like, [("nobody here", ""), *((name, name) for name in self._page.scenario.names)])
        reveal(self._actions, self._page.system.has_actions)
