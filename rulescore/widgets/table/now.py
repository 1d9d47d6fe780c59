"""What is happening at the clock: the shots, who needs orders, and what comes next."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from markupsafe import Markup

from rulescore.core.edits import rewind
from rulescore.core.live.live import Live
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.words import count, listing
from rulescore.core.rules.results.snapshot import Need, Snapshot, has_new_need
from rulescore.core.rules.results.timeline import Status, Timeline
from rulescore.core.views import markup
from rulescore.core.views.markup import tag
from rulescore.widgets.kit.controls import Controls, row, stack
from rulescore.widgets.table.shot_cards import ShotCards
from rulescore.widgets.table.table_view import TableView, by_side, coming, quick_order_buttons, rule, snapshots

NEEDS = {
    Need.IDLE: "nothing to do",
    Need.BLOCKED: "blocked",
    Need.EMPTY: "out of cartridges",
    Need.TARGET_DOWN: "target is down",
}


def _why(state: Snapshot, now: Fraction) -> str:
    """Why someone needs orders."""
    assert state.need
    if state.need == Need.BLOCKED:
        steps = [step for step, _ in state.doing]
        if not steps:
            steps = [step for step in state.lane.steps if step.over_by(now)]
        # Give the reason of the last step that is itself blocked, and not merely held up by an earlier one.
        for step in reversed(steps):
            if step.why and not step.behind:
                return f"blocked. {step.why.words}"
    return NEEDS[state.need]


def _next_up(fight: Live) -> str:
    """A sentence on what will happen at the moment that the Next button goes to."""
    timeline = fight.playable()
    times = coming(fight)
    if not times:
        if timeline.marks_awaited(fight.moment):
            return "Nothing more happens until you say so."
        return "Nobody has anything left to do."
    at = times[0]
    deeds = []
    shooters = list(dict.fromkeys(shot.shooter for shot in timeline.shots_at(at)))  # in order, without repeats
    if shooters:
        verb = "attacks" if len(shooters) == 1 else "attack"
        deeds.append(f"{listing(shooters)} {verb}")
    for step in timeline.steps:
        if step.closed == at and step.status is Status.DONE and step.combatant not in shooters:
            deeds.append(f"{step.combatant} finishes “{step.text}”")
    for happening in timeline.happenings:
        if happening.at == at and happening.event.kind != EventKind.MARK:
            deeds.append(happening.event.words)
    deeds += [f"“{mark.label}”" for mark in timeline.marks if mark.at == at]
    if not deeds:
        return f"The next stop is {timeline.when(at)}."
    return f"Next, {timeline.when(at)}: {'; '.join(dict.fromkeys(deeds))}."


class Now(TableView):
    """The shots to roll at this moment, who needs orders, and what comes next."""

    drawn_first = True

    def __init__(self, fight: Live) -> None:
        self.shots = ShotCards(fight)
        super().__init__(fight)

    def show(self, ui: Controls, timeline: Timeline, now: Fraction) -> Markup:
        parts = []
        shots = timeline.shots_at(now)
        if shots:
            parts += [markup.heading(count(len(shots), "shot")), self.shots.draw(ui, timeline, shots)]
        if not self.looking_back:
            parts += self._marks(ui, timeline, now)
            needs = list(self._needs(ui, timeline, now))
            if needs:
                parts += [markup.heading("Needing orders"), *needs]
        parts.append(markup.quiet(_next_up(self.fight)))
        unrolled = [shot for shot in timeline.shots if shot.needs_roll and shot.at < now]
        if unrolled:
            words = tag("small", f"No result yet for {count(len(unrolled), 'earlier shot')}.")
            button = ui.button("Go to the first", partial(self.fight.go_to, unrolled[0].at))
            parts.append(row(words, button, css="rs-middle"))
        return stack(*parts, css="rs-now")

    def _marks(self, ui: Controls, timeline: Timeline, now: Fraction) -> Iterator[Markup]:
        """A button for each mark (a named moment, such as "alarm") that something is waiting for."""
        buttons = []
        for label in timeline.marks_awaited(now):
            make_way = partial(rewind.without_next_coming, label=label)
            bring_on = partial(rule, self.fight, Event("", EventKind.MARK, label), answers=[make_way])
            buttons.append(ui.button(label, bring_on, name=f"Now: {label}"))
        if buttons:
            yield row(tag("b", "Make it happen now:"), *buttons, css="rs-middle")

    def _needs(self, ui: Controls, timeline: Timeline, now: Fraction) -> Iterator[Markup]:
        """Rows of quick orders for those who need orders.

        Someone has their own row if their need is new, or nobody else on their side has one.
        Several on one side also get a row that orders them all together.
        """
        needy = [state for state in snapshots(timeline, now) if state.need]
        for side, states in by_side(timeline.world_at(now), needy).items():
            for state in states:
                if len(states) == 1 or has_new_need(timeline, state.lane, now):
                    words = tag("b", state.lane.name) + f": {_why(state, now)}"
                    yield ui.about(state.lane.name, partial(self._need, ui, words, [state]))
            if len(states) > 1:
                words = tag("b", listing(state.lane.name for state in states)) + ", together"
                yield ui.about(f"all of {side}", partial(self._need, ui, words, states))

    def _need(self, ui: Controls, words: Markup, states: list[Snapshot]) -> Markup:
        html = tag("p", words)
        if left := sum(len(state.doing) + len(state.queued) for state in states):
            html += tag("small", f"Instead of the {count(left, 'step')} that they have left:")
        return tag("div", html, quick_order_buttons(ui, self.fight, states), css="rs-need")
