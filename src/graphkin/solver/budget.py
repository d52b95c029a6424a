"""How long a solver may work, and how Python keeps in touch with it meanwhile."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event
from time import monotonic

import numpy as np

DEFAULT_STEPS = 500_000
VISITS_PER_STEP = 1000
"""A step is this many visits to a candidate pair of nodes or edges: about ten microseconds of work."""
VISITS_PER_POLL = 2_000_000

# The slots of a meter.
LEFT = 0  # visits left; setting it to 0 ends the search
UNTIL_POLL = 1  # visits before the kernel next calls Budget.poll
OWNER = 2  # the address of the Budget
STOPPED = 3  # 1 once the clock has run out, which also ends work that steps do not limit


class Budget:
    """A number of solver steps and an optional time limit in seconds, shared by every solve that it is passed to.

    A kernel takes `meter` and reports its work with `jit.spend`, which calls `poll` about every 20 ms. That lets
    Python notice Ctrl-C, the clock and `cancel`, and call `progress` with the share of the budget used. An exception
    raised there leaves the kernel and reaches its caller. Keep the Budget alive while a kernel holds its meter.
    """

    __slots__ = ("_cancel", "_progress", "_started", "_time_limit", "_visits", "meter")

    def __init__(
        self,
        steps: int = DEFAULT_STEPS,
        time_limit: float | None = None,
        *,
        progress: Callable[[float], None] | None = None,
        cancel: Event | None = None,
    ) -> None:
        self._visits = min(int(steps) * VISITS_PER_STEP, 1 << 62)
        self._time_limit = math.inf if time_limit is None else time_limit
        self._progress = progress
        self._cancel = cancel
        self._started = monotonic()
        self.meter = np.array((self._visits, VISITS_PER_POLL if time_limit is None else 0, id(self), 0), np.int64)

    @property
    def spent(self) -> bool:
        """Whether the steps or the time have run out."""
        return bool(self.meter[LEFT] <= 0 or self.meter[STOPPED] or monotonic() - self._started >= self._time_limit)

    @contextmanager
    def share(self, fraction: float) -> Iterator[None]:
        """Let a block use only a share of the steps that are left."""
        held_back = int(max(int(self.meter[LEFT]), 0) * (1 - fraction))
        self.meter[LEFT] -= held_back
        try:
            yield
        finally:
            self.meter[LEFT] += held_back

    def poll(self) -> None:
        """Look at the clock and report progress. Raises KeyboardInterrupt once `cancel` is set."""
        if self._cancel is not None and self._cancel.is_set():
            raise KeyboardInterrupt
        elapsed = monotonic() - self._started
        if elapsed >= self._time_limit:
            self.meter[STOPPED] = 1
        elif self._progress is not None:
            used = 1 - max(int(self.meter[LEFT]), 0) / max(self._visits, 1)
            self._progress(max(used, elapsed / self._time_limit))
