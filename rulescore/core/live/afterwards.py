"""Work that waits for the end of the user's action, so that it is done once however many changes the action makes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

_waiting: list[list[Callable[[], None]]] = []  # the jobs of each action that is under way, the outermost first


def afterwards(job: Callable[[], None]) -> None:
    """Call `job` once when the action under way ends or, if there is none, now."""
    if not _waiting:
        job()
    elif job not in _waiting[0]:
        _waiting[0].append(job)


@contextmanager
def one_action() -> Iterator[None]:
    """Put off jobs until the end of the block. They are then done in order."""
    _waiting.append([])
    try:
        yield
    finally:
        for job in _waiting.pop():
            job()
