"""Micrometres for each pixel, from the config or else from the image files."""

import pandas as pd

from lvqscope.core.errors import InputError
from lvqscope.core.wording import listed

_SAME_MAGNIFICATION = 1.1


def pixel_sizes(images: pd.DataFrame, given: float | None) -> pd.Series | None:
    """Of each frame. None unless all have one, since a table of sizes has one unit."""
    if given:
        return pd.Series(given, images.index)
    stated = images.get("pixel_size")  # the rows of a feature table have no frames
    return stated if stated is not None and stated.notna().all() else None


def check_one_magnification(images: pd.DataFrame, given: float | None) -> None:
    """Detection and features take one typical length in pixels, so mixed frames would get wrong answers."""
    stated = images["pixel_size"]
    if not given and stated.max() > _SAME_MAGNIFICATION * stated.min():
        finest, coarsest = (
            f"{frame['image']} (page {frame['page']}) has {frame['pixel_size']:.3g}"
            for frame in (images.loc[stated.idxmin()], images.loc[stated.idxmax()])
        )
        raise InputError(
            f"{finest} µm a pixel, but {coarsest}. Give each magnification a data set of its own; "
            "one `model` serves them all. If the files are mistaken, set `pixel_size`."
        )


def pixel_size_warnings(images: pd.DataFrame, given: float | None) -> list[str]:
    if given or "pixel_size" not in images or (silent := images["pixel_size"].isna()).nunique() < 2:
        return []
    return [
        "Sizes are in pixels, because some files state a pixel size and these do not: "
        f"{listed(images.loc[silent, 'image'].unique().tolist(), 4)}. Give `pixel_size`."
    ]
