"""Micrometres for each pixel, from the config or else from the image files."""

import pandas as pd

from lvqscope.core.wording import listed


def pixel_sizes(images: pd.DataFrame, given: float | None) -> pd.Series | None:
    """Of each frame. None unless all have one, since a table of sizes has one unit."""
    if given:
        return pd.Series(given, images.index)
    stated = images.get("pixel_size")  # the rows of a feature table have no frames
    return stated if stated is not None and stated.notna().all() else None


def pixel_size_warnings(images: pd.DataFrame, given: float | None) -> list[str]:
    if given or "pixel_size" not in images or (silent := images["pixel_size"].isna()).nunique() < 2:
        return []
    return [
        "Sizes are in pixels, because some files state a pixel size and these do not: "
        f"{listed(images.loc[silent, 'image'].unique().tolist(), 4)}. Give `pixel_size`."
    ]
