"""All that differs between the two systems, outside the scheduler. Everything else asks here rather than branching."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

from rulescore.core.model.clock import TURN_SECONDS, Clock
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import ClockName, Scenario, SystemName
from rulescore.core.model.steps import Price, Shot, Step, Verb
from rulescore.core.model.words import count, listing, number, seconds
from rulescore.core.rules import phases, rounds
from rulescore.core.rules.acts import Bill, State, gun_taken_up
from rulescore.core.rules.character import ATTRIBUTES, combat_actions, known_actions
from rulescore.core.rules.world import changed

# The fields of a combatant or a weapon that matter in both systems: see `System.reads`.
BOTH_READ = frozenset({"capacity", "loaded", "feed", "drawn", "burst", "posture", "cover", "position", "falls"})


class System(ABC):
    """One way of keeping time, Phases or Rounds: what its steps cost, what it reads, and how it is spoken of."""

    name: SystemName
    turn: str  # what a turn is called
    unit: str  # what steps are paid in
    action: str  # what a turn grants
    timing_rule: str  # the rule that says when a step is done
    distance_name: str  # "feet"
    distance_unit: str  # "ft"
    first_shot: Shot  # offered to someone who has not fired yet
    clocks: tuple[ClockName, ...]  # the ways of spacing a turn's Actions that it allows
    event_kinds: frozenset[EventKind]  # the kinds of event that have an effect in this system
    reads: frozenset[str]  # the fields of a combatant, or of a weapon, that can change a result
    slides: tuple[str, ...]  # the kinds of number most worth a slider
    splits_turns: bool  # whether things end at different times within a turn
    has_aim: bool
    has_odds: bool  # whether a table gives the chance to hit
    has_allocation: bool  # whether a turn can be shared out between steps by hand
    has_action_table: bool
    bill: Callable[[Scenario, Combatant, Step, State], Bill]  # raises Mistake if a figure is missing

    @property
    def title(self) -> str:
        return self.name.capitalize()

    def clock(self, scenario: Scenario) -> Clock:
        impulses = scenario.clock == ClockName.IMPULSES and scenario.clock in self.clocks
        return Clock(TURN_SECONDS[self.turn.lower()], impulses)

    def turn_name(self, turn: int) -> str:
        return f"{self.turn.capitalize()} {turn}"

    def amount(self, units: int) -> str:
        return count(units, self.unit)

    def fixed_turns(self, who: Combatant) -> dict[int, tuple[int, ...]]:
        """The Phases that they share out by hand, each with its Actions for each step. Rounds have none."""
        if self.has_allocation:
            return dict(who.allocate)
        return {}

    def action_name(self, turn: int, action: int) -> str:
        """`Action 2 of Phase 1`, or `Round 1`."""
        if self.splits_turns:
            return f"Action {action} of {self.turn_name(turn)}"
        return self.turn_name(turn)

    def left_words(self, left: int, granted: int) -> str:
        """`2 of 5 Actions left`. A round is spent whole."""
        if self.splits_turns:
            return f"{left} of {self.amount(granted)} left"
        return ""

    def taken_words(self, paid: int, time: Fraction) -> str:
        """`2 · 0.8 s`, or just the time where that says it all."""
        if self.splits_turns:
            return f"{paid} · {seconds(time)}"
        return seconds(time)

    def listed_cost(self, price: Price) -> Fraction | int:
        """The figure that a table of acts shows: Actions in Phases, and seconds in Rounds."""
        if self.has_action_table:
            return price.actions
        return price.seconds

    @abstractmethod
    def grant(self, who: Combatant) -> int:
        """What each turn gives them to spend. Raises Mistake if that is not known."""

    @abstractmethod
    def granted_words(self, who: Combatant) -> str:
        """`5 Combat Actions`, or nothing where there is nothing to tell."""

    @abstractmethod
    def progress_words(self, bill: Bill, paid: int) -> str:
        """`5 of 6 Actions`, `6 of 7 s` or `20 of 25 m`."""

    @abstractmethod
    def lost_words(self, lost: Mapping[str, int]) -> str:
        """Who left how much of a turn unspent."""


class Phases(System):
    """Two-second turns, in each of which a combatant has their Combat Actions to spend."""

    name = SystemName.PHASES
    turn = "Phase"
    unit = "Action"
    action = "Action"
    timing_rule = "P2"
    distance_name = "feet"
    distance_unit = "ft"
    first_shot = Shot("", Verb.AIM, aim=2)
    clocks = (ClockName.EVEN, ClockName.IMPULSES)
    event_kinds = frozenset(EventKind)
    reads = frozenset({"actions", *ATTRIBUTES, "reload", "aim"}) | BOTH_READ
    slides = ("actions", "later actions", "aim")
    splits_turns = has_aim = has_odds = has_allocation = has_action_table = True
    bill = staticmethod(phases.bill)

    def grant(self, who: Combatant) -> int:
        return combat_actions(who)

    def granted_words(self, who: Combatant) -> str:
        actions = known_actions(who)
        if actions is None:
            return ""
        return count(actions, "Combat Action")

    def progress_words(self, bill: Bill, paid: int) -> str:
        if paid > bill.cost:
            return self.amount(paid)  # moving caps an aim (P8), which can drop its cost below what is already paid
        return f"{paid} of {self.amount(bill.cost)}"

    def lost_words(self, lost: Mapping[str, int]) -> str:
        losses = (f"{actions} by {name}" for name, actions in lost.items())
        return f"Actions lost: {'; '.join(losses)}."


class Rounds(System):
    """Three-second turns, in each of which everyone has one action."""

    name = SystemName.ROUNDS
    turn = "round"
    unit = "round"
    action = "action"
    timing_rule = "R1"
    distance_name = "metres"
    distance_unit = "m"
    first_shot = Shot("", Verb.ATTACK)
    clocks = (ClockName.EVEN,)
    event_kinds = frozenset(EventKind) - {EventKind.ACTIONS, EventKind.FIRE, EventKind.TO_HIT}
    reads = frozenset({"athletics", "running", "quickdraw", "rate"}) | BOTH_READ
    slides = ("athletics", "running", "loaded", "distance", "speed", "time", "cartridges", "attacks")
    splits_turns = has_aim = has_odds = has_allocation = has_action_table = False
    bill = staticmethod(rounds.bill)

    def grant(self, who: Combatant) -> int:
        return 1

    def granted_words(self, who: Combatant) -> str:
        return ""

    def progress_words(self, bill: Bill, paid: int) -> str:
        if bill.metres:
            return f"{round(covered(bill, paid))} of {round(bill.metres)} m"
        if bill.seconds is not None:
            taken = min(bill.seconds, Fraction(paid * rounds.ROUND))
            return f"{number(taken)} of {seconds(bill.seconds)}"
        return f"{paid} of {self.amount(bill.cost)} spent"

    def lost_words(self, lost: Mapping[str, int]) -> str:
        return f"No action: {listing(lost)}."


SYSTEMS: dict[SystemName, System] = {system.name: system for system in (Phases(), Rounds())}


def covered(bill: Bill, paid: int) -> Fraction:
    """Metres moved after `paid` Actions or rounds."""
    return min(bill.metres, bill.pace * (paid - bisect_right(bill.rising, paid)))


class Kit:
    """The bills found so far for all with the same tables of costs, guns, Athletics, Running and Combat Actions."""

    def __init__(self, *figures: object) -> None:
        self.bills: dict[object, Bill] = {}


# An edit or a trial changes few of a fight's steps, so the next run looks up the rest. The `figures` are the key.
shared_kit = lru_cache(maxsize=64)(Kit)


class Billing:
    """Each step's bill in one scenario, worked out once."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.system = SYSTEMS[scenario.system]
        self._after: dict[Event, Billing] = {}
        tables = scenario.system, scenario.costs, scenario.pinned
        self.kits = {
            who.name: shared_kit(tables, who.guns, who.athletics, who.running, known_actions(who))
            for who in scenario.combatants
        }

    def after(self, event: Event) -> "Billing":
        """The bills once an event has changed the world. Every run shares them."""
        if event not in self._after:
            self._after[event] = Billing(changed(self.scenario, event))
        return self._after[event]

    def at_some_time(self, work: Callable[["Billing"], Bill]) -> Bill:
        """A bill that is worked out as things start or, if that raises a Mistake, after the first change to mend it."""
        try:
            return work(self)
        except Mistake:
            for later in accumulate(self.scenario.changes, Billing.after, initial=self):
                with suppress(Mistake):
                    return work(later)
            raise

    def grant(self, who: Combatant) -> int:
        """What each turn gives them. That is 0, and no mistake, for someone with no Combat Actions and no steps yet."""
        try:
            return self.system.grant(who)
        except Mistake as mistake:
            if mistake.about != ("actions",) or self.scenario.steps_of(who.name):
                raise
            return 0

    def of(self, who: Combatant, step: Step) -> Bill:
        """The step's bill as it is written, with the first of their guns that has the figures for it."""
        *others, last = who.guns or (None,)
        for gun in others:
            with suppress(Mistake):
                return self.given(who, step, State(gun))
        return self.given(who, step, State(last))

    def given(self, who: Combatant, step: Step, state: State) -> Bill:
        """The step's bill for someone who starts it in that state."""
        known = self.kits[who.name].bills
        key = step, step.caution, state
        bill = known.get(key)
        if bill is None:
            bill = self.system.bill(self.scenario, who, step, state)
            bill = known[key] = bill._replace(gun=gun_taken_up(self.scenario, who, step))
        return bill
