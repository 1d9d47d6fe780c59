"""Which step of a changed plan is which step of the original."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from ..model.steps import Act, Shot, Step


def _gist(step: Step) -> tuple[str, str]:
    """What a step is, whatever its numbers."""
    if isinstance(step.act, Act):
        return step.kind, step.act.key
    return step.kind, step.act.target if isinstance(step.act, Shot) else ""


def _alike(steps: Sequence[Step]) -> dict[tuple[str, str], list[int]]:
    groups = defaultdict(list)
    for place, step in enumerate(steps):
        groups[_gist(step)].append(place)
    return groups


def paired(old: Sequence[Step], new: Sequence[Step]) -> dict[int, int]:
    """The old position of each new step that has one. Among like steps, the same words pair first, then the nearest."""
    if old == new:
        return {place: place for place in range(len(new))}
    pairs, claimed, earlier = {}, set(), _alike(old)
    for gist, places in _alike(new).items():
        choices = []
        for (old_rank, was), (new_rank, place) in product(enumerate(earlier[gist]), enumerate(places)):
            choices.append((old[was].text != new[place].text, abs(old_rank - new_rank), was, place))
        for _, _, was, place in sorted(choices):
            if place not in pairs and was not in claimed:
                pairs[place] = was
                claimed.add(was)
    return pairs
