"""The agenda: what is due at each time still to come in a fight."""

import heapq

from rulescore.core.rules.engine.state import Fighter, Marking, Task

Follower = Task | int  # what comes at a moment: the end of a wait or a standing order, or an event by its index


class Instant:
    """All that is due at one time."""

    __slots__ = ("acting", "events", "marks", "waits")

    def __init__(self) -> None:
        self.acting: list[Fighter] = []  # those with an Action that ends now
        self.waits: list[Task] = []  # the waits and standing orders whose time is up
        self.marks: list[Marking] = []
        self.events: list[int] = []  # a heap of their indexes, so that they apply in the order written

    def strike_out(self, follower: Follower) -> None:
        if isinstance(follower, int):
            self.events.remove(follower)
            heapq.heapify(self.events)
        else:
            self.waits.remove(follower)


class Agenda:
    """The instants to come, by their time in ticks."""

    def __init__(self) -> None:
        self._times: list[int] = []  # a heap
        self._due: dict[int, Instant] = {}
        self._booked: dict[Follower, int] = {}

    def at(self, time: int) -> Instant:
        """What is due then. If that time is not on the agenda yet, an empty Instant is added for it."""
        instant = self._due.get(time)
        if instant is None:
            instant = self._due[time] = Instant()
            heapq.heappush(self._times, time)
        return instant

    def book(self, time: int, follower: Follower) -> None:
        """Put a follower on the agenda. If it is booked more than once, only the earliest time stands (N1)."""
        booked = self._booked.get(follower)
        if booked is not None:
            if booked <= time:
                return
            self._due[booked].strike_out(follower)
        self._booked[follower] = time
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
