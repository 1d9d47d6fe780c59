"""What is due when."""

import heapq

from rulescore.core.rules.engine.state import Fighter, Marking, Task


class Instant:
    __slots__ = ("acting", "events", "marks", "waits")

    def __init__(self) -> None:
        self.acting: list[Fighter] = []
        self.waits: list[Task] = []
        self.marks: list[Marking] = []
        self.events: list[int] = []  # a heap, so that they apply in the order written


class Agenda:
    def __init__(self) -> None:
        self._times: list[int] = []
        self._due: dict[int, Instant] = {}

    def at(self, time: int) -> Instant:
        instant = self._due.get(time)
        if instant is None:
            instant = self._due[time] = Instant()
            heapq.heappush(self._times, time)
        return instant

    def book(self, time: int, follower: Task | int) -> None:
        """The end of a wait, or an event by its index."""
        if isinstance(follower, int):
            heapq.heappush(self.at(time).events, follower)
        else:
            follower.moment = time
            self.at(time).waits.append(follower)

    def next_time(self) -> int | None:
        return self._times[0] if self._times else None

    def clear(self) -> None:
        """Forget the earliest instant, now that it is over."""
        del self._due[heapq.heappop(self._times)]
