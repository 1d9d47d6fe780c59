"""How a step came out as it did, rule by rule, and how far along it was at any time."""

from collections.abc import Iterator
from itertools import pairwise

from rulescore.core.model.notes import Note, ruling, text
from rulescore.core.model.words import count, listing, seconds
from rulescore.core.rules.results.timeline import Status, StepResult, Timeline

MOST_PHASES_LISTED = 8


def working(timeline: Timeline, step: StepResult) -> list[Note]:
    """The step's working: what it costs, how that was paid, what happened to it, and the odds of its shots."""
    lines = [*step.bill.working, *step.reasons]
    if step.moment is not None and not step.standing_order:
        unit = timeline.system.unit
        words = f"The wait ends {timeline.when(step.moment)}. The next step starts with the next whole {unit}."
        lines.append(ruling("B1", words))
    if not timeline.system.splits_turns:
        lines += _paying_in_rounds(timeline, step)
    elif step.spans:
        lines += _paying_in_phases(timeline, step)
    lines += step.notes
    for shot in step.shots:
        if shot.odds:
            lines += shot.odds.working
    return list(dict.fromkeys(lines))  # without repeats, in order


def _paying_in_rounds(timeline: Timeline, step: StepResult) -> Iterator[Note]:
    for turn, why in step.refused:
        yield why._replace(words=f"Not in round {turn}: {why.words}")
    if step.spans and step.status is Status.DONE:
        last = step.spans[-1]
        if step.end == last.end:
            yield ruling("R1", f"It takes effect {timeline.when(last.end)}.")


def _paying_in_phases(timeline: Timeline, step: StepResult) -> Iterator[Note]:
    lane = timeline.lane(step.combatant)
    first = step.spans[0]
    last = step.spans[-1]
    turns = list(dict.fromkeys(span.turn for span in step.spans))
    if len(turns) > MOST_PHASES_LISTED:
        paid = f"{step.spent} over Phases {first.turn} to {last.turn}"
    else:
        paid = listing(f"{step.paid_in(turn)} in Phase {turn}" for turn in turns)
    yield text("P2", f"{step.combatant} pays {paid}.")
    is_planned = step.step <= len(lane.who.plan)  # orders given later are never allocated
    for turn, allowances in lane.fixed.items():
        if is_planned and first.turn <= turn <= last.turn:
            allowed = dict(enumerate(allowances, 1)).get(step.step, 0)
            yield text("P5", f"In Phase {turn}, {lane.name} chooses to give it {allowed} at most.")
    for (_, before), (turn, actions) in pairwise(lane.grants):
        if first.turn < turn <= last.turn and actions != before:
            words = f"A change waits for the next Phase: {count(actions, 'Combat Action')} from Phase {turn} on."
            yield ruling("B4", words)
    for turn in range(first.turn, last.turn)[:MOST_PHASES_LISTED]:
        if lost := lane.row(turn).lost:
            yield text("P1", f"Phase {turn} leaves {count(lost, 'Action')} unspent, and so lost.")
    if step.end == last.end:
        start = timeline.clock.start(last.turn)
        ends = "ends with its impulse," if timeline.clock.impulses else "ends"
        action = f"Action {last.last} of {lane.granted(last.turn)}"
        words = f"Phase {last.turn} begins at {start} s, and {action} {ends} {seconds(last.end - start)} later."
        yield ruling("P4", words)


def progress(timeline: Timeline, step: StepResult, paid: int) -> str:
    """How far along the step is after `paid`: `5 of 6 Actions`, `6 of 7 s` or `20 of 25 m`."""
    if step.open_ended:
        return timeline.system.amount(paid)
    return timeline.system.progress_words(step.bill, paid)
