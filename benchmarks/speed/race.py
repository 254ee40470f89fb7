"""One side-by-side measurement."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

Side = Callable[[int], float]
"""Does its work so many times, and gives the processor seconds of them all."""

_TURNS = 5
_TURN_SECONDS = 0.1  # R's clock counts whole milliseconds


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


def side(work: Callable[[], object]) -> Side:
    def seconds(repeats: int) -> float:
        start = time.process_time()
        for _ in range(repeats):
            work()
        return time.process_time() - start

    return seconds


def in_turns(*sides: Side) -> list[float]:
    """Each side's seconds for doing its work once, in its best turn. All are compiled and warm by then."""
    for each in sides:
        each(1)
    repeats = [math.ceil(_TURN_SECONDS / each(1)) for each in sides]
    turns = [[each(count) / count for each, count in zip(sides, repeats, strict=True)] for _ in range(_TURNS)]
    return [min(times) for times in zip(*turns, strict=True)]
