"""Which step of a changed plan is which step of the original."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from rulescore.core.model.steps import Step, StepKind


def _alike(steps: Sequence[Step]) -> dict[tuple[StepKind, str], list[int]]:
    """The steps' positions, grouped by their gist."""
    groups = defaultdict(list)
    for place, step in enumerate(steps):
        groups[step.gist].append(place)
    return groups


def paired(old: Sequence[Step], new: Sequence[Step]) -> dict[int, int]:
    """The old position of each new step that has one. Among like steps, the same words pair first, then the nearest."""
    pairs = {}
    if len(old) == len(new):
        pairs = {place: place for place, step in enumerate(new) if step == old[place]}
    if len(pairs) == len(new):
        return pairs
    claimed = set(pairs)
    old_places = _alike(old)
    for gist, new_places in _alike(new).items():
        choices = []
        for (old_rank, was), (new_rank, place) in product(enumerate(old_places[gist]), enumerate(new_places)):
            reworded = old[was].text != new[place].text
            choices.append((reworded, abs(old_rank - new_rank), was, place))
        for _, _, was, place in sorted(choices):
            if place not in pairs and was not in claimed:
                pairs[place] = was
                claimed.add(was)
    return pairs


def sources(old: Sequence[Step], new: Sequence[Step]) -> list[int | None]:
    """Each new step's old position, or None. One in the very place of a step that has gone is that step, changed."""
    pairs = paired(old, new)
    for gone in set(range(len(old))) - set(pairs.values()):
        pairs.setdefault(gone, gone)
    return [pairs.get(place) for place in range(len(new))]
