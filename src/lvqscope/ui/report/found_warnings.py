"""What the report's opening says when detection may have decided the result."""

import numpy as np
import pandas as pd

from lvqscope.core.wording import counted, listed, percent
from lvqscope.detectors.interface import Detector
from lvqscope.detectors.rejection import ADVICE, AT_BORDER, SPLIT_BY_MARKS
from lvqscope.presets import Preset
from lvqscope.ui.report.ordering import in_order
from lvqscope.workfiles.objects import StoredObjects

_OTHER_SCALE = 1.5
_SPECK = 0.5
"""In typical lengths. Every slide has specks, so they count only if they outnumber the objects."""
_MUCH_REJECTED = 0.2
_FEWEST_REJECTED = 5
_MUCH_BROUGHT_IN = 0.1


def segmentation_warnings(
    store: StoredObjects, detector: Detector, preset: Preset, has_marks: bool
) -> list[str]:
    warnings = []
    flags = store.images[store.images["flag"] != ""].groupby("flag")["image"].agg(list)
    for flag, meaning in (("empty", "No object was accepted in"), ("blurred", "The objects look blurred in")):
        if flag in flags:
            files = listed(in_order(set(flags[flag])), 4)
            warnings.append(f"{meaning} {counted(len(flags[flag]), 'frame')}: {files}.")
    if (store.images["accepted"] == 0).mean() > 0.5:
        other = "bright" if detector.polarity == "dark" else "dark"
        warnings.append(
            f"Little was found. The search was for {detector.polarity} objects about "
            f"{detector.object_length:.0f} pixels long. "
            f"If yours differ, set object_length, or polarity: {other}."
        )
    if preset.similar_sizes:
        lengths = (
            store.objects.groupby("image")["length"].agg(["median", "size"]).query("size >= 3")["median"]
        )
        if odd := in_order(lengths.index[np.abs(np.log(lengths / lengths.median())) > np.log(_OTHER_SCALE)]):
            warnings.append(
                f"The {preset.noun}s are of another size in {counted(len(odd), 'frame')}: {listed(odd, 4)}. "
                "Each magnification needs a data set of its own."
            )
    length = store.objects["length"].median()
    if other_scale := preset.similar_sizes and abs(np.log(length / detector.object_length)) > np.log(
        _OTHER_SCALE
    ):
        warnings.append(
            f"The search was for {preset.noun}s of {detector.object_length:.0f} pixels, but those found are "
            f"{length:.0f} long. If that is their size, set object_length: {length:.0f}."
        )
    # At the wrong scale, the reasons for rejections mislead: pieces of large objects are "too small".
    return (
        warnings
        + ([] if other_scale else _rejection_warnings(store.found, detector.object_length, has_marks))
        + _label_warnings(store, has_marks)
    )


def real_candidates(found: pd.DataFrame, object_length: float) -> pd.DataFrame:
    """The accepted objects, and the rejected ones that may be missing from the count."""
    found = found.loc[
        ~found["reason"].isin([AT_BORDER, SPLIT_BY_MARKS]),
        ["sample", "frame", "accepted", "reason", "length"],
    ]
    reasons = found["reason"].value_counts()
    if reasons.drop("", errors="ignore").max() > reasons.get("", 0):
        return found
    return found[found["accepted"] | (found["length"] > _SPECK * object_length)]


def _rejection_warnings(found: pd.DataFrame, object_length: float, has_marks: bool) -> list[str]:
    judged = real_candidates(found, object_length)
    by_sample = (~judged["accepted"]).groupby(judged["sample"]).agg(["mean", "sum"])
    much = by_sample[(by_sample["mean"] > _MUCH_REJECTED) & (by_sample["sum"] >= _FEWEST_REJECTED)]
    if much.empty:
        return []
    shares = [
        f"{percent(share)} in {name}" for name, share in much["mean"].sort_values(ascending=False).items()
    ]
    reason = judged.loc[~judged["accepted"] & judged["sample"].isin(much.index), "reason"].mode()[0]
    remedy = (
        "" if has_marks else " Marking every object in a few frames teaches the detector, and measures it."
    )
    return [
        f"Much of what was found was rejected, and is in no share: {listed(shares, 4)}. The commonest reason "
        f"is “{reason}”. {ADVICE.get(reason, '')}{remedy}"
    ]


def _label_warnings(store: StoredObjects, has_marks: bool) -> list[str]:
    brought_in = store.objects["amended"]
    in_those_frames = store.objects["frame"].isin(store.objects.loc[brought_in, "frame"]).sum()
    if has_marks or brought_in.sum() < max(_FEWEST_REJECTED, _MUCH_BROUGHT_IN * in_those_frames):
        return []
    return [
        f"Labels brought in {counted(brought_in.sum(), 'object')} that detection had rejected or missed, "
        "so it is likely to lose such objects in other frames. If your labels cover every object of their "
        "frames, set marked: all, and they teach the detector."
    ]
