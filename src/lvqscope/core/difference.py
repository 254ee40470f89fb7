"""A difference between two shares, and what may be said of it."""

from typing import NamedTuple

from lvqscope.core.wording import signed

_ROUNDING = 1e-9


class Difference(NamedTuple):
    mean: float
    low: float
    high: float
    """A 95% interval, estimated from how repeats or samples vary."""

    @property
    def has_interval(self) -> bool:
        """Where there is only one of them, or they all tie, nothing shows how far chance could move it."""
        return self.high - self.low > _ROUNDING

    @property
    def is_clear(self) -> bool:
        return self.has_interval and (self.low > 0 or self.high < 0)

    def verdict(self, positive: str, negative: str, unclear: str) -> str:
        return unclear if not self.is_clear else positive if self.mean > 0 else negative

    def __str__(self) -> str:
        mean, low, high = (signed(100 * value) for value in self)
        reach = f"95% interval {low} to {high}" if self.has_interval else "no interval, since all draws tie"
        return f"{mean} points ({reach})"
