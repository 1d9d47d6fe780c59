"""The base class and helpers of the Table's widgets, including `rule`, which applies the GM's orders."""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from markupsafe import Markup

from rulescore.core.edits import plans, rewind, roster
from rulescore.core.live.live import Change, Live, Notice
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.problems import ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Step, StepKind, Wait
from rulescore.core.model.words import capitalised, count, listing
from rulescore.core.rules.results.snapshot import Snapshot, snapshot_of
from rulescore.core.rules.results.timeline import Status, Timeline
from rulescore.core.rules.simulate import timeline_of
from rulescore.core.views import markup
from rulescore.core.views.markup import Tone
from rulescore.core.views.sentences import distance_words
from rulescore.table import quick_orders
from rulescore.widgets.kit.controls import Controls, row
from rulescore.widgets.kit.view import FightView
from rulescore.widgets.mistakes import asking_party, figure_label, missing_figures

DO_NOTHING = Step("", Wait())


class TableView(FightView):
    """A widget of the Table. It shows nothing while the scenario has a mistake: Mistakes says why."""

    def show(self, ui: Controls, timeline: Timeline, now: Fraction) -> Markup:
        """The widget's HTML at `now`, which is the clock or an earlier time that is being looked at."""
        raise NotImplementedError

    def draw(self, ui: Controls) -> Markup:
        if self.fight.current is None:
            return Markup()
        return self.show(ui, self.fight.current, self.fight.moment)

    @property
    def looking_back(self) -> bool:
        """Whether an earlier time than the clock is on show. No orders can be given then."""
        return self.fight.moment < self.fight.scenario.now


def coming(fight: Live) -> list[Fraction]:
    """The times at which Next will stop, in order. While an earlier time is on show, they include the clock."""
    times = fight.playable().moments
    clock = fight.scenario.now
    later = times[bisect_right(times, fight.moment) :]
    if fight.moment < clock:
        return sorted({*later, clock})
    return later


def snapshots(timeline: Timeline, now: Fraction) -> list[Snapshot]:
    """Everyone as they are at a moment."""
    return [snapshot_of(timeline, lane, now) for lane in timeline.lanes]


def position_words(timeline: Timeline, state: Snapshot) -> str:
    """Where someone is, such as "30 ft", or "" if they have no position."""
    if state.position is None:
        return ""
    return distance_words(timeline, state.position, state.lane.who.position)


def by_side(world: Scenario, states: Sequence[Snapshot]) -> dict[str, list[Snapshot]]:
    sides: dict[str, list[Snapshot]] = {}
    for state in states:
        sides.setdefault(world.side_of(state.lane.name), []).append(state)
    return sides


def _cancelled(before: Timeline, after: Timeline) -> list[str]:
    """The texts of the events and waits that happen in `before` but not in `after`.

    Those that wait for a mark are left out, since the GM can still make the mark happen.
    """
    accounted_for = {happening.index for happening in after.happenings}
    accounted_for |= {index for index, event in enumerate(after.scenario.events) if event.cancelled is not None}
    lost = [
        happening.event.words
        for happening in before.happenings
        if happening.index not in accounted_for and not happening.event.at.mark
    ]
    for lane in before.lanes:
        for old, new in zip(lane.steps, after.lane(lane.name).steps, strict=False):
            awaited = old.source.moment
            waits_for_a_step = old.source.kind == StepKind.WAIT and awaited and awaited.who
            if waits_for_a_step and (old.status, new.status) == (Status.DONE, Status.BLOCKED):
                lost.append(f"{old.combatant}: {old.text}")
    return lost


def what_new_orders_drop(fight: Live, states: Sequence[Snapshot]) -> Markup:
    """A warning of the steps that new orders would take from these people, and of what would then never come."""
    before = fight.playable()
    trial = fight.scenario
    dropped = []
    for state in states:
        if steps := before.pending(state.lane, trial.now):
            dropped.append(f"{state.lane.name}’s {count(len(steps), 'step')}, from “{steps[0].text}”")
            trial = plans.give_orders(trial, state.lane.name, EventKind.NEW_ORDERS, [DO_NOTHING])
    if not dropped:
        return Markup()
    after = timeline_of(trial)
    marks = {mark.label for mark in before.marks} - {mark.label for mark in after.marks}
    lost = sorted(marks) + _cancelled(before, after)
    words = f"This drops {listing(dropped)}."
    if lost:
        words += " These then never come:"
    return markup.notice(words, lost, Tone.PLAIN)


def rule(fight: Live, *events: Event, answers: Sequence[Change] = ()) -> None:
    """Make these events happen at the clock. A mistake is refused here, rather than left to stop the fight.

    If the events need a figure or an enemy that the scenario lacks, a notice asks the GM for it. Answering
    calls this again, with the edits that the GM's replies have made so far in `answers`, to be applied first.
    """

    def change(scenario: Scenario) -> Scenario:
        for answer in answers:
            scenario = answer(scenario)
        return plans.at_the_clock(scenario, events)

    def give_figure(index: int, key: str, text: str) -> None:
        rule(fight, *events, answers=[*answers, partial(roster.set_field, index=index, key=key, text=text)])

    def set_against(*pair: str) -> None:
        rule(fight, *events, answers=[*answers, partial(plans.set_feud, pair=pair, fighting=True)])

    before = fight.playable()
    try:
        fight.rule(change)
    except ScenarioError as error:
        problem = error.problems[0]
        wanted = change(fight.scenario)
        party = asking_party(wanted, problem)  # the side or person who has no enemy, if that is the problem
        if party:
            foes = {other: partial(set_against, party, other) for other in wanted.parties if other != party}
            fight.notice = Notice(f"Who is the enemy of {party}?", answers=foes)
        elif missing := missing_figures(wanted, problem):
            index, key = missing[0]
            asks = {figure_label(wanted, index, key): partial(give_figure, index, key)}
            fight.notice = Notice(f"{capitalised(problem.why)}.", asks=asks)
        else:
            raise
    else:
        _warn_of_effects(fight, before, events)


def _warn_of_effects(fight: Live, before: Timeline, events: Sequence[Event]) -> None:
    """Say if later orders will replace those just given, or else if something will no longer happen."""
    after = fight.playable()
    ordered = {name for event in events if event.steps for name in before.scenario.subjects(event)}
    later = {}  # the text of each later order, by the index of its event
    for happening in after.happenings:
        replaces = happening.event.kind == EventKind.NEW_ORDERS and happening.at > fight.scenario.now
        if replaces and ordered.intersection(after.scenario.subjects(happening.event)):
            later[happening.index] = happening.event.words
    if later:
        remove = partial(fight.rule, rewind.cancel, later)
        words = "Orders further on the clock will replace these when their time comes:"
        fight.notice = Notice(words, list(later.values()), {"Remove the later orders": remove})
        return
    lost = _cancelled(before, after)
    if lost:
        fight.notice = Notice("These were tied to a step that now never gets done, so they will not happen:", lost)


def quick_order_buttons(
    ui: Controls, fight: Live, states: Sequence[Snapshot], kind: EventKind = EventKind.NEW_ORDERS
) -> Markup:
    """A button for each likely order. In a group, each gets their own version of it."""
    timeline = fight.playable()
    now = fight.scenario.now
    by_label: dict[str, list[Event]] = {}
    for state in states:
        for label, step in quick_orders.likely_orders(timeline, state, now).items():
            by_label.setdefault(label, []).append(Event("", kind, state.lane.name, steps=(step,)))
    names = listing(state.lane.name for state in states)
    buttons = (
        ui.button(label, partial(rule, fight, *orders), name=f"{label}: {names}") for label, orders in by_label.items()
    )
    return row(*buttons)
