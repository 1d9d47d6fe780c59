"""Adding one scenario to another, so that each of its lines goes on meaning what it meant."""

from dataclasses import replace
from fractions import Fraction

from rulescore.core.edits import enemies, parties
from rulescore.core.edits.references import follow_steps, relabelled, rewrite_steps
from rulescore.core.edits.rewind import as_prepared
from rulescore.core.edits.roster import add, rename
from rulescore.core.model import figures
from rulescore.core.model.event import Event
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Act, Effect, Moment, Shot, Step
from rulescore.core.model.words import act_key
from rulescore.core.notation.fields import free_name
from rulescore.core.notation.spelling import respell, respell_event
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.acts import cost_of


def merge(scenario: Scenario, other: Scenario) -> Scenario:
    """Add another scenario's people, events, results and costs. Names and labels already taken get a number."""
    other = _without_clashes(as_prepared(other), scenario)
    # Where both give an act a cost, the one in `scenario` wins.
    priced = scenario.own_costs.keys() | scenario.pinned_costs.keys()
    combined = replace(
        scenario,
        costs=scenario.costs + tuple(cost for key, cost in other.own_costs.items() if key not in priced),
        pinned=tuple((other.pinned_costs | scenario.pinned_costs).values()),
    )
    other = _with_own_costs_and_conditions(other, combined)
    events = other.events
    if any(event.at.by_the_clock and event.at.seconds < scenario.now for event in events):
        events = tuple(_later(event, scenario.now, Vocabulary.of(other)) for event in events)
    if scenario.now:
        events = tuple(replace(event, given=scenario.now) for event in events)
    combined = replace(combined, events=scenario.events + events, results=scenario.results + other.results)
    combined = add(combined, other.combatants)
    return replace(combined, enemies=enemies.of_both(scenario, other) or combined.enemies)


def _without_clashes(other: Scenario, here: Scenario) -> Scenario:
    """`other`, with its names and marks numbered where `here` already uses them, and its shared sides' events split."""
    for index, name in enumerate(other.names):
        if free_name(name, here.names) != name:
            other = rename(other, index, free_name(name, here.names + other.names))
    for key in sorted(other.marks.keys() & here.marks.keys()):
        label = other.marks[key]
        other = relabelled(other, label, free_name(label, [*here.marks.values(), *other.marks.values()]))
    # If both have a side of one name, give its events to `other`'s members singly, so that they spare those of `here`.
    return parties.one_by_one(other, parties.events_for(other, here.sides))


def _with_own_costs_and_conditions(other: Scenario, here: Scenario) -> Scenario:
    """The other scenario, with each step stating its cost or conditions where those here would differ."""
    words = Vocabulary.of(other)

    def made_explicit(step: Step) -> Step:
        act = step.act
        if isinstance(act, Act) and act.key in other.own_costs | other.pinned_costs:
            act = _at_own_cost(act, other, here)
        elif isinstance(act, Shot) and not act.physical:
            act = _in_own_conditions(act, other, here)
        if act == step.act:
            return step
        return respell(replace(step, act=act), words)

    stated = rewrite_steps(other, made_explicit)
    if stated != other:  # a wait may name a step by its words, which have just changed
        for name in other.names:
            stated = follow_steps(other, stated, name, lambda number: number)
    return stated


def _at_own_cost(act: Act, other: Scenario, here: Scenario) -> Act:
    """The act, stating the price, limbs and effect that it has in its own scenario if it would have others here."""
    own = cost_of(other, act)
    local = cost_of(here, act)
    if (own.price, own.uses, own.effect) == (local.price, local.uses, local.effect):
        return act
    if own.uses != local.uses:
        act = replace(act, uses=own.uses or frozenset())
    if own.effect != local.effect and not act.effect:
        act = replace(act, effect=own.effect or Effect.NONE)
    return replace(act, price=own.price)


def _in_own_conditions(shot: Shot, other: Scenario, here: Scenario) -> Shot:
    """The shot, with the conditions of `other` that `here` lacks written into it.

    A condition is left out if the shot already names one from the same group of the table.
    """
    named = {_group(name) for name in shot.conditions}
    brought = (name for name in other.conditions if name not in here.conditions and _group(name) not in named)
    return replace(shot, conditions=(*shot.conditions, *brought))


def _group(condition: str) -> str:
    return figures.shot_conditions()[act_key(condition)].group


def _later(event: Event, delay: Fraction, words: Vocabulary) -> Event:
    """The event, delayed if it has a time: an encounter added during play counts from the clock."""
    if not event.at.by_the_clock or event.unread:
        return event
    return respell_event(replace(event, at=Moment(event.at.seconds + delay)), words)
