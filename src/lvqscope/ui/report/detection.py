"""What the report says of the marked frames: the one figure that covers detection and classification."""

import pandas as pd

from lvqscope.core.wording import counted, listed, percent

UNTESTED_DETECTION = (
    "No marked frame here shows how many objects are missed, so look at the outlines in the frames. "
    "Marking every object in a few frames measures it."
)
_UNEVEN_RECALL = 0.1
_FEWEST_OF_A_CLASS = 10
_LOW_PRECISION = 0.6


def detection_sentences(scores: pd.DataFrame, noun: str) -> list[str]:
    """`scores` is as detection.csv."""
    if scores.empty:
        return []
    whole, classes = scores.iloc[0], _by_class(scores)
    sentence = f"Of {counted(whole['n'], f'marked {noun}')} in frames that the detector had not seen, "
    if len(classes) < 2:
        sentence += f"{percent(whole['recall'], 1)} were found."
    else:
        parts = [f"{percent(row['end_to_end'])} of {row['class']}" for row in classes.to_dict("records")]
        sentence += f"{percent(whole['end_to_end'], 1)} were found and rightly named: {listed(parts)}."
    if whole["extras"]:
        sentence += (
            f" It also found {counted(whole['extras'], 'object')} without a mark, "
            f"of which {whole['extras_counted']:,.0f} would be counted."
        )
    return [sentence]


def detection_warnings(scores: pd.DataFrame) -> list[str]:
    if scores.empty:
        return [
            "Detection could not be tested, since the detector has seen every marked frame. Mark another."
        ]
    warnings = []
    recalls = _by_class(scores).query(f"n >= {_FEWEST_OF_A_CLASS}").set_index("class")["recall"]
    if recalls.max() - recalls.min() > _UNEVEN_RECALL:
        warnings.append(
            f"Detection finds {percent(recalls.min())} of {recalls.idxmin()} but {percent(recalls.max())} of "
            f"{recalls.idxmax()}, which the shares allow for only roughly. Mark more frames that hold "
            "the first."
        )
    if (precision := scores["precision"].iloc[0]) < _LOW_PRECISION:
        warnings.append(
            f"{percent(1 - precision)} of the detections in marked frames have no mark, and count as "
            "not_an_object. If you have marked only some of their objects, set marked: some."
        )
    return warnings


def _by_class(scores: pd.DataFrame) -> pd.DataFrame:
    """The chosen detector's classes that have marks, those that fare worst first."""
    rows = scores.iloc[1:]
    return rows[(rows["detector"] == scores["detector"].iloc[0]) & (rows["n"] > 0)].sort_values("end_to_end")
