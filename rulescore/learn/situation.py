"""All that someone needs in order to predict a fight, and none of its results."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction

from markupsafe import Markup

from rulescore.core.model.combatant import Combatant
from rulescore.core.model.steps import HEX, Act, Load, Moment, Shot
from rulescore.core.model.words import count, exact_seconds, listing, percent
from rulescore.core.notation.spelling import write_moment
from rulescore.core.rules.acts import starts_with
from rulescore.core.rules.results.timeline import Lane, StepResult, Timeline
from rulescore.core.views import markup
from rulescore.core.views.people import filled_columns
from rulescore.core.views.sentences import event_words


def _figures(timeline: Timeline, lane: Lane, timed: bool) -> Iterator[str]:
    """Those of someone's figures that bear on the fight. `timed` adds how long each of their Actions lasts."""
    system = timeline.system
    who = lane.who
    if lane.steps and system.granted_words(who):
        granted = system.granted_words(who)
        if timed and not timeline.clock.impulses:
            granted += f" of {exact_seconds(Fraction(timeline.clock.turn_seconds, system.grant(who)))} each"
        yield granted
    for skill in ("athletics", "running"):
        if skill in system.reads and getattr(who, skill) is not None:
            yield f"{skill.capitalize()} {getattr(who, skill)}"
    rules_used = {note.rule for step in lane.steps for note in step.bill.working}
    if "R5" in rules_used:  # the rule for drawing a weapon in Rounds: only then does Quickdraw matter
        yield "Quickdraw" if who.quickdraw else "no Quickdraw"
    if who.position:
        yield f"at {who.position} on the line"
    if who.cover:
        yield "in cover"
    if who.falls != 1:
        yield f"falls to {percent(who.falls)} of hits"
    bursts = any(shot.burst for shot in _planned_shots(lane.steps))
    for weapon in who.guns:
        gun = weapon.name
        if weapon.capacity:
            gun += f" ({starts_with(weapon)} of {weapon.capacity} loaded, {weapon.feed} feed)"
        if "rate" in system.reads:
            gun += f", Rate {weapon.rate}"
        if bursts:
            gun += f", {weapon.burst} to a burst"
        yield gun


def _planned_shots(steps: Iterable[StepResult]) -> list[Shot]:
    return [step.source.act for step in steps if isinstance(step.source.act, Shot)]


def _costs(timeline: Timeline, step: StepResult) -> Iterator[str]:
    """Those of a step's costs that come from a table, which the reader does not have."""
    system = timeline.system
    bill = step.bill
    act = step.source.act
    move = step.source.move
    if move and move.going and not move.price and system.has_action_table:
        yield f"{system.amount(int(HEX / bill.pace))} for each 6 ft"
    if isinstance(act, Act) and not act.price:
        if bill.seconds:
            yield exact_seconds(bill.seconds)
        else:
            yield system.amount(bill.act_cost)
    if isinstance(act, Load) and not act.price and "reload" in system.reads:
        yield system.amount(bill.act_cost)


def _plan(timeline: Timeline, lane: Lane) -> Iterator[str]:
    """A line for each of someone's steps, and for each Phase whose Actions they have allocated by hand."""
    for step in lane.steps:
        line = f"{step.step}. {step.text}"
        costs = ", and ".join(_costs(timeline, step))
        if costs:
            line += f" [{costs}]"
        # Steps beyond the written plan are orders given later.
        if step.step > len(lane.who.plan):
            line += ", once ordered"
        yield line
    for turn, row in lane.fixed.items():
        shares = listing(f"{count(most, 'Action')} to step {number}" for number, most in enumerate(row, 1))
        yield f"In Phase {turn}, gives at most {shares}."


def _when(moment: Moment) -> str:
    """A moment in words, for someone who has never seen the notation."""
    if moment.untimed:
        return "when the GM says"
    if moment.by_the_clock:
        return f"at {exact_seconds(moment.seconds)}"
    if moment.shot or moment.otherwise:
        return f"at “{write_moment(moment)}”"
    if moment.sign:
        cue = write_moment(replace(moment, seconds=Fraction(0)))
    elif moment.mark:
        cue = f"“{moment.mark}” comes"
    elif moment.like:
        cue = f"{moment.who} finishes “{moment.like.text}”"
    elif moment.step is None:
        cue = f"{moment.who} finishes their last step"
    else:
        cue = f"{moment.who} finishes step {moment.step}"
    if moment.seconds:
        return f"{exact_seconds(moment.seconds)} after {cue}"
    return f"as soon as {cue}"


def _with_side(who: Combatant) -> str:
    if who.side:
        return f"{who.name} ({who.side})"
    return who.name


def situation(timeline: Timeline) -> Markup:
    """A table of who has what and plans what, over a list of what will happen to them."""
    scenario = timeline.scenario
    lanes = [lane for lane in timeline.lanes if lane.steps or lane.who.position]
    remarks = [f"{event_words(scenario, event, _when(event.at))}." for event in scenario.events]
    remarks += [f"The result of {shot} is: {roll}." for shot, roll in scenario.results]
    # The length of an Action matters only if there is someone or something else to be timed against.
    timed = len(lanes) > 1 or bool(remarks)
    names = [lane.name for lane in lanes]
    if len({lane.who.side for lane in lanes}) > 1:
        names = [_with_side(lane.who) for lane in lanes]
    columns: dict[str, list[str]] = {
        "Who": names,
        "Has": [", ".join(_figures(timeline, lane, timed)) for lane in lanes],
        "Plan": [Markup("<br>").join(_plan(timeline, lane)) for lane in lanes],
    }
    holding = any(shot.hold for shot in _planned_shots(timeline.steps))
    if holding and timeline.system.has_aim:
        remarks.append("“Or hold” means no shot at all if the target vanishes first.")
    if timeline.clock.impulses:
        remarks.append("The impulse clock is in use.")
    return markup.tag("div", filled_columns(columns), markup.bullets(remarks), css="rs-situation")
