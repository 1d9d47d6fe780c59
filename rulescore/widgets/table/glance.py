"""What the GM reads at a glance: what has just happened, what comes next, and what each is doing."""

from collections.abc import Sequence
from fractions import Fraction
from math import inf

from markupsafe import Markup

from ...rules.standing import Deed, Standing
from ...rules.timeline import Timeline
from ...rules.words import listing, seconds
from ...rules.working import progress
from ...views import markup
from ...views.account import Turn
from ...views.sentences import deed
from .. import grid
from ..grid import Cell

MOST_TOLD = 3


def _first_few(sentences: Sequence[str]) -> str:
    more = len(sentences) - MOST_TOLD
    return " ".join(sentences[:MOST_TOLD]) + f" And {more} more." * (more > 0)


def leading(standings: Sequence[Standing]) -> list[Deed]:
    """The deeds that come soonest, attacks first."""
    coming = [each.next_deed for each in standings if each.next_deed]
    soonest = min((each.at for each in coming), default=None)
    return sorted((each for each in coming if each.at == soonest), key=lambda each: not each.step.shots)


def headline(timeline: Timeline, so_far: Sequence[Turn], now: Fraction, coming: Sequence[Deed]) -> Markup:
    lines = [line for turn in so_far for line in turn.lines if line.at == now and line.kind != "progress"]
    just_now = _first_few([line.words for line in lines]) or ("nothing ends just now." if now else "the fight begins.")
    next_up = _first_few([deed(timeline, each.step, each.at) for each in coming]) or "nobody has anything left to do."
    tie = ", a tie" * (len(coming) > 1)
    return markup.para(f"Now: {just_now}") + markup.para(f"Next{tie}: {next_up}", "rs-headline")


def who(state: Standing) -> Cell:
    person = state.lane.who
    status = "not here yet" if not state.present else "down" if state.down else "" if state.in_sight else "out of sight"
    return grid.text(person.name, ", ".join(filter(None, (status or person.side, "hidden" * person.hidden))))


def doing(timeline: Timeline, state: Standing, now: Fraction, active: bool) -> Cell:
    """What is under way, what is queued behind it, and why the plan has come to a halt, if it has."""
    tasks = (
        f"{step.text} ({progress(timeline, step, paid)})" if step.cost else step.text for step, paid in state.doing
    )
    later = reason = ""
    if queued := state.queued:
        later = f"then {queued[0].text}" + f", and {len(queued) - 1} more" * (len(queued) > 1)
    steps = state.lane.steps
    if stuck := next((step for step, _ in state.doing if step.closed is None), None):
        reason = stuck.notes[-1].words
    elif active and steps and steps[-1].status == "blocked" and steps[-1].over_by(now):
        first_blocked = next(s for s in steps if s.status == "blocked" and s.closed == steps[-1].closed)
        reason = first_blocked.notes[-1].words
    return grid.text(listing(tasks) or ("idle" if active else "—"), later, reason)


def done_at(state: Standing) -> Cell:
    """Of what is under way: the first to end, if there are several."""
    step = min((step for step, _ in state.doing), key=lambda s: inf if s.closed is None else s.closed, default=None)
    if step is None:
        return grid.text("")
    if step.closed is None or step.status != "done":
        return grid.text("never", "" if step.closed is None else f"{step.status} at {seconds(step.closed)}")
    return grid.text(seconds(step.closed), "" if step.hit_chance is None else f"{step.hit_chance}% to hit")
