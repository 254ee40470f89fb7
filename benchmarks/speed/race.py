"""One side-by-side measurement."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Race:
    work: str
    peer: str
    our_seconds: float
    peer_seconds: float
    target: float
    """The least wanted ratio of the peer's time to ours."""
    agreement: str
    """How the two results compare, in a few words with a figure."""
    agrees: bool

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.our_seconds


def best_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The least processor time of several calls, after one that compiles and warms the caches."""
    work()
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)
