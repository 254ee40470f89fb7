"""What a lab reports: each sample's numbers, concentrations and sizes, and what follows for its groups."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lvqscope.api.pixel_sizes import pixel_size_warnings, pixel_sizes
from lvqscope.api.prediction import Predictions
from lvqscope.api.sample_shares import without_guesses
from lvqscope.core.arrays import Array
from lvqscope.core.errors import InputError
from lvqscope.core.names import NOT_AN_OBJECT, Source
from lvqscope.core.wording import listed
from lvqscope.io.sample_sheet import SampleSheet
from lvqscope.io.spelling import folded
from lvqscope.quantify.acrosome import shown_acrosomes
from lvqscope.quantify.concentration import total_concentrations
from lvqscope.quantify.edge_rule import edge_weights
from lvqscope.quantify.groups import group_fractions
from lvqscope.quantify.morphometry import measure_objects, summarise_measures
from lvqscope.quantify.replicates import replicate_agreement

_TOTAL_COLUMNS = [
    *("sample", "group", "specimen", "date", "depth", "examined_area", "objects", "objects_with_cut"),
    *("concentration", "concentration_low", "concentration_high", "unit", "method"),
]
_NO_SHARES = {
    **dict.fromkeys(["sample", "class", "basis"], object),
    **dict.fromkeys(["count", "labelled", "estimate", "fraction", "whole_low", "whole_high"], float),
}
_MM2_PER_UM2 = 1e-6
_CLEAR_OF_BORDER = 1.0
"""In pixels. An outline that comes nearer may lack a tip."""


@dataclass(frozen=True)
class Findings:
    """Each table is as the CSV file of its name. Without a model, `samples` has no rows."""

    samples: pd.DataFrame
    totals: pd.DataFrame
    groups: pd.DataFrame
    replicates: pd.DataFrame
    morphometry: pd.DataFrame
    warnings: list[str]
    depth_unit: str
    unused_columns: list[str]
    """Of the sample sheet."""
    left_out: Mapping[str, int]
    """How many objects are in no mean size, by reason."""


def object_classes(count: int, predictions: Predictions | None) -> Array:
    """Each accepted object's label, or else the model's answer; empty without a model."""
    if predictions is None:
        return np.full(count, "", dtype=object)
    labels = predictions.objects["label"]
    return labels.where(labels != "", predictions.objects["predicted"]).to_numpy(object)


def tabulate(
    found: pd.DataFrame,
    images: pd.DataFrame,
    predictions: Predictions | None,
    acrosomes: Array | None,
    sheet: SampleSheet,
    source: Source,
    pixel_size: float | None = None,
    not_counted: Collection[str] = (),
) -> tuple[Findings, pd.DataFrame]:
    """The findings, and measurements.csv.

    `found` and `images` are as `object_tables` gives them. `acrosomes` is as `measure_acrosomes` gives it for
    the accepted objects, where these are heads.
    """
    shares = predictions.samples if predictions else pd.DataFrame(columns=list(_NO_SHARES)).astype(_NO_SHARES)
    rows, warnings = sheet.for_samples(sorted({*found["sample"].unique(), *images["sample"].unique()}))
    rows["marker"] = _marker_classes(rows["marker"], shares["class"].unique(), sheet)
    sizes = pixel_sizes(images, pixel_size)
    if source == "frames" and sizes is not None:
        pixels = images["rows"] * images["columns"] * images["lit"]
        areas = pixels / images["moments"] * sizes**2 * _MM2_PER_UM2
        rows["examined_area"] = rows["examined_area"].fillna(areas.groupby(images["sample"]).sum())

    outside = {folded(name) for name in (NOT_AN_OBJECT, *not_counted)}
    objects = _accepted(found, predictions, source, outside)
    numbers = _class_numbers(objects, shares if predictions else None)
    rows = rows.join(_sample_counts(numbers, rows["marker"], outside))
    concentrations, lacking = total_concentrations(rows, sheet.units)
    rows = rows.join(concentrations)
    totals = rows.reset_index()[_TOTAL_COLUMNS]

    summed = without_guesses(shares)[~_is_among(shares["class"], outside)]
    by_group = rows[["group", "specimen"]].reset_index().merge(summed, on="sample")
    unplaced = by_group.loc[(by_group["group"] != "") & by_group["fraction"].isna(), "sample"].unique()
    if len(unplaced):
        warnings.append(f"These samples have no shares, and count in no group: {listed(list(unplaced))}.")

    sized = objects.iloc[:0] if source == "table" else objects
    shown = np.full(len(sized), np.nan) if acrosomes is None else shown_acrosomes(acrosomes)
    scales = None if sizes is None else sizes.to_numpy()[found.loc[found["accepted"], "frame"]]
    measured = measure_objects(sized, shown, scales)
    findings = Findings(
        samples=shares.assign(concentration=_class_concentrations(shares, numbers, rows).map(_rounded)),
        totals=totals.apply(lambda column: column.map(_rounded) if column.dtype == float else column),
        groups=group_fractions(by_group).round(6),
        replicates=replicate_agreement(_comparable_counts(by_group), rows["specimen"]).round(6),
        morphometry=summarise_measures(measured.assign(moments=sized["moments"]), sizes is not None).round(4),
        warnings=warnings + pixel_size_warnings(images, pixel_size) + lacking,
        depth_unit=sheet.units.get("depth", ""),
        unused_columns=list(sheet.unused),
        left_out={str(why): count for why, count in measured["left_out"].value_counts().items() if why},
    )
    return findings, sized[["object_id"]].join(measured.round(3))


def _accepted(
    found: pd.DataFrame, predictions: Predictions | None, source: Source, outside: Collection[str]
) -> pd.DataFrame:
    """With each one's `class` and edge `weight`, and whether it is `counted` and `at_border`."""
    accepted, in_frames = found["accepted"].to_numpy(), source == "frames"
    columns = ["object_id", "sample", "length", "width", "area", "perimeter", "pixel_perimeter", "moments"]
    objects = found.loc[accepted, columns].reset_index(drop=True)
    objects["class"] = pd.Series(object_classes(len(objects), predictions), dtype=object)
    return objects.assign(
        counted=~_is_among(objects["class"], outside),
        weight=edge_weights(found).to_numpy() if in_frames else 1.0,
        at_border=found["margin"].to_numpy()[accepted] < _CLEAR_OF_BORDER if in_frames else False,
    )


def _is_among(classes: pd.Series, folded_names: Collection[str]) -> pd.Series:
    return classes.isin([name for name in classes.unique() if folded(name) in folded_names])


def _marker_classes(markers: pd.Series, classes: Collection[str], sheet: SampleSheet) -> pd.Series:
    spellings = {folded(name): name for name in classes}
    if spellings and (
        unknown := [name for name in markers.unique() if name and folded(name) not in spellings]
    ):
        raise InputError(
            f'{sheet.path}: the marker "{unknown[0]}" is none of the classes, {listed(sorted(classes), 12)}.'
        )
    return markers.map(lambda name: spellings.get(folded(name), ""))


def _class_numbers(objects: pd.DataFrame, shares: pd.DataFrame | None) -> pd.DataFrame:
    """The `number` of each sample's class, and that `with_cut` ones. Given `shares`, one for each row."""
    if shares is None:
        each = objects[["sample", "class"]].assign(number=1 / objects["moments"])
        each["with_cut"] = each["number"] * objects["weight"]
        return each.groupby(["sample", "class"]).sum().reset_index()
    weights = objects.groupby(["sample", "class"])["weight"]
    numbers = shares[["sample", "class"]].join(weights.mean(), on=["sample", "class"])
    usual = numbers["sample"].map(objects.groupby("sample")["weight"].mean()).fillna(1)
    return numbers.assign(
        number=shares["estimate"], with_cut=shares["estimate"] * numbers["weight"].fillna(usual)
    )


def _sample_counts(numbers: pd.DataFrame, markers: pd.Series, outside: Collection[str]) -> pd.DataFrame:
    is_marker = (numbers["class"] == numbers["sample"].map(markers)) & (numbers["class"] != "")
    kinds = {"objects": ~is_marker & ~_is_among(numbers["class"], outside), "markers": is_marker}
    sums = {
        f"{kind}{suffix}": numbers[rows].groupby("sample")[column].sum()
        for kind, rows in kinds.items()
        for suffix, column in (("", "number"), ("_with_cut", "with_cut"))
    }
    return pd.DataFrame(sums, index=markers.index, dtype=float).fillna(0)


def _class_concentrations(shares: pd.DataFrame, numbers: pd.DataFrame, rows: pd.DataFrame) -> pd.Series:
    samples, classes = shares["sample"], shares["class"]
    has_none = (
        (classes == samples.map(rows["marker"])) | (classes == NOT_AN_OBJECT) | (shares["basis"] == "guess")
    )
    return (numbers["with_cut"].reindex(shares.index) * samples.map(rows["factor"])).mask(has_none)


def _comparable_counts(shares: pd.DataFrame) -> pd.DataFrame:
    """Samples × classes. Labels count only if all replicates have them, or the model's errors would show."""
    by_hand = (shares["basis"] == "labels").groupby(shares["specimen"]).transform("all")
    counts = shares.assign(count=shares["labelled"].where(by_hand, shares["count"]))
    return counts.pivot(index="sample", columns="class", values="count")


def _rounded(value: float) -> float:
    """To six digits, as a concentration may be of any magnitude."""
    return float(f"{value:.6g}")
