"""What a user can say about image files that do not describe themselves."""

from typing import Literal, NamedTuple, TypeAlias

Stacks: TypeAlias = Literal["auto", "focus", "time", "fields"]

MOST_CHANNELS_READ = 3


class Reading(NamedTuple):
    """From the config's `stacks` and `channels`. Whatever reads a data set's frames needs them."""

    stacks: Stacks = "auto"
    channels: tuple[int | str, ...] = ()
    """Numbers from 1, or names. Empty for all."""
    across_files: bool = False
    """Whether the files of a folder may be the planes of one focus stack. Not if each has its own mask."""


AS_THE_FILE_SAYS = Reading()
