"""The one error that users are meant to see."""

PROBLEM_MARK = "lvqscope: "
"""Stands before such a message in the terminal and in logs."""


class InputError(ValueError):
    """A file or setting cannot be used. The message names it and says what to change."""
