"""Words with a fixed meaning in configs and label files."""

from typing import Literal, TypeAlias

Polarity: TypeAlias = Literal["dark", "bright"]
Marked: TypeAlias = Literal["all", "some"]
Source: TypeAlias = Literal["frames", "crops", "table"]

TABLE_COMPONENT = "table"
"""The one component of a data set that comes as a feature table."""

NOT_AN_OBJECT = "not_an_object"
"""Learned like any class, but left out of each sample's fractions."""

SIMULATED_NOTE = "simulated.txt"
"""Lies among simulated frames, so that every report on them says what they are."""
