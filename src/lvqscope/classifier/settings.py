"""What a user may change about the classifier."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class ClassifierSettings:
    prototypes_per_class: int = 3
    """At most this many; a class with few objects gets fewer."""
    context: Literal["auto", "never"] = "auto"
    """With "auto", a sample's class frequencies are used if held-out samples show a gain."""
    class_weight: Literal["auto", "balanced", "none"] = "auto"
    """How much an object of a rare class counts: see docs/classifier.md."""
