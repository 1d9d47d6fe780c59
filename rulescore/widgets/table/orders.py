"""The panel that opens beside a row: orders for one, several or a side, and the GM's overrules."""

from functools import partial, reduce

from markupsafe import Markup

from rulescore.core.edits import plans
from rulescore.core.live.live import Live
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Mark, Moment
from rulescore.core.model.words import listing
from rulescore.core.notation.event_reader import read_event
from rulescore.core.notation.step_reader import read_steps
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.results.snapshot import Snapshot
from rulescore.core.views.markup import tag
from rulescore.widgets.entry import Draft, EntryBox, Purpose
from rulescore.widgets.kit.controls import Controls, row, stack
from rulescore.widgets.table.overrules import overrules
from rulescore.widgets.table.table_view import quick_order_buttons, rule, what_new_orders_drop

KINDS = [
    ("Urgent", EventKind.URGENT_ORDERS),
    ("After their plan", EventKind.MORE_ORDERS),
    ("Instead of their plan", EventKind.NEW_ORDERS),
]


class Orders:
    """The panel of orders. Standings draws it under whichever row is open."""

    def __init__(self, fight: Live) -> None:
        self._fight = fight
        self._box = EntryBox(fight)
        self._recipients: set[str] = set()  # who the orders are for
        self._picked = EventKind.NEW_ORDERS  # which of KINDS the GM last picked
        self._picked_for: Scenario | None = None  # the scenario at that time: any change cancels the pick

    def open_for(self, names: list[str]) -> None:
        self._recipients = set(names)
        self._picked_for = None

    def _toggle_recipient(self, name: str) -> None:
        if self._recipients != {name}:  # the last one cannot be unticked
            self._recipients ^= {name}  # add the name, or remove it if it is there

    def _set_kind(self, kind: EventKind) -> None:
        self._picked = kind
        self._picked_for = self._fight.scenario

    @property
    def _kind(self) -> EventKind:
        """Whether orders go before their plans, follow them or replace them.

        Unless the GM has picked, they are urgent if any recipient has steps left. The exception is a plan that is
        being given one step at a time: what follows new orders at the same moment adds to them.
        """
        scenario = self._fight.scenario
        if self._picked_for is scenario:
            return self._picked
        self._picked_for = None  # since cancelling an order can bring the very same scenario back
        timeline = self._fight.playable()
        ordered: set[str] = set()
        for happening in timeline.happenings:
            if happening.event.kind == EventKind.NEW_ORDERS and happening.at == scenario.now:
                ordered.update(scenario.subjects(happening.event))
        if self._recipients <= ordered:
            return EventKind.MORE_ORDERS
        if any(timeline.pending(lane, scenario.now) for lane in timeline.lanes if lane.name in self._recipients):
            return EventKind.URGENT_ORDERS
        return EventKind.NEW_ORDERS

    def _read(self, text: str, words: Vocabulary) -> Draft:
        """A typed line, as steps or as an event. An event comes at the clock unless it says when."""
        scenario = self._fight.scenario
        steps = read_steps(text, words)
        event = read_event(text, words, Moment(scenario.now))
        if scenario.subjects(event) or event.change:
            return event
        # A mark can be read as a step or as an event. Alone on the line and with no delay, it is an event.
        is_mark = event.kind == EventKind.MARK and not event.unread
        has_delay = any(isinstance(step.act, Mark) and step.act.delay for step in steps)
        if is_mark and len(steps) == 1 and not has_delay:
            return event
        return steps

    def _events(self, names: list[str], line: Draft) -> list[Event]:
        """The event that was typed, or the steps as orders to each of those named."""
        if isinstance(line, Event):
            return [line]
        if not names:
            raise Mistake("someone who is out of the fight takes no orders", "Put them back first, or give an event.")
        return [Event("", self._kind, name, Moment(self._fight.scenario.now), steps=tuple(line)) for name in names]

    def _entry(self, ui: Controls, names: list[str]) -> Markup:
        """The box for typing orders."""

        def change(scenario: Scenario, line: Draft) -> Scenario:
            return reduce(partial(plans.append_event, at_the_table=True), self._events(names, line), scenario)

        def take(line: Draft) -> None:
            if isinstance(line, Event) and line.at != Moment(self._fight.scenario.now):
                self._fight.rule(change, line)
            else:
                rule(self._fight, *self._events(names, line))

        purpose = Purpose("Orders, or an event", "duck; reload", ("step", "event"), self._read, change, take)
        only_one = names[0] if len(names) == 1 else ""
        return self._box.draw(ui, purpose, only_one)

    def draw(self, ui: Controls, side: list[Snapshot]) -> Markup:
        """The panel. `side` is everyone on the open row's side, any of whom can be made a recipient."""
        chosen = [state for state in side if state.lane.name in self._recipients]
        able = [state for state in chosen if not state.out]
        parts = []
        if len(side) > 1:
            chips = (self._chip(ui, state.lane.name) for state in side if not state.out or state in chosen)
            parts.append(row(tag("small", "To"), *chips, css="rs-middle"))
        if able:
            parts.append(ui.toggles("When", KINDS, self._kind, self._set_kind))
            if self._kind == EventKind.NEW_ORDERS:
                parts.append(what_new_orders_drop(self._fight, able))
            parts.append(quick_order_buttons(ui, self._fight, able, self._kind))
        parts.append(self._entry(ui, [state.lane.name for state in able]))
        names = listing(state.lane.name for state in chosen)
        parts.append(ui.about(names, partial(overrules, ui, self._fight, chosen)))
        return stack(*parts, css="rs-card rs-orders")

    def _chip(self, ui: Controls, name: str) -> Markup:
        return ui.button(
            name, partial(self._toggle_recipient, name), name=f"Also to {name}", pressed=name in self._recipients
        )
