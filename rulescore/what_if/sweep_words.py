"""What a sweep found, in a sentence."""

from collections import Counter
from collections.abc import Sequence

from rulescore.core.model.words import count, listing, number
from rulescore.what_if.races import Winner, common_verdicts, mid_sentence
from rulescore.what_if.survival_measures import SurvivalMeasure
from rulescore.what_if.sweeps import Cell, Quantity, Sweep

SPANS = {
    Quantity.SURVIVAL: "in {}% of fights",
    Quantity.HIT_CHANCE: "is {}% to hit",
    Quantity.MARGIN: "leads by {} s",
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
    """One sentence, on who wins how often or else on the spread of the quantity."""
    parts = []
    if quantity is Quantity.WINNER:
        words = verdicts(sweep, done)
        for winner, times in Counter(cell.winner for cell in done if cell.winner).most_common():
            parts.append(f"{mid_sentence(words[winner], sweep.scenario)} in {times:,}")
    else:
        parts.append(_span(sweep, done, quantity))
    failures = [cell.why for cell in done if cell.failed]
    if failures:
        first_sentence, _, _ = failures[0].partition(". ")
        parts.append(f"{len(failures):,} cannot be played ({first_sentence})")
    if len(done) < sweep.size:
        return f"Unfinished: in the first {len(done):,} of {sweep.size:,} cases, {listing(parts)}."
    return f"Across {count(sweep.size, 'case')}, {listing(parts)}."
