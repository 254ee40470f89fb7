"""What a user may change about the classifier."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

ClassWeighting: TypeAlias = Literal["auto", "balanced", "none"]

MOST_CLASSES = 200


@dataclass(frozen=True)
class ClassifierSettings:
    prototypes_per_class: int = 3
    """At most this many; a class with few objects gets fewer."""
    context: Literal["auto", "never"] = "auto"
    """With "auto", a sample's class frequencies are used if held-out samples show a gain."""
    class_weight: ClassWeighting = "auto"
    """Whether to treat all classes as equally common. With "auto", only as far as that costs little."""
