"""Which step of a changed plan is which step of the original."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from rulescore.core.model.steps import Step, StepKind


def _alike(steps: Sequence[Step]) -> dict[tuple[StepKind, str], list[int]]:
    groups = defaultdict(list)
    for place, step in enumerate(steps):
        groups[step.gist].append(place)
    return groups


def paired(old: Sequence[Step], new: Sequence[Step]) -> dict[int, int]:
    """The old position of each new step that has one. Among like steps, the same words pair first, then the nearest."""
    pairs = {place: place for place in range(len(new)) if len(old) == len(new) and old[place] == new[place]}
    if len(pairs) == len(new):
        return pairs
    claimed, earlier = set(pairs), _alike(old)
    for gist, places in _alike(new).items():
        choices = []
        for (old_rank, was), (new_rank, place) in product(enumerate(earlier[gist]), enumerate(places)):
            choices.append((old[was].text != new[place].text, abs(old_rank - new_rank), was, place))
        for _, _, was, place in sorted(choices):
            if place not in pairs and was not in claimed:
                pairs[place] = was
                claimed.add(was)
    return pairs


def sources(old: Sequence[Step], new: Sequence[Step]) -> list[int | None]:
    """As `paired`, but a new step in the very place of one that has gone is that step, changed."""
    pairs = paired(old, new)
    gone = set(range(len(old))) - set(pairs.values())
    return [pairs.get(place, place if place in gone else None) for place in range(len(new))]
