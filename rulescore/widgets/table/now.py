"""What is happening at the clock: the shots, who needs orders, what else has just happened, and what comes next."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from markupsafe import Markup

from rulescore.core.live.live import Live
from rulescore.core.model.scenario import Event, EventKind
from rulescore.core.model.words import count, each_of, listing, seconds
from rulescore.core.rules.results.snapshot import Need, Snapshot, has_new_need
from rulescore.core.rules.results.timeline import Status, Timeline
from rulescore.core.views import markup
from rulescore.core.views.account import LineKind, account
from rulescore.core.views.markup import tag
from rulescore.widgets.kit.controls import Controls, row, stack
from rulescore.widgets.table.shot_cards import ShotCards
from rulescore.widgets.table.table_view import TableView, by_side, coming, quick_order_buttons, rule, standings

NEEDS = {
    Need.IDLE: "nothing to do",
    Need.BLOCKED: "blocked",
    Need.EMPTY: "out of cartridges",
    Need.TARGET_DOWN: "target is down",
}


def _why(state: Snapshot, now: Fraction) -> str:
    assert state.need
    held = [step for step, _ in state.doing] or [step for step in state.lane.steps if step.over_by(now)]
    why = next((step.why for step in reversed(held) if step.why and not step.behind), None)
    return f"blocked. {why.words}" if state.need == Need.BLOCKED and why else NEEDS[state.need]


def _next_up(timeline: Timeline, times: list[Fraction], waiting: bool) -> str:
    if not times:
        return "Nothing more happens until you say so." if waiting else "Nobody has anything left to do."
    at = times[0]
    shooters = list(dict.fromkeys(shot.shooter for shot in timeline.shots_at(at)))
    deeds = [f"{listing(shooters)} {'attack' if shooters[1:] else 'attacks'}"] if shooters else []
    for step in timeline.steps:
        if step.closed == at and step.status is Status.DONE and step.combatant not in shooters:
            deeds.append(f"{step.combatant} finishes “{step.text}”")
    deeds += [each.event.text for each in timeline.happenings if each.at == at and each.event.kind != EventKind.MARK]
    deeds += [f"“{mark.label}”" for mark in timeline.marks if mark.at == at]
    return f"Next, at {seconds(at)}: {'; '.join(dict.fromkeys(deeds))}." if deeds else f"Next is {seconds(at)}."


class Now(TableView):
    head_start = 0.001

    def __init__(self, fight: Live) -> None:
        self.shots = ShotCards(fight)
        super().__init__(fight)

    def show(self, ui: Controls, timeline: Timeline, now: Fraction) -> Markup:
        states, shots = standings(timeline, now), timeline.shots_at(now)
        parts = []
        if shots:
            parts += [markup.heading(count(len(shots), "shot")), self.shots.draw(ui, timeline, shots)]
        if not self.looking_back and (awaited := timeline.marks_awaited(now)):
            # Those that will not come by themselves are first.
            due = {mark.label for mark in timeline.marks}
            buttons = (self._mark(ui, label) for label in sorted(awaited, key=due.__contains__))
            parts.append(row(tag("b", "Make it happen now:"), *buttons, css="rs-middle"))
        if not self.looking_back and (needy := [state for state in states if state.need]):
            parts += [markup.heading("Needing orders"), *self._needs(ui, timeline, now, needy)]
        parts += self._news(timeline, now)
        if unrolled := [shot for shot in timeline.shots if shot.needs_roll and shot.at < now]:
            words = tag("small", f"No result yet for {count(len(unrolled), 'earlier shot')}.")
            parts.append(
                row(words, ui.button("Go to the first", partial(self.fight.go_to, unrolled[0].at)), css="rs-middle")
            )
        return stack(*parts, css="rs-now")

    def _mark(self, ui: Controls, label: str) -> Markup:
        return ui.button(label, partial(rule, self.fight, Event("", EventKind.MARK, label)), name=f"Now: {label}")

    def _needs(self, ui: Controls, timeline: Timeline, now: Fraction, needy: list[Snapshot]) -> Iterator[Markup]:
        """Those whose need is new have a line each. Each side's others share one, as do all of them together."""
        for side, states in by_side(timeline, needy).items():
            for state in states:
                if len(states) == 1 or has_new_need(timeline, state.lane, now):
                    words = tag("b", state.lane.name) + f": {_why(state, now)}"
                    yield ui.about(state.lane.name, partial(self._need, ui, words, [state]))
            if len(states) > 1:
                words = tag("b", listing(state.lane.name for state in states)) + ", together"
                yield ui.about(f"all of {side}", partial(self._need, ui, words, states))

    def _need(self, ui: Controls, words: Markup, states: list[Snapshot]) -> Markup:
        return tag("div", tag("p", words), quick_order_buttons(ui, self.fight, states), css="rs-need")

    def _news(self, timeline: Timeline, now: Fraction) -> Iterator[Markup]:
        turn = timeline.clock.turn_ending(now)
        lines = (line for line in account(timeline, turn, turn)[0].lines if line.at == now)
        shooters = {shot.shooter for shot in timeline.shots_at(now)}
        told_above = {(name, LineKind.DONE) for name in shooters}
        # What is true of several, such as orders to a side, is told once.
        alike: dict[str, list[str]] = {}
        for line in lines:
            if line.kind != LineKind.PROGRESS and (line.who, line.kind) not in told_above:
                alike.setdefault(line.words.removeprefix(line.who), []).append(line.who)
        if alike:
            yield markup.heading("Just now") + markup.bullets(each_of(names) + said for said, names in alike.items())
        yield markup.quiet(_next_up(timeline, coming(self.fight), bool(timeline.marks_awaited(now))))
