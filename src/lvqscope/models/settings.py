"""What a user may change about the classifier: the `training` part of a data set's config."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from lvqscope.core.settings import Settings, one_of
from lvqscope.models.table import CLASSIFIERS

ClassWeighting: TypeAlias = Literal["auto", "balanced", "none"]

MOST_CLASSES = 200


class ClassifierSettings(Settings):
    method: Annotated[str, one_of(["auto", *CLASSIFIERS])] = "auto"
    prototypes_per_class: int | None = Field(default=None, ge=1, le=100)
    """At most this many; None leaves it to the method."""
    context: Literal["auto", "never"] = "auto"
    """With "auto", a sample's class frequencies are used if held-out samples show a gain."""
    class_weight: ClassWeighting = "auto"
    """Whether to treat all classes as equally common. With "auto", only as far as that costs little."""
