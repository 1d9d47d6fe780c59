"""Which item of a list is which, from one drawing to the next."""

from collections.abc import Callable, Sequence
from itertools import count
from operator import eq, is_


def _same_name(one: object, other: object) -> bool:
    return hasattr(one, "name") and one.name == getattr(other, "name", None)


class Identities:
    """Scenarios are values, and their parts have no ids. So each part is recognised from the list as it last was."""

    def __init__(self) -> None:
        self._lists: dict[str, dict[int, object]] = {}
        self._fresh = count()

    def of(self, name: str, items: Sequence[object]) -> list[int]:
        unclaimed = self._lists.get(name, {})
        same_length = len(unclaimed) == len(items)
        tests: list[Callable[[object, object], bool]] = [is_, _same_name, eq]
        if same_length:
            # What is left over was edited where it stood.
            tests.append(lambda _old, _new: True)
        keys: dict[int, int] = {}
        for matches in tests:
            for place, item in enumerate(items):
                if place in keys:
                    continue
                key = next((key for key, old in unclaimed.items() if matches(old, item)), None)
                if key is not None:
                    keys[place] = key
                    del unclaimed[key]
        found = [keys[place] if place in keys else next(self._fresh) for place in range(len(items))]
        self._lists[name] = dict(zip(found, items, strict=True))
        return found
