"""Tell from the objects' places which frames show the same field as the one before. See docs/videos.md."""

import numpy as np
from scipy.spatial import KDTree
from scipy.special import bdtrc

from lvqscope.core.arrays import Array

_RADII = np.array([0.25, 0.5, 1, 2])  # in lengths: the faster cells swim, the further they get
_MIRRORS = np.array([(True, False), (False, True), (True, True)])
_PLAUSIBLE = 1e-3  # the chance of as many recurring objects in two frames of different fields
_CERTAIN = 1e-6  # the same for a whole series
_LEAST_SHARE = 0.5  # of the objects must recur, since dirt on the camera recurs in any frames
_FEWEST_OBJECTS = 2  # in a frame; a single one may have been moved to the middle
# A few objects may all be such dirt. Dirt stands still, though.
_ENOUGH_OBJECTS = 6
_STILL = 0.05  # in lengths
_FEWEST_STILL_FRAMES = 3  # two may be a copy, or a field that was taken twice


def continues_series(
    positions: Array, lengths: Array, frames: Array, sizes: Array, may_continue: Array
) -> tuple[Array, Array]:
    """For each frame, whether it continues a time series, and whether it only repeats a few still objects.

    Each object has its x and y, its length, and the place of its frame in the frames' order. Each frame has
    its width and height among `sizes`. Only those that `may_continue` the one before are looked at.
    """
    continues, repeats = np.zeros((2, len(sizes)), bool)
    if not may_continue[frames].any():
        return continues, repeats
    # One tree holds all frames, far apart on a third axis.
    depth = 4.0 * max(sizes.max(), lengths.max())
    tree = KDTree(np.column_stack([positions, frames * depth]), balanced_tree=False)
    counts = np.bincount(frames, minlength=len(sizes))

    def recurring(places: Array, radii: Array) -> Array:
        """(frames, radii): how many objects have one of the frame before so near to their `places`."""
        gaps = tree.query(np.column_stack([places, (frames - 1) * depth]), distance_upper_bound=depth / 2)[0]
        return np.column_stack([np.bincount(frames, gaps < each * lengths, len(sizes)) for each in radii])

    still, found = np.split(recurring(positions, np.r_[_STILL, _RADII]), [1], axis=1)
    # Mirrored frames show what a round field or centred objects give by chance, and an even spread the least.
    mirrored = np.mean(
        [recurring(np.where(axes, sizes[frames] - 1 - positions, positions), _RADII) for axes in _MIRRORS],
        axis=0,
    )
    covered = np.roll(np.bincount(frames, np.pi * lengths**2, len(sizes)) / sizes.prod(axis=1), 1)
    chance = np.maximum(mirrored / np.maximum(counts, 1)[:, None], -np.expm1(-np.outer(covered, _RADII**2)))
    expected = chance * counts[:, None]

    plausible = may_continue & (_chance_of(found, counts[:, None], chance).min(axis=1) < _PLAUSIBLE)
    runs = np.cumsum(~plausible)
    for run in np.split(np.flatnonzero(plausible), np.flatnonzero(np.diff(runs[plausible])) + 1):
        total, hits, lucky = counts[run].sum(), found[run].sum(axis=0), expected[run].sum(axis=0)
        clear = _chance_of(hits, total, lucky / max(total, 1)) < _CERTAIN
        clear &= (hits - lucky >= _LEAST_SHARE * (total - lucky)) & (hits >= _FEWEST_OBJECTS * len(run))
        is_little = hits[0] < _ENOUGH_OBJECTS * len(run) or len(run) + 1 < _FEWEST_STILL_FRAMES
        is_doubtful = is_little and still[run].sum() > (hits - lucky).max() / 2
        (repeats if is_doubtful else continues)[run] = clear.any()
    return continues, repeats


def _chance_of(hits: Array, trials: Array, chance: Array) -> Array:
    """Of so many hits or more."""
    return bdtrc(hits - 1, trials, chance)
