"""Count each cell of a video once: one answer for all its sightings, and the cells in view at each moment."""

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array

_MOST_MOMENTS = 100  # bounds the time for a long video, in which neighbouring frames hardly differ


def pooled(probabilities: Array, novelty: Array, cells: Array) -> Array:
    """Each sighting gets the mean over its cell's best views: the half that look most like training objects.

    A view that is blurred, tilted or overlapped looks stranger than a clear one.
    """
    repeated = np.flatnonzero(np.bincount(cells)[cells] > 1)
    if not len(repeated):
        return probabilities
    views = pd.Series(novelty[repeated]).groupby(cells[repeated])
    best = repeated[novelty[repeated] <= views.transform("median").to_numpy()]
    means = pd.DataFrame(probabilities[best]).groupby(cells[best]).mean()
    probabilities = probabilities.copy()
    probabilities[repeated] = means.loc[cells[repeated]].to_numpy()
    return probabilities


def along_tracks(labels: pd.Series, cells: Array) -> pd.Series:
    """A sighting without a label gets the one that its cell was given most often."""
    if not pd.Series(cells).duplicated().any():
        return labels
    given = pd.DataFrame({"cell": cells, "label": labels})[labels != ""].value_counts().reset_index()
    usual = given.drop_duplicates("cell").set_index("cell")["label"]
    return labels.mask(labels == "", usual.reindex(cells, fill_value="").to_numpy())


def snapshots(moment: Array, moments: Array) -> list[Array]:
    """Which of a sample's objects are in view at each of some moments, spread evenly over each series.

    Over a whole video, swimmers pass through while other cells stay, so a count of tracks would favour the
    swimmers. A single moment is a fair draw. It also holds all the objects of still frames.
    """
    count = min(moments.max(initial=1), _MOST_MOMENTS)
    return [moment == step * moments // count for step in range(count)]
