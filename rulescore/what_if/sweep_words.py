"""What a sweep found, in a sentence."""

from collections import Counter
from collections.abc import Sequence

from rulescore.core.model.words import count, number
from rulescore.what_if.races import WINS, Winner, common_verdicts
from rulescore.what_if.survival_measures import SurvivalMeasure
from rulescore.what_if.sweeps import Cell, Quantity, Sweep


def verdicts(sweep: Sweep, done: Sequence[Cell]) -> dict[Winner, str]:
    if sweep.against is None or isinstance(sweep.measure, SurvivalMeasure):
        return {}
    return common_verdicts((sweep.measure, sweep.against), ((each.winner, each.verdict) for each in done))


def _span(sweep: Sweep, done: Sequence[Cell], quantity: Quantity) -> str:
    values = [value for each in done if (value := each.figure(quantity)) is not None]
    if not values:
        return f"there is no figure for {sweep.measure.label}"
    low, high = number(min(values)), number(max(values))
    span = low if low == high else f"{low} to {high}"
    if quantity is Quantity.STANDING:
        return f"{sweep.measure.label} {span}% of the time"
    if quantity is Quantity.HIT_CHANCE:
        return f"{sweep.measure.label} has a chance of {span}%"
    if quantity is Quantity.MARGIN:
        return f"{sweep.measure.label} has a margin of {span} s"
    return f"{sweep.measure.label} comes at {span} s"


def answer(sweep: Sweep, done: Sequence[Cell], quantity: Quantity) -> str:
    """One sentence, on the spread of the quantity and on who wins how often."""
    parts = [] if quantity is Quantity.WINNER else [_span(sweep, done, quantity)]
    words = verdicts(sweep, done)
    for winner, times in Counter(each.winner for each in done if each.winner).most_common():
        parts.append(f"{words[winner] if winner in WINS else words[winner].lower()} in {times:,}")
    if failed := [each for each in done if each.failed]:
        parts.append(f"{len(failed):,} failed ({failed[0].why.partition('. ')[0]})")
    noun = "case" if quantity is Quantity.STANDING else "run"
    if len(done) < sweep.size:
        return f"Unfinished: over the first {len(done):,} of {sweep.size:,} {noun}s, {'; '.join(parts)}."
    return f"Over {count(sweep.size, noun)}, {'; '.join(parts)}."
