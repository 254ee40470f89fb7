"""Attach labels, which are positions, to the objects that segmentation found."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from lvqscope.core.arrays import Array
from lvqscope.core.detection import Detection, Mark, centres
from lvqscope.core.names import NOT_AN_OBJECT
from lvqscope.io.spelling import respellings

# Clicks and box centres can miss the outline by a little: by this share of the width, or these pixels.
MARGIN = 0.25
MIN_MARGIN_PIXELS = 2.0
_NEIGHBOURS = 8  # the nearest centre may be that of a speck beside the large object that was meant
_FRAME_SPACING = 1e7


def match_labels(objects: pd.DataFrame, labels: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each object's `label` and `chosen`, and the labels that could not be used, each with its `problem`.

    Spellings of a class that differ only in case or spacing become one. Labels that disagree leave their
    object unlabelled, except that a label made on the labelling page overrides the user's own file.
    """
    changes = respellings(labels["label"])
    names = np.array([changes.get(name, name) for name in labels["label"].tolist()], object)
    labels, names = labels[names != ""], names[names != ""]
    rows = _accepted_first(objects, labels, names == NOT_AN_OBJECT)
    accepted, chosen = (
        np.append(objects["accepted"].to_numpy(bool), False)[rows],
        labels["chosen"].to_numpy(object),
    )
    overridden = (chosen == "") & np.isin(rows, rows[chosen != ""])

    votes: dict[int, list[int]] = {}
    for place in np.flatnonzero(accepted & ~overridden).tolist():
        votes.setdefault(rows[place], []).append(place)
    matched, problems = np.full((len(objects), 2), "", object), np.full(len(labels), "", object)
    for row, places in votes.items():
        if len(opinions := {names[place] for place in places}) == 1:
            matched[row] = names[places[0]], chosen[places[0]]
        else:
            problems[places] = f"labels on this object disagree: {', '.join(sorted(opinions))}"

    if (lost := rows < 0).any():
        problems[lost] = np.where(
            labels["image"][lost].isin(objects["image"].unique()),
            "no object at this position",
            "no such image, or no objects in it",
        )
    rejected = ~lost & ~accepted & (names != NOT_AN_OBJECT)
    problems[rejected] = "on a rejected object: " + objects["reason"].to_numpy(object)[rows[rejected]]
    columns = {name: labels[name].to_numpy() for name in ("source", "image", "x", "y")}
    columns |= {"label": names, "problem": problems}
    listed = pd.DataFrame({name: column[problems != ""] for name, column in columns.items()})
    return pd.DataFrame(matched, objects.index, ["label", "chosen"]), listed


def _accepted_first(objects: pd.DataFrame, labels: pd.DataFrame, is_denial: Array) -> Array:
    """A clump that marks have split still lies under them, but a rejected speck may well be called one."""
    rows, accepted = locate_labels(objects, labels), objects["accepted"].to_numpy(bool)
    again = np.flatnonzero(np.isin(rows, np.flatnonzero(~accepted)) & ~is_denial)
    if len(again):
        among = locate_labels(objects[accepted], labels.iloc[again])
        rows[again[among >= 0]] = np.flatnonzero(accepted)[among[among >= 0]]
    return rows


def locate_labels(objects: pd.DataFrame, points: pd.DataFrame) -> Array:
    """For each point (image, page, x, y), the position in `objects` of the object under it, or -1."""

    def joined(name: str) -> Array:
        return np.concatenate([objects[name].to_numpy(), points[name].to_numpy()])

    # One tree serves all frames, stacked so far apart that no search crosses from one to another.
    pages = joined("page").astype(int)
    frames = pd.factorize(pd.factorize(joined("image"))[0] * (pages.max(initial=0) + 1) + pages)[0]
    places = np.column_stack([joined("x"), joined("y"), frames * _FRAME_SPACING]).astype(float)
    ellipses = np.column_stack([objects[name].to_numpy(float) for name in ("length", "width", "angle")])
    return _deepest(places[: len(objects)], ellipses, places[len(objects) :])


def locate_marks(detections: Sequence[Detection], marks: Sequence[Mark]) -> Array:
    """The same within one frame."""
    ellipses = np.array([(found.length, found.width, found.angle) for found in detections])
    return _deepest(centres(detections), ellipses, centres(marks))


def _deepest(places: Array, ellipses: Array, positions: Array) -> Array:
    rows = np.full(len(positions), -1)
    if not (len(places) and len(positions)):
        return rows
    placed = np.isfinite(positions).all(axis=1)
    positions = positions[placed]

    length, width, angle = ellipses.T
    margin = np.maximum(MARGIN * width, MIN_MARGIN_PIXELS)
    reach_along, reach_across = length / 2 + margin, width / 2 + margin
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    tree = KDTree(places, balanced_tree=False)
    _, neighbours = tree.query(positions, _NEIGHBOURS, distance_upper_bound=float(np.nanmax(reach_along)) + 1)

    best_rows, best_depths = np.full(len(positions), -1), np.ones(len(positions))
    for candidates in neighbours.T:
        near = np.flatnonzero(candidates < len(places))
        if not len(near):
            break
        row = candidates[near]
        right, down = (positions[near, :2] - places[row, :2]).T
        along, across = right * cos[row] - down * sin[row], right * sin[row] + down * cos[row]
        depth = np.hypot(along / reach_along[row], across / reach_across[row])  # 1 on the widened ellipse
        better = depth < best_depths[near]
        best_rows[near[better]], best_depths[near[better]] = row[better], depth[better]
    rows[placed] = best_rows
    return rows
