"""Matching the steps of an edited plan to the steps of the original."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from rulescore.core.model.steps import Step, StepKind


def _positions_by_gist(steps: Sequence[Step]) -> dict[tuple[StepKind, str], list[int]]:
    """The steps' positions, grouped by `Step.gist`: the kind of step, and its act, target or label."""
    groups = defaultdict(list)
    for position, step in enumerate(steps):
        groups[step.gist].append(position)
    return groups


def paired(old: Sequence[Step], new: Sequence[Step]) -> dict[int, int]:
    """Maps each new step's position to its old position, leaving out steps that have no match.

    Only steps with the same gist can match. Those with identical text are paired first, and then those nearest in order
    among the steps of that gist.
    """
    pairs = {}
    if len(old) == len(new):
        pairs = {new_place: new_place for new_place, step in enumerate(new) if step == old[new_place]}
    if len(pairs) == len(new):
        return pairs
    claimed = set(pairs)
    old_places = _positions_by_gist(old)
    for gist, new_places in _positions_by_gist(new).items():
        choices = []
        for (old_rank, old_place), (new_rank, new_place) in product(enumerate(old_places[gist]), enumerate(new_places)):
            reworded = old[old_place].text != new[new_place].text
            choices.append((reworded, abs(old_rank - new_rank), old_place, new_place))
        for _, _, old_place, new_place in sorted(choices):
            if new_place not in pairs and old_place not in claimed:
                pairs[new_place] = old_place
                claimed.add(old_place)
    return pairs


def sources(old: Sequence[Step], new: Sequence[Step]) -> list[int | None]:
    """For each new step, its old position, or None if it was added.

    An unmatched new step in the same position as an unmatched old one counts as an edit of that step.
    """
    pairs = paired(old, new)
    for gone in set(range(len(old))) - set(pairs.values()):
        pairs.setdefault(gone, gone)
    return [pairs.get(position) for position in range(len(new))]
