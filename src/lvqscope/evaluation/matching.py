"""Attach labels, which are positions, to the objects that segmentation found."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from lvqscope.core.arrays import Array
from lvqscope.core.detection import Detection, Mark
from lvqscope.core.names import NOT_AN_OBJECT
from lvqscope.evaluation.detection import centres as centres_of
from lvqscope.io.csv_out import map_text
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
    labels = labels.assign(label=map_text(labels["label"], lambda label: changes.get(label, label)))
    labels = labels[labels["label"] != ""].reset_index(drop=True)
    rows = _accepted_first(objects, labels)
    found = rows >= 0
    accepted = found.copy()
    accepted[found] = objects["accepted"].to_numpy(bool)[rows[found]]

    votes = labels.loc[accepted, ["label", "chosen"]].assign(row=rows[accepted])
    from_page = votes["chosen"] != ""
    votes = votes[from_page | ~votes["row"].isin(votes.loc[from_page, "row"])]
    opinions = votes.drop_duplicates(["row", "label"])
    contested = opinions["row"].duplicated(keep=False)

    matched = opinions[~contested].set_index("row").reindex(range(len(objects)), fill_value="")
    disputes = votes.loc[votes["row"].isin(opinions.loc[contested, "row"]), "row"]
    problems = np.full(len(labels), "", object)
    problems[~found] = np.where(
        labels.loc[~found, "image"].isin(objects["image"].unique()),
        "no object at this position",
        "no such image, or no objects in it",
    )
    rejected = found & ~accepted & (labels["label"] != NOT_AN_OBJECT).to_numpy()
    problems[rejected] = "on a rejected object: " + objects["reason"].to_numpy(object)[rows[rejected]]
    problems[disputes.index] = disputes.map(_describe_disputes(opinions[contested]))
    listed = labels[["source", "image", "x", "y", "label"]].assign(problem=problems)[problems != ""]
    return matched.set_axis(objects.index), listed.reset_index(drop=True)


def _accepted_first(objects: pd.DataFrame, labels: pd.DataFrame) -> Array:
    """A clump that marks have split still lies under them, but a rejected speck may well be called one."""
    rows, accepted = locate_labels(objects, labels), objects["accepted"].to_numpy(bool)
    again = np.flatnonzero(np.isin(rows, np.flatnonzero(~accepted)) & (labels["label"] != NOT_AN_OBJECT))
    if len(again):
        among = locate_labels(objects[accepted], labels.iloc[again])
        rows[again[among >= 0]] = np.flatnonzero(accepted)[among[among >= 0]]
    return rows


def locate_labels(objects: pd.DataFrame, points: pd.DataFrame) -> Array:
    """For each point (image, page, x, y), the position in `objects` of the object under it, or -1."""
    # One tree serves all frames, stacked so far apart that no search crosses from one to another.
    frames = pd.concat([objects[["image", "page"]], points[["image", "page"]]])
    heights = frames.groupby(["image", "page"], sort=False).ngroup().to_numpy() * _FRAME_SPACING
    centres = np.column_stack([objects[["x", "y"]].to_numpy(float), heights[: len(objects)]])
    positions = np.column_stack([points[["x", "y"]].to_numpy(float), heights[len(objects) :]])
    return _deepest(centres, objects[["length", "width", "angle"]].to_numpy(float), positions)


def locate_marks(detections: Sequence[Detection], marks: Sequence[Mark]) -> Array:
    """The same within one frame."""
    ellipses = np.array([(found.length, found.width, found.angle) for found in detections])
    return _deepest(centres_of(detections), ellipses, centres_of(marks))


def _deepest(centres: Array, ellipses: Array, positions: Array) -> Array:
    rows = np.full(len(positions), -1)
    if not (len(centres) and len(positions)):
        return rows
    placed = np.isfinite(positions).all(axis=1)
    positions = positions[placed]

    length, width, angle = ellipses.T
    margin = np.maximum(MARGIN * width, MIN_MARGIN_PIXELS)
    reach_along, reach_across = length / 2 + margin, width / 2 + margin
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    tree = KDTree(centres, balanced_tree=False)
    _, neighbours = tree.query(positions, _NEIGHBOURS, distance_upper_bound=float(np.nanmax(reach_along)) + 1)

    best_rows, best_depths = np.full(len(positions), -1), np.ones(len(positions))
    for candidates in neighbours.T:
        near = np.flatnonzero(candidates < len(centres))
        row = candidates[near]
        right, down = (positions[near, :2] - centres[row, :2]).T
        along, across = right * cos[row] - down * sin[row], right * sin[row] + down * cos[row]
        depth = np.hypot(along / reach_along[row], across / reach_across[row])  # 1 on the widened ellipse
        better = depth < best_depths[near]
        best_rows[near[better]], best_depths[near[better]] = row[better], depth[better]
    rows[placed] = best_rows
    return rows


def _describe_disputes(opinions: pd.DataFrame) -> dict[int, str]:
    names: dict[int, list[str]] = {}
    for row, label in zip(opinions["row"].tolist(), opinions["label"].tolist(), strict=True):
        names.setdefault(row, []).append(label)
    return {row: f"labels on this object disagree: {', '.join(sorted(all_))}" for row, all_ in names.items()}
