"""A fight Action by Action, as counters that leave the pool for a task or are lost."""

from fractions import Fraction
from typing import NamedTuple

from markupsafe import Markup

from ..rules.scenario import Event
from ..rules.steps import Act, Shot
from ..rules.timeline import Lane, Timeline
from ..rules.words import count, exact_seconds, listing, seconds
from ..rules.working import progress
from . import markup
from .account import account
from .sentences import event_words, turn_name


class Frame(NamedTuple):
    turn: int
    used: int  # how many of the turn's Actions have gone


def frames(timeline: Timeline, lane: Lane) -> list[Frame]:
    """A Phase starts with a frame of its full pool. A round needs none, after the first."""
    last = max(lane.by_turn, default=1)
    every = (Frame(turn, used) for turn in range(1, last + 1) for used in range(lane.granted(turn) + 1))
    return [frame for frame in every if frame.used or frame.turn == 1 or timeline.system.has_actions]


def _time(timeline: Timeline, lane: Lane, frame: Frame) -> Fraction:
    into = timeline.clock.slots(lane.granted(frame.turn))[frame.used - 1][1] if frame.used else Fraction(0)
    return timeline.clock.start(frame.turn) + into


def counters(timeline: Timeline, lane: Lane, frame: Frame) -> Markup:
    """Each counter shows the turn that it came from."""
    title, now = turn_name(timeline, frame.turn), _time(timeline, lane, frame)
    tasks, receivers = [], []
    for step in (step for step in lane.steps if step.cost):
        actions = [Frame(span.turn, used) for span in step.spans for used in range(span.first, span.last + 1)]
        paid = [each for each in actions if each <= frame]
        over = step.over_by(now) and len(paid) == step.spent
        ending = "fired early" if step.status == "done" and step.spent < step.cost else step.status
        state = f"{progress(timeline, step, len(paid))}{f', {ending}' if over else ''}"
        tasks.append((step.text, paid, max(0, step.cost - len(paid)), state))
        receivers += [f"“{step.text}”"] * (frame in paid)
    runs = ((turn, a, b) for turn in range(1, frame.turn + 1) for a, b in lane.lost(turn))
    lost = [each for turn, a, b in runs for used in range(a, b + 1) if (each := Frame(turn, used)) <= frame]
    granted = lane.granted(frame.turn)
    if frame.used:
        which = f"Action {frame.used} of {title}" if timeline.system.has_actions else title
        caption = f"{which} goes to {listing(receivers)}." if receivers else f"{which} goes to nothing, and is lost."
    else:
        caption = (
            f"{title} begins. {lane.name} has {count(granted, 'Action' if timeline.system.has_actions else 'action')}."
        )
    since = _time(timeline, lane, frame._replace(used=max(0, frame.used - 1)))
    lines = account(timeline, frame.turn, frame.turn)[0].lines
    news = [line.words for line in lines if since < line.at <= now and line.kind != "progress"]
    return markup.part("counters", title, frame, granted, tasks, lost, caption, news)


def _plainly(event: Event) -> str:
    """In words, for someone who has never seen the notation."""
    at = event.at
    when = f"at {exact_seconds(at.seconds)}"
    if at.who:
        step = f"“{at.like.text}”" if at.like else "their last step" if at.step is None else f"step {at.step}"
        when = f"{f'{exact_seconds(at.seconds)} after' if at.seconds else 'as soon as'} {at.who} finishes {step}"
    return f"{event_words(event, when)}."


def situation(timeline: Timeline, whole: bool = True) -> Markup:
    """All that someone needs to predict the fight. Without `whole`, just the plans: a story gives the rest."""
    by_actions = timeline.system.has_actions
    rows = []
    for lane in timeline.lanes:
        who = lane.who
        facts = [count(timeline.system.grant(who), "Combat Action")] if by_actions else []
        if not by_actions:
            facts += [
                f"{key.capitalize()} {getattr(who, key)}"
                for key in ("athletics", "running")
                if getattr(who, key) is not None
            ]
            facts += ["Quickdraw"] * who.quickdraw
        if whole and who.weapon:
            weapon = who.weapon
            facts.append(
                weapon.name
                + (f" ({lane.cartridges} of {weapon.capacity} loaded, {weapon.feed})" if weapon.capacity else "")
            )
            facts += [f"reloads in {weapon.reload}" if by_actions else f"Rate {weapon.rate}"] * bool(
                weapon.reload or not by_actions
            )
        if whole and by_actions:
            facts += [
                f"in Phase {turn} gives at most {listing(f'{most} to step {n}' for n, most in enumerate(row, 1))}"
                for turn, row in who.allocate
            ]
        plan = []
        for step in lane.steps[: len(who.plan)]:
            listed = whole and isinstance(step.source.act, Act) and not step.source.act.price
            length = step.pricing.seconds
            price = count(step.pricing.act_cost, "Action") if by_actions else length and seconds(length)
            plan.append(f"{step.step}. {step.text}{f' [{price}]' if listed and price else ''}")
        if plan or whole:
            rows.append((who.name, ", ".join(facts), Markup("<br>").join(plan)))
    events = [_plainly(event) for event in timeline.scenario.events] if whole else []
    holding = any(isinstance(step.source.act, Shot) and step.source.act.hold for step in timeline.steps)
    events += ["“Or hold” means no shot at all if the target vanishes first."] * (holding and by_actions)
    events += ["The impulse clock is in use."] * timeline.clock.impulses
    return markup.table(["Who", "Has", "Plan"], rows) + (markup.part("bullets", events) if events else "")
