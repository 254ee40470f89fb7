"""Words with a fixed meaning in configs and label files."""

from typing import Literal, TypeAlias

Polarity: TypeAlias = Literal["dark", "bright"]
Marked: TypeAlias = Literal["all", "some"]
Source: TypeAlias = Literal["frames", "crops", "table"]
Basis: TypeAlias = Literal["labels", "check", "model", "guess"]
"""What a sample's fractions rest on. A guess is the answer of a model that does not fit the sample."""

TABLE_COMPONENT = "table"
"""The one component of a data set that comes as a feature table."""

NOT_AN_OBJECT = "not_an_object"
"""Learned like any class, but left out of each sample's fractions."""

UNKNOWN_CLASS = "unknown_class"
"""In a sample's fractions, the objects that fit no class of the model."""

CUT = "cut"
"""In place of why a label was chosen: its object lies at the border, so it counts but does not train."""

IN_FRAME = "frame"
"""Why a label was chosen: the user gave it while looking at the whole frame, and at the model's guesses."""

PROMPTED = (IN_FRAME, "grid")
"""Such labels may be guesses that the user let pass, so they show nothing of how good the model is."""

ANY_OBJECT = "object"
"""The class of marks that name none."""

SIMULATED_NOTE = "simulated.txt"
"""Lies among simulated frames, so that every report on them says what they are."""

ALL_CLASSES = "all"
"""In place of a class, in the row of a table that covers them all."""
