"""The panel that opens beside a row: orders for one, several or a side, and the GM's overrules."""

from functools import partial, reduce
from typing import Any

from markupsafe import Markup

from rulescore.core.edits import plans, roster
from rulescore.core.live.live import Live
from rulescore.core.model.problems import MAX_ACTIONS, Mistake
from rulescore.core.model.scenario import Event, EventKind, Scenario
from rulescore.core.model.steps import Mark, Moment, Posture
from rulescore.core.notation import quantities
from rulescore.core.notation.event_reader import read_event
from rulescore.core.notation.step_reader import read_steps
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.results.snapshot import Snapshot
from rulescore.core.rules.results.timeline import Out
from rulescore.core.views.markup import tag
from rulescore.core.views.sentences import distance_words
from rulescore.widgets.entry import Draft, EntryBox, Purpose
from rulescore.widgets.kit.controls import Controls, row, same, stack
from rulescore.widgets.table.table_view import quick_order_buttons, rule

KINDS = [("Instead of their plan", EventKind.NEW_ORDERS), ("After their plan", EventKind.MORE_ORDERS)]


class Orders:
    def __init__(self, fight: Live) -> None:
        self._fight, self._box = fight, EntryBox(fight)
        self._to: set[str] = set()
        self._picked: tuple[Scenario, EventKind] | None = None  # it lasts while the scenario is that one

    def open_for(self, names: list[str]) -> None:
        self._to, self._picked = set(names), None

    def _toggle(self, name: str) -> None:
        self._to = self._to ^ {name} or self._to

    def _set_kind(self, kind: EventKind) -> None:
        self._picked = (self._fight.scenario, kind)

    @property
    def _kind(self) -> EventKind:
        """Steps given one at a time build up one plan, until the clock moves."""
        scenario = self._fight.scenario
        if self._picked and self._picked[0] is scenario:
            return self._picked[1]
        just_given = (event for event in scenario.events if event.steps and event.at == Moment(scenario.now))
        ordered = {name for event in just_given for name in scenario.subjects(event)}
        return EventKind.MORE_ORDERS if self._to <= ordered else EventKind.NEW_ORDERS

    def _read(self, text: str, words: Vocabulary) -> Draft:
        """An event comes at the clock unless it says when. A mark with a delay, or among steps, is a step."""
        scenario, steps = self._fight.scenario, read_steps(text, words)
        event = read_event(text, words, Moment(scenario.now))
        fuse = any(isinstance(step.act, Mark) and step.act.delay for step in steps)
        lone_mark = event.kind == EventKind.MARK and not event.unread and len(steps) == 1 and not fuse
        return event if lone_mark or scenario.subjects(event) else steps

    def _events(self, names: list[str], line: Draft) -> list[Event]:
        if isinstance(line, Event):
            return [line]
        if not names:
            raise Mistake("someone who is out of the fight takes no orders", "Put them back first, or give an event.")
        return [Event("", self._kind, name, Moment(self._fight.scenario.now), steps=tuple(line)) for name in names]

    def _entry(self, ui: Controls, names: list[str]) -> Markup:
        def change(scenario: Scenario, line: Draft) -> Scenario:
            return reduce(plans.append_event, self._events(names, line), scenario)

        def take(line: Draft) -> None:
            if isinstance(line, Event) and line.at != Moment(self._fight.scenario.now):
                self._fight.rule(change, line)
            else:
                rule(self._fight, *self._events(names, line))

        purpose = Purpose("Orders, or an event", "duck; reload", ("step", "event"), self._read, change, take)
        return self._box.draw(ui, purpose, names[0] if len(names) == 1 else "")

    def draw(self, ui: Controls, side: list[Snapshot]) -> Markup:
        chosen = [state for state in side if state.lane.name in self._to]
        able = [state for state in chosen if not state.out]
        parts = []
        if len(side) > 1:
            chips = (
                ui.button(
                    state.lane.name,
                    partial(self._toggle, state.lane.name),
                    name=f"Also to {state.lane.name}",
                    pressed=state in chosen,
                )
                for state in side
                if not state.out or state in chosen
            )
            parts.append(row(tag("small", "To"), *chips, css="rs-middle"))
        if able:
            parts += [
                ui.toggles("When", KINDS, self._kind, self._set_kind),
                quick_order_buttons(ui, self._fight, able, self._kind),
            ]
        parts.append(self._entry(ui, [state.lane.name for state in able]))
        if len(chosen) == 1:
            name = chosen[0].lane.name
            parts.append(ui.about(name, lambda: self._overrules(ui, chosen[0]) + self._note(ui, name)))
        return stack(*parts, css="rs-card rs-orders")

    def _note(self, ui: Controls, name: str) -> Markup:
        scenario = self._fight.scenario
        keep = partial(self._fight.edit, roster.set_field, scenario.index_of(name), "notes")
        return ui.field("Note", scenario.combatant(name).notes, keep, lines=2, as_typed=True)

    def _overrules(self, ui: Controls, state: Snapshot) -> Markup:
        fight, name = self._fight, state.lane.name
        placed = (who.position.unit for who in fight.scenario.combatants if who.position)
        unit = next(placed, fight.system.distance_unit)

        def say(kind: EventKind, **details: Any) -> None:
            rule(fight, Event("", kind, name, **details))

        def button(label: str, kind: EventKind, allowed: object = True) -> Markup | None:
            return ui.button(label, partial(say, kind), name=f"{label}: {name}") if allowed else None

        def place(text: str) -> None:
            say(EventKind.POSITION, position=quantities.position(quantities.with_unit(text, unit)))

        def modify(text: str) -> None:
            say(EventKind.TO_HIT, to_hit=quantities.to_hit(text.strip() or "0"))

        caption = tag("small", "Or rule it so, at once and at no cost")
        if not state.present:
            return caption + row(ui.button("Bring in now", partial(fight.rule, roster.brought_in, name)))
        if state.out:
            felled = button("Down", EventKind.DOWN, state.out is Out.SURRENDERED)
            return caption + row(button("Back up" if state.down else "Back in the fight", EventKind.UP), felled)
        buttons = row(
            button("Fire now", EventKind.FIRE, state.aim),
            button("Stop this step", EventKind.DROP, state.doing),
            button("Out of sight", EventKind.HIDE) if state.in_sight else button("Into sight", EventKind.SHOW),
            button("Out of cover", EventKind.UNCOVER) if state.in_cover else button("In cover", EventKind.COVER),
            button("Down", EventKind.DOWN),
            button("Surrenders", EventKind.SURRENDER),
            button("Leaves", EventKind.LEAVE),
        )
        where = (
            "" if state.position is None else distance_words(fight.playable(), state.position, state.lane.who.position)
        )
        figures = [
            ui.select("Posture", same(Posture), state.posture, lambda each: say(EventKind.POSTURE, posture=each)),
            ui.field("Position", where, place),
        ]
        if EventKind.ACTIONS in fight.system.event_kinds:
            most = min(MAX_ACTIONS, max(state.actions, fight.system.grant(state.lane.who)) + 2)
            amounts = [(str(amount), amount) for amount in range(most + 1)]
            figures.append(
                ui.select("Combat Actions", amounts, state.actions, lambda each: say(EventKind.ACTIONS, actions=each))
            )
        if EventKind.TO_HIT in fight.system.event_kinds:
            to_hit = state.lane.to_hit_at(fight.scenario.now)
            figures.append(ui.field("To hit", f"{to_hit:+}" if to_hit else "", modify, placeholder="no change"))
        return caption + buttons + row(*figures, css="rs-fields")
