"""How a step came out as it did, rule by rule, and how far along it was at any time."""

from itertools import pairwise

from rulescore.core.model.notes import Note, ruling, text
from rulescore.core.model.words import count, listing, seconds
from rulescore.core.rules.results.timeline import Status, StepResult, Timeline


def working(timeline: Timeline, step: StepResult) -> list[Note]:
    lines = [*step.bill.working, *step.reasons]
    if step.moment is not None and not step.standing_order:
        unit = timeline.system.unit
        words = f"A wait costs nothing. Later steps use only {unit}s that begin at or after {seconds(step.moment)}."
        lines.append(ruling("B1", words))
    lines += _in_phases(timeline, step) if timeline.system.splits_turns else _in_rounds(timeline, step)
    lines += step.notes
    for shot in step.shots:
        lines += shot.odds.working if shot.odds else ()
    return list(dict.fromkeys(lines))


def _in_rounds(timeline: Timeline, step: StepResult) -> list[Note]:
    lines = [why._replace(words=f"Not in round {turn}: {why.words}") for turn, why in step.refused]
    if step.spans and step.status is Status.DONE and step.end == step.spans[-1].end:
        words = f"It takes effect when round {step.spans[-1].turn} ends, at {seconds(step.spans[-1].end)}."
        lines.append(ruling("R1", words))
    return lines


def _in_phases(timeline: Timeline, step: StepResult) -> list[Note]:
    if not step.spans:
        return []
    lane, last = timeline.lane(step.combatant), step.spans[-1]
    turns = list(dict.fromkeys(span.turn for span in step.spans))
    paid = listing(f"{step.paid_in(turn)} in Phase {turn}" for turn in turns[:8])
    if len(turns) > 8:
        paid = f"{step.spent} over Phases {turns[0]} to {turns[-1]}"
    lines = [text("P2", f"{step.combatant} pays {paid}.")]
    for turn, allowances in lane.fixed.items():
        if step.step <= len(lane.who.plan) and turns[0] <= turn <= turns[-1]:
            allowed = allowances[step.step - 1] if step.step <= len(allowances) else 0
            lines.append(text("P5", f"In Phase {turn}, {lane.name} chooses to give it {allowed} at most."))
    for (_, before), (turn, actions) in pairwise(lane.grants):
        if turns[0] < turn <= turns[-1] and actions != before:
            words = f"A change waits for the next Phase: {count(actions, 'Combat Action')} from Phase {turn} on."
            lines.append(ruling("B4", words))
    for row in (lane.row(turn) for turn in range(turns[0], min(turns[-1], turns[0] + 8))):
        if row.lost:
            lines.append(text("P1", f"Phase {row.turn} leaves {count(row.lost, 'Action')} unspent, and so lost."))
    if step.end == last.end:
        into = seconds(last.end - timeline.clock.start(last.turn))
        how = "ends with its impulse," if timeline.clock.impulses else "ends"
        action = f"Action {last.last} of {lane.granted(last.turn)}"
        lines.append(ruling("P4", f"{action} {how} {into} into Phase {last.turn}: {seconds(last.end)}."))
    return lines


def progress(timeline: Timeline, step: StepResult, paid: int) -> str:
    """`5 of 6 Actions`, `6 of 7 s` or `20 of 25 m`."""
    if step.open_ended:
        return timeline.system.amount(paid)
    return timeline.system.progress_words(step.bill, paid)
