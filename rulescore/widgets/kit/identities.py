"""Which item of a list is which, from one drawing to the next."""

from collections.abc import Sequence
from itertools import count, product
from operator import eq, is_


def _same_name(one: object, other: object) -> bool:
    return hasattr(one, "name") and one.name == getattr(other, "name", None)


class Identities:
    """Numbers for the items of lists, which stay with an item when it is moved or changed.

    Scenarios are values, and their parts have no ids. So each part is recognised from the list as it last was.
    """

    def __init__(self) -> None:
        self._lists: dict[str, dict[int, object]] = {}  # each list's items, by their numbers
        self._fresh = count()

    def of(self, name: str, items: Sequence[object]) -> list[int]:
        """The number of each item, in the list of that name."""
        unclaimed = self._lists.get(name, {})
        tests = [is_, _same_name, eq]  # the surest first
        if len(unclaimed) == len(items):
            tests.append(lambda _old, _new: True)  # what is left over was edited where it stood
        numbers: dict[int, int] = {}  # by place in the list
        for matches, (place, item) in product(tests, enumerate(items)):
            if place in numbers:
                continue
            for number, old in unclaimed.items():
                if matches(old, item):
                    numbers[place] = number
                    del unclaimed[number]
                    break
        for place in range(len(items)):
            if place not in numbers:
                numbers[place] = next(self._fresh)
        self._lists[name] = {numbers[place]: item for place, item in enumerate(items)}
        return list(self._lists[name])
