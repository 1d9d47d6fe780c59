"""The GM's controls for making something true of one person or several, at once and at no cost."""

from collections.abc import Iterable, Sequence
from functools import partial, reduce
from typing import Any

from markupsafe import Markup

from rulescore.core.edits import rewind, roster
from rulescore.core.live.live import Live
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.problems import MAX_ACTIONS
from rulescore.core.model.steps import Posture
from rulescore.core.model.words import listing
from rulescore.core.notation import quantities
from rulescore.core.rules.results.snapshot import Snapshot
from rulescore.core.rules.results.timeline import Out
from rulescore.core.views.markup import tag
from rulescore.widgets.kit.controls import Controls, row, same
from rulescore.widgets.table.table_view import position_words, rule


def _offered(state: Snapshot) -> dict[str, EventKind]:
    """The events that would change something for them, by the label of each one's button."""
    if not state.present:
        return {"Bring in now": EventKind.ARRIVE}
    if state.down:
        return {"Back up": EventKind.UP}
    if state.out is Out.LEFT:
        return {"Back in the fight": EventKind.UP}
    if state.out:
        return {"Back in the fight": EventKind.UP, "Down": EventKind.DOWN}
    offered = {}
    if state.aim:
        offered["Fire now"] = EventKind.FIRE
    if state.doing:
        offered["Stop this step"] = EventKind.DROP
    if state.in_sight:
        offered["Out of sight"] = EventKind.HIDE
    else:
        offered["Into sight"] = EventKind.SHOW
    if state.in_cover:
        offered["Out of cover"] = EventKind.UNCOVER
    else:
        offered["In cover"] = EventKind.COVER
    return offered | {"Down": EventKind.DOWN, "Surrenders": EventKind.SURRENDER, "Leaves": EventKind.LEAVE}


def _overrule(fight: Live, states: Sequence[Snapshot], kind: EventKind, **details: Any) -> None:
    """Make the same event happen to each of them."""
    names = [state.lane.name for state in states]
    if kind == EventKind.ARRIVE:
        fight.rule(lambda scenario: reduce(rewind.brought_in, names, scenario))
    else:
        rule(fight, *(Event("", kind, name, **details) for name in names))


def _shared(texts: Iterable[str]) -> str:
    """The text, if they are all the same, or else nothing."""
    first, *others = set(texts)
    return "" if others else first


def overrules(ui: Controls, fight: Live, states: Sequence[Snapshot]) -> Markup:
    """The buttons and fields for these people. Each applies to those of them for whom it makes sense."""
    groups: dict[tuple[str, EventKind], list[Snapshot]] = {}
    for state in states:
        for offer in _offered(state).items():
            groups.setdefault(offer, []).append(state)
    buttons = []
    for (label, kind), group in groups.items():
        names = listing(state.lane.name for state in group)
        buttons.append(ui.button(label, partial(_overrule, fight, group, kind), name=f"{label}: {names}"))
    html = tag("small", "Or rule it so, at once and at no cost") + row(*buttons)
    fighting = [state for state in states if state.present and not state.out]
    if fighting:
        html += _ground_fields(ui, fight, fighting) + wound_fields(ui, fight, fighting)
    if len(states) == 1:
        html += note_field(ui, fight, states[0].lane.name)
    return html


def _ground_fields(ui: Controls, fight: Live, states: Sequence[Snapshot]) -> Markup:
    """Fields for their posture and position."""

    def set_posture(posture: str) -> None:
        _overrule(fight, states, EventKind.POSTURE, posture=posture)

    def set_position(text: str) -> None:
        # A bare number is in the unit of the first position in the scenario, or else in the system's unit.
        units_in_use = (who.position.unit for who in fight.scenario.combatants if who.position)
        unit = next(units_in_use, fight.system.distance_unit)
        _overrule(fight, states, EventKind.POSITION, position=quantities.position(quantities.with_unit(text, unit)))

    return row(
        ui.select("Posture", same(Posture), _shared(state.posture for state in states), set_posture),
        ui.field("Position", _shared(position_words(fight.playable(), state) for state in states), set_position),
        css="rs-fields",
    )


def wound_fields(ui: Controls, fight: Live, states: Sequence[Snapshot]) -> Markup:
    """Fields for their Combat Actions and their modifier to hit. Rounds has neither."""
    if EventKind.ACTIONS not in fight.system.event_kinds:
        return Markup()

    def set_actions(text: str) -> None:
        _overrule(fight, states, EventKind.ACTIONS, actions=int(text))

    def set_to_hit(text: str) -> None:
        _overrule(fight, states, EventKind.TO_HIT, to_hit=quantities.to_hit(text.strip() or "0"))

    usual = max(max(state.actions, fight.system.grant(state.lane.who)) for state in states)
    amounts = map(str, range(min(MAX_ACTIONS, usual + 2) + 1))  # up to two more than their usual Actions
    to_hit = _shared(str(state.lane.to_hit_at(fight.scenario.now) or "") for state in states)
    return row(
        ui.select("Combat Actions", same(amounts), _shared(str(state.actions) for state in states), set_actions),
        ui.field("To hit", to_hit, set_to_hit, placeholder="such as -2"),
        css="rs-fields",
    )


def note_field(ui: Controls, fight: Live, name: str) -> Markup:
    keep = partial(fight.edit, roster.set_field, fight.scenario.index_of(name), "notes")
    return ui.field("Note", fight.scenario.combatant(name).notes, keep, lines=2, as_typed=True)
