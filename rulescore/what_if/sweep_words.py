"""What a sweep found, in a sentence."""

from collections import Counter
from collections.abc import Sequence

from rulescore.core.model.words import count, number
from rulescore.what_if.races import WINS, Winner, common_verdicts
from rulescore.what_if.survival_measures import SurvivalMeasure
from rulescore.what_if.sweeps import Cell, Quantity, Sweep

SPANS = {
    Quantity.SURVIVAL: "{}% of the time",
    Quantity.HIT_CHANCE: "has a chance of {}%",
    Quantity.MARGIN: "has a margin of {} s",
    Quantity.TIME: "comes at {} s",
}


def verdicts(sweep: Sweep, done: Sequence[Cell]) -> dict[Winner, str]:
    """The words for each winner, if the sweep is of a race."""
    if sweep.against is None or isinstance(sweep.measure, SurvivalMeasure):
        return {}
    results = ((cell.winner, cell.verdict) for cell in done)
    return common_verdicts((sweep.measure, sweep.against), results)


def _span(sweep: Sweep, done: Sequence[Cell], quantity: Quantity) -> str:
    """The range of the quantity in words, such as "Crowe’s shot comes at 2 to 4 s"."""
    figures = [cell.figure(quantity) for cell in done]
    values = [figure for figure in figures if figure is not None]
    if not values:
        return f"there is no figure for {sweep.measure.label}"
    low = number(min(values))
    high = number(max(values))
    span = low if low == high else f"{low} to {high}"
    return f"{sweep.measure.label} {SPANS[quantity].format(span)}"


def answer(sweep: Sweep, done: Sequence[Cell], quantity: Quantity) -> str:
    """One sentence, on the spread of the quantity and on who wins how often."""
    parts = []
    if quantity is not Quantity.WINNER:
        parts.append(_span(sweep, done, quantity))
    words = verdicts(sweep, done)
    wins = Counter(cell.winner for cell in done if cell.winner)
    for winner, times in wins.most_common():
        verdict = words[winner]
        if winner not in WINS:
            verdict = verdict.lower()  # "It is a tie" or "Neither happens": there is no name to keep its capital
        parts.append(f"{verdict} in {times:,}")
    failures = [cell.why for cell in done if cell.failed]
    if failures:
        first_sentence, _, _ = failures[0].partition(". ")
        parts.append(f"{len(failures):,} failed ({first_sentence})")
    noun = "case" if quantity is Quantity.SURVIVAL else "run"
    if len(done) < sweep.size:
        return f"Unfinished: over the first {len(done):,} of {sweep.size:,} {noun}s, {'; '.join(parts)}."
    return f"Over {count(sweep.size, noun)}, {'; '.join(parts)}."
