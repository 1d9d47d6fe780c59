"""Who is left standing: the fight played over every way that its shots can fall, or a sample of them (S7)."""

import heapq
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Moment
from rulescore.core.rules.check import checked
from rulescore.core.rules.engine.chance import Trials
from rulescore.core.rules.engine.script import Script
from rulescore.core.rules.simulate import timeline_of
from rulescore.core.rules.tally import Ending, Method, Outcomes, SideOutcome, Tally

__all__ = ["Ending", "Method", "Outcomes", "SideOutcome", "estimates", "outcomes"]

MAX_BRANCHES = 1000  # with more ways than this for the shots to fall, they are sampled instead of counted
ERROR = 0.02  # sampling stops when each chance is known to within this, at 95% confidence
# The work between two estimates. It is counted in Actions played, not time, so a seed always gives the same answer.
SLICE = 500


def outcomes(scenario: Scenario, until: Moment | None = None, seed: int = 0, error: float = ERROR) -> Outcomes:
    """The last of the `estimates`."""
    return next(estimate for estimate in estimates(scenario, until, seed, error) if estimate.finished)


def estimates(
    scenario: Scenario, until: Moment | None = None, seed: int = 0, error: float = ERROR
) -> Iterator[Outcomes]:
    """Better and better answers, each after a short slice of work. The last is `finished`.

    Shots before the table's clock stand as played: one that has no result changed nothing.
    Raises ScenarioError for a mistake, such as a shot that matters and has no chance.
    """
    if scenario.in_play:
        timeline_of(scenario)  # raises if the scenario contradicts what was played at the Table
    trials = Trials(Script(checked(scenario)), until)
    for estimate in _counted(trials):
        yield estimate
        if estimate.finished:
            return
    yield from _sampled(trials, Random(seed), error)


def _counted(trials: Trials) -> Iterator[Outcomes]:
    """Estimates from playing every way that the shots can fall, likeliest first. Gives up if there are too many.

    Each run adds to `unexplored` the other results that its shots could have had, so the limit is soon noticed.
    """
    tally = Tally(trials)
    next_estimate_at = SLICE
    # Each branch's probability, negated so that the heap gives the likeliest, and the results that lead to it.
    unexplored = [(-1.0, b"")]
    while unexplored:
        _, first_choices = heapq.heappop(unexplored)
        trial = trials.following(first_choices)
        tally.add(trial, trial.probability)
        for probability, choices in trial.turnings(len(first_choices)):
            heapq.heappush(unexplored, (-probability, choices))
        if tally.runs + len(unexplored) > MAX_BRANCHES:
            return
        if unexplored and trials.work >= next_estimate_at:
            next_estimate_at = trials.work + SLICE
            yield tally.outcomes(Method.EXACT, error=max(0, 1 - tally.weight), progress=min(tally.weight, 0.99))
    yield tally.outcomes(Method.EXACT, error=0, progress=1)


def _sampled(trials: Trials, dice: Random, wanted: float) -> Iterator[Outcomes]:
    """Estimates from playing the fight with dice, until their error is no more than `wanted`."""
    tally = Tally(trials)
    while True:
        next_estimate_at = trials.work + SLICE
        while trials.work < next_estimate_at:
            tally.add(trials.rolling(dice), 1)
        error = tally.sampling_error()
        # The error falls with the square root of the runs, so this square is the share of the needed runs made.
        # Progress stops at 0.99, because 1 means finished.
        estimate = tally.outcomes(Method.SAMPLED, error=error, progress=min((wanted / error) ** 2, 0.99))
        if error <= wanted:
            yield replace(estimate, progress=1)
            return
        yield estimate
