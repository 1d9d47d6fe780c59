"""All that someone needs in order to predict a fight, and none of its results."""

from collections.abc import Iterator
from fractions import Fraction

from markupsafe import Markup

from rulescore.core.model.scenario import Event, Scenario
from rulescore.core.model.steps import HEX, Act, Load, Shot
from rulescore.core.model.words import count, exact_seconds, listing, percent
from rulescore.core.rules.acts import starts_with
from rulescore.core.rules.results.timeline import Lane, StepResult, Timeline
from rulescore.core.views import markup
from rulescore.core.views.people import filled_columns
from rulescore.core.views.sentences import event_words


def _figures(timeline: Timeline, lane: Lane, timed: bool) -> Iterator[str]:
    system, who = timeline.system, lane.who
    if lane.steps and (granted := system.granted_words(who)):
        each = exact_seconds(Fraction(timeline.clock.turn_seconds, system.grant(who)))
        yield f"{granted} of {each} each" if timed and not timeline.clock.impulses else granted
    for skill in ("athletics", "running"):
        if skill in system.reads and getattr(who, skill) is not None:
            yield f"{skill.capitalize()} {getattr(who, skill)}"
    if any(note.rule == "R5" for step in lane.steps for note in step.bill.working):
        yield "Quickdraw" if who.quickdraw else "no Quickdraw"
    if who.position:
        yield f"at {who.position} on the line"
    if who.cover:
        yield "in cover"
    if who.falls != 1:
        yield f"falls to {percent(who.falls)} of hits"
    for weapon in who.guns:
        loaded = f" ({starts_with(weapon)} of {weapon.capacity} loaded, {weapon.feed} feed)" if weapon.capacity else ""
        rate = f", Rate {weapon.rate}" if "rate" in system.reads else ""
        bursts = any(isinstance(step.source.act, Shot) and step.source.act.burst for step in lane.steps)
        yield weapon.name + loaded + rate + (f", {weapon.burst} to a burst" if bursts else "")


def _costs(timeline: Timeline, step: StepResult) -> Iterator[str]:
    """Those that come from a table, which the reader does not have."""
    system, bill, act, move = timeline.system, step.bill, step.source.act, step.source.move
    if move and move.going and not move.price and system.has_action_table:
        yield f"{system.amount(int(HEX / bill.pace))} for each 6 ft"
    if isinstance(act, Act) and not act.price:
        yield exact_seconds(bill.seconds) if bill.seconds else system.amount(bill.act_cost)
    if isinstance(act, Load) and not act.price and "reload" in system.reads:
        yield system.amount(bill.act_cost)


def _plan(timeline: Timeline, lane: Lane) -> Iterator[str]:
    for step in lane.steps:
        costs = ", and ".join(_costs(timeline, step))
        ordered = ", once ordered" if step.step > len(lane.who.plan) else ""
        yield f"{step.step}. {step.text}{f' [{costs}]' if costs else ''}{ordered}"
    for turn, row in lane.fixed.items():
        shares = listing(f"{count(most, 'Action')} to step {number}" for number, most in enumerate(row, 1))
        yield f"In Phase {turn}, gives at most {shares}."


def _plainly(scenario: Scenario, event: Event) -> str:
    """In words, for someone who has never seen the notation."""
    at = event.at
    step = "their last step" if at.step is None else f"step {at.step}"
    step = f"“{at.like.text}”" if at.like else step
    cue = f"“{at.mark}” comes" if at.mark else f"{at.who} finishes {step}"
    when = f"{exact_seconds(at.seconds)} after {cue}" if at.seconds else f"as soon as {cue}"
    if not (at.who or at.mark):
        when = "when the GM says" if at.untimed else f"at {exact_seconds(at.seconds)}"
    return f"{event_words(scenario, event, when)}."


def situation(timeline: Timeline) -> Markup:
    lanes = [lane for lane in timeline.lanes if lane.steps or lane.who.position]
    remarks = [_plainly(timeline.scenario, event) for event in timeline.scenario.events]
    remarks += [f"The result of {shot} is: {roll}." for shot, roll in timeline.scenario.results]
    timed = len(lanes) > 1 or bool(remarks)
    sided = len({lane.who.side for lane in lanes}) > 1
    columns: dict[str, list[str]] = {
        "Who": [f"{lane.name} ({lane.who.side})" if sided and lane.who.side else lane.name for lane in lanes],
        "Has": [", ".join(_figures(timeline, lane, timed)) for lane in lanes],
        "Plan": [Markup("<br>").join(_plan(timeline, lane)) for lane in lanes],
    }
    holding = any(isinstance(step.source.act, Shot) and step.source.act.hold for step in timeline.steps)
    if holding and timeline.system.has_aim:
        remarks.append("“Or hold” means no shot at all if the target vanishes first.")
    if timeline.clock.impulses:
        remarks.append("The impulse clock is in use.")
    return markup.tag("div", filled_columns(columns), markup.bullets(remarks), css="rs-situation")
