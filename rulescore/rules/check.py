"""Everything that makes a scenario unplayable, found in one pass."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from . import acts
from .problems import MAX_COMBATANTS, MAX_SECONDS, MAX_STEPS, Field, Mistake, Problem, past_the_hour
from .scenario import Combatant, Event, Scenario
from .steps import Load, Moment, Shot, Step, Unread, Wait
from .systems import SYSTEMS, Prices
from .words import count, name_key


def too_many(amount: int, limit: int, what: str) -> Mistake:
    return Mistake(f"{amount} {what} is past the limit of {limit}", "Remove some, or split the fight in two.")


def check(scenario: Scenario, prices: Prices | None = None) -> list[Problem]:
    """Steps have to be priced to be checked, so a run that follows can share `prices`."""
    prices = prices or Prices(scenario)
    if (size := len(scenario.combatants)) > MAX_COMBATANTS:
        return [too_many(size, MAX_COMBATANTS, "combatants").at("combatants", ("combatants",))]
    most_actions: dict[str, int] = {}
    for event in scenario.events:
        most_actions[event.subject] = max(event.actions, most_actions.get(event.subject, 0))
    problems: list[Problem] = []
    seen: set[str] = set()
    for index, who in enumerate(scenario.combatants):
        field: Field = ("combatants", index)
        if name_key(who.name) in seen:
            why, fix = f'two combatants are called "{who.name}"', f'Rename one, say to "{who.name} 2".'
            problems.append(Problem(who.name, why, fix, (*field, "name")))
        seen.add(name_key(who.name))
        problems += _combatant(prices, who, field, most_actions.get(who.name, 0))
    for index, event in enumerate(scenario.events):
        problems += _event(prices, event, index)
    return problems


def _combatant(prices: Prices, who: Combatant, field: Field, raised_to: int) -> Iterator[Problem]:
    scenario = prices.scenario
    system = SYSTEMS[scenario.system]
    try:
        most = max(system.grant(who), raised_to)
    except Mistake as mistake:
        most = None
        yield mistake.at(who.name, (*field, *mistake.about))
    if (weapon := who.weapon) and weapon.loaded is not None and weapon.loaded > (weapon.capacity or -1):
        holds = f"holds {weapon.capacity}" if weapon.capacity else "has no capacity"
        why = f"{count(weapon.loaded, 'cartridge')} loaded, but the {weapon.name} {holds}"
        yield Problem(who.name, why, "Load fewer, or raise its capacity.", (*field, "weapon", "loaded"))
    if len(who.plan) > MAX_STEPS:
        yield too_many(len(who.plan), MAX_STEPS, "steps in a plan").at(who.name, (*field, "plan"))
        return
    turns = MAX_SECONDS // system.clock(scenario).turn_seconds
    budget = turns * most if most else None
    for index, step in enumerate(who.plan):
        try:
            cost = _step(prices, who, step, 0)
            if budget is not None and (budget := budget - cost) < 0:
                budget = None
                raise past_the_hour()
        except Mistake as mistake:
            yield mistake.at(f"{who.name}, step {index + 1}", (*field, "plan", index))
    for turn, allowances in who.allocate if system.has_actions else ():
        place, where = f"{who.name}, Phase {turn}", (*field, "allocate", turn)
        if turn > turns:
            yield past_the_hour().at(place, where)
        elif len(allowances) > len(who.plan):
            why = f"{count(len(allowances), 'number')} are allocated to {count(len(who.plan), 'step')}"
            yield Problem(place, why, "Give one number for each step, in plan order.", where)
        elif most is not None and sum(allowances) > most:
            why = f"overspent: {count(sum(allowances), 'Action')} are allocated, but {who.name} has {most}"
            yield Problem(place, why, f"Take {sum(allowances) - most} off.", where)


def _step(prices: Prices, who: Combatant, step: Step, earlier_events: int) -> int:
    """The least that the step can cost. Raises Mistake if it cannot be played."""
    scenario, act = prices.scenario, step.act
    if isinstance(act, Unread):
        raise Mistake(act.why, act.fix)
    if isinstance(act, Wait):
        _moment(scenario, act.until or Moment(act.seconds), earlier_events)
    elif isinstance(act, Shot) and scenario.combatant(act.target).name == who.name:
        raise Mistake(f"{who.name} is their own target", "Name someone else.")
    elif isinstance(act, Load) and who.weapon and not act.into_magazine:
        capacity = who.weapon.capacity
        if capacity is not None and (act.cartridges or 0) > capacity:
            why = f"{act.cartridges} cartridges is more than the {who.weapon.name} holds"
            raise Mistake(why, f"Load {capacity} at most.")
    if step.move and "legs" in acts.act_uses(scenario, step):
        raise Mistake("this act uses the legs, so it cannot be done on the move", "Make it two steps.")
    pricing = prices.of(who, step)
    # Short acts share rounds, and there may be little room to load.
    elastic = pricing.seconds is not None or isinstance(act, Load)
    return pricing.cost - 1 if elastic else pricing.cost


def _moment(scenario: Scenario, moment: Moment, earlier_events: int) -> None:
    if moment.seconds > Fraction(MAX_SECONDS):
        raise past_the_hour()
    if moment.who is not None:
        scenario.awaited_step(moment, earlier_events)


def _event(prices: Prices, event: Event, index: int) -> Iterator[Problem]:
    scenario, place, field = prices.scenario, f"event {index + 1}", ("events", index)
    who = None
    try:
        if event.unread:
            raise Mistake(event.unread.why, event.unread.fix)
        if event.kind != "mark":
            who = scenario.combatant(event.subject)
    except Mistake as mistake:
        yield mistake.at(place, field)
    try:
        _moment(scenario, event.at, index)
        if len(event.steps) > MAX_STEPS:
            raise too_many(len(event.steps), MAX_STEPS, "steps in a plan")
    except Mistake as mistake:
        yield mistake.at(place, field)
    if who is None:
        return
    for position, step in enumerate(event.steps):
        try:
            _step(prices, who, step, index)
        except Mistake as mistake:
            yield replace(mistake.at(f"{place}, {who.name}, order {position + 1}", field), order=position)
