"""What the table's widgets share: the fight as it stands at the clock, and the GM's word on it."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial

from markupsafe import Markup

from rulescore.core.edits import enemies, plans, roster
from rulescore.core.live.live import Change, Live, Notice
from rulescore.core.model.problems import ScenarioError
from rulescore.core.model.scenario import Event, EventKind, Scenario
from rulescore.core.model.steps import Step, StepKind
from rulescore.core.model.words import capitalised, listing
from rulescore.core.rules.results.snapshot import Snapshot, standing
from rulescore.core.rules.results.timeline import Status, Timeline
from rulescore.table import quick_orders
from rulescore.widgets.kit.controls import Controls, row
from rulescore.widgets.kit.view import FightView
from rulescore.widgets.mistakes import asking_party, figure_label, missing_figures


class TableView(FightView):
    """Shows nothing while the scenario has a mistake: Mistakes says why."""

    def show(self, ui: Controls, timeline: Timeline, now: Fraction) -> Markup:
        raise NotImplementedError

    def draw(self, ui: Controls) -> Markup:
        timeline = self.fight.current
        return self.show(ui, timeline, self.fight.moment) if timeline else Markup()

    @property
    def looking_back(self) -> bool:
        """Orders can be given only at the clock."""
        return self.fight.moment < self.fight.scenario.now


def coming(fight: Live) -> list[Fraction]:
    """Where Next will stop, in order. After a look back, the clock is one of them."""
    times, clock = fight.playable().moments, fight.scenario.now
    later = times[bisect_right(times, fight.moment) :]
    return sorted({*later, clock}) if fight.moment < clock else later


def standings(timeline: Timeline, now: Fraction) -> list[Snapshot]:
    return [standing(timeline, lane, now) for lane in timeline.lanes]


def by_side(timeline: Timeline, states: Sequence[Snapshot]) -> dict[str, list[Snapshot]]:
    sides: dict[str, list[Snapshot]] = {}
    for state in states:
        sides.setdefault(timeline.scenario.side_of(state.lane.name), []).append(state)
    return sides


def _cancelled(before: Timeline, after: Timeline) -> list[str]:
    """What waits for a mark is not among them, since the GM can still bring that on."""
    still = {happening.index for happening in after.happenings}
    lost = [each.event.text for each in before.happenings if each.index not in still and not each.event.at.mark]
    for lane in before.lanes:
        for old, new in zip(lane.steps, after.lane(lane.name).steps, strict=False):
            for_a_step = old.source.kind == StepKind.WAIT and old.source.moment and old.source.moment.who
            if for_a_step and (old.status, new.status) == (Status.DONE, Status.BLOCKED):
                lost.append(f"{old.combatant}: {old.text}")
    return lost


def rule(fight: Live, *events: Event) -> None:
    """Events at the clock."""
    _rule_with(fight, events, ())


def _rule_with(fight: Live, events: Sequence[Event], answers: Sequence[Change]) -> None:
    """A mistake is refused here, rather than left to stop the fight. A missing figure or enemy is asked for."""

    def change(scenario: Scenario) -> Scenario:
        for answer in answers:
            scenario = answer(scenario)
        return plans.at_the_clock(scenario, events)

    def give(index: int, key: str, text: str) -> None:
        _rule_with(fight, events, [*answers, partial(roster.set_field, index=index, key=key, text=text)])

    def set_against(*pair: str) -> None:
        _rule_with(fight, events, [*answers, partial(enemies.rewritten, pair=pair, fighting=True)])

    before = fight.playable()
    try:
        fight.rule(change)
    except ScenarioError as error:
        problem, wanted = error.problems[0], change(fight.scenario)
        if party := asking_party(wanted, problem):
            foes = {other: partial(set_against, party, other) for other in wanted.parties if other != party}
            fight.notice = Notice(f"Who is the enemy of {party}?", answers=foes)
        elif missing := missing_figures(wanted, problem):
            asks = {figure_label(wanted, *missing[0]): partial(give, *missing[0])}
            fight.notice = Notice(f"{capitalised(problem.why)}.", asks=asks)
        else:
            raise
        return
    after, ordered = (
        fight.playable(),
        {name for event in events if event.steps for name in before.scenario.subjects(event)},
    )
    later = {
        each.index: each.event.text
        for each in after.happenings
        if each.at > fight.scenario.now and each.event.kind == EventKind.NEW_ORDERS
        if ordered.intersection(after.scenario.subjects(each.event))
    }
    if later:
        remove = partial(fight.rule, roster.without_events, later)
        words = "Orders further on the clock will replace these when their time comes:"
        fight.notice = Notice(words, list(later.values()), {"Remove the later orders": remove})
    elif lost := _cancelled(before, after):
        fight.notice = Notice("These were tied to a step that now never gets done, so they will not happen:", lost)


def give_orders(fight: Live, kind: EventKind, orders: Mapping[str, Sequence[Step]]) -> None:
    rule(fight, *(Event("", kind, name, steps=tuple(steps)) for name, steps in orders.items()))


def quick_order_buttons(
    ui: Controls, fight: Live, states: Sequence[Snapshot], kind: EventKind = EventKind.NEW_ORDERS
) -> Markup:
    """A button for each likely order. In a group, each gets their own version of it."""
    timeline, now = fight.playable(), fight.scenario.now
    by_label: dict[str, dict[str, list[Step]]] = {}
    for state in states:
        for label, step in quick_orders.likely_orders(timeline, state, now).items():
            by_label.setdefault(label, {})[state.lane.name] = [step]
    names = listing(state.lane.name for state in states)
    buttons = (
        ui.button(label, partial(give_orders, fight, kind, orders), name=f"{label}: {names}")
        for label, orders in by_label.items()
    )
    return row(*buttons)
