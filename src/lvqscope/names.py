"""Words with a fixed meaning in configs and label files."""

from typing import Literal, TypeAlias

Preset: TypeAlias = Literal["sperm", "pollen"]
Polarity: TypeAlias = Literal["dark", "bright"]

NOT_AN_OBJECT = "not_an_object"
"""Learned like any class, but left out of each sample's fractions."""
