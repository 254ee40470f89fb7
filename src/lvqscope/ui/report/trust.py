"""How far to trust the result, in a lab's words."""

import numpy as np
import pandas as pd

from lvqscope.api.model import Model
from lvqscope.core.metrics import accuracy_interval
from lvqscope.core.names import NOT_AN_OBJECT, UNKNOWN_CLASS
from lvqscope.core.wording import counted, percent
from lvqscope.ui.report.samples import counted_rows
from lvqscope.ui.report.scores import FEW_MEMBERS, Scores

_MOSTLY = 0.5
_CLEARLY_WEAKER = 0.05


def margin_sentences(samples: pd.DataFrame) -> list[str]:
    """How wide the intervals are, and what would narrow them. Each sample counts by its widest."""
    rows = counted_rows(samples)
    rows = rows[(rows["basis"] != "guess") & (rows["class"] != UNKNOWN_CLASS)].dropna(subset="fraction")
    if rows["class"].nunique() < 2:
        return []
    rows = rows.assign(
        margin=np.maximum(rows["whole_high"] - rows["fraction"], rows["fraction"] - rows["whole_low"]),
        from_model=((rows["high"] - rows["low"]) / (rows["whole_high"] - rows["whole_low"])) ** 2,
    )
    widest = rows.loc[rows.groupby("sample", sort=False)["margin"].idxmax()]
    worst = widest.loc[widest["margin"].idxmax()]
    usual, most = (max(round(100 * margin), 1) for margin in (widest["margin"].median(), worst["margin"]))
    sentence = f"A share may be off by up to {counted(usual, 'percentage point')}"
    if most > usual:
        sentence += f" in the usual sample, and by {most} in {worst['sample']}"
    if (widest["basis"] == "labels").all():
        cause = "Every object is labelled, so this is only chance. Counting more narrows it."
    elif widest["from_model"].median() > _MOSTLY:
        cause = (
            "Most of that is doubt about the model's answers. More labels, or checking a sample, narrow it."
        )
    else:
        cause = "Most of that is chance in which objects were counted. Counting more narrows it."
    sentences = [f"{sentence} (95% interval). {cause}"]
    if (samples["basis"] == "check").any() and samples["basis"].isin(["check", "labels"]).all():
        sentences.append("Every sample is checked, so its shares hold however well the model does.")
    return sentences


def accuracy_sentences(scores: Scores, noun: str) -> list[str]:
    groups = scores.objects["group"].to_numpy()
    accuracy, low, high = accuracy_interval(scores.right("selected"), groups)
    return [
        f"In {scores.unit}s that it had not learned from, the model named {percent(accuracy, 1)} of "
        f"{counted(len(groups), f'labelled {noun}')} rightly (95% interval {percent(low, 1)} to "
        f"{percent(high, 1)}).{_weakest_class(scores, accuracy)}"
    ]


def borrowed_model_sentences(model: Model, predictions: pd.DataFrame, chosen: pd.Series) -> list[str]:
    """For a model from elsewhere. Labels that the page picked, or that confirm its guesses, are no test."""
    origin = model.origin
    known = predictions[(predictions["label"] != "") & chosen.isin(["", "random"]).to_numpy()]
    sentence = f"The model learned from {counted(origin.labelled_objects, 'label')} of {origin.dataset}."
    if known.empty:
        return [
            f"{sentence} No label tests it here, so shares without a check hold only if these samples were "
            "prepared and imaged in the same way."
        ]
    agreement = percent((known["label"] == known["predicted"]).mean(), 1)
    return [
        f"{sentence} It agrees with {agreement} of the {counted(len(known), 'label')} here that were your "
        "own or drawn at random (no test, if it learned from them)."
    ]


def _weakest_class(scores: Scores, accuracy: float) -> str:
    counts = scores.confusion
    tested = counts.sum(axis=1)
    recalls = (pd.Series(np.diag(counts.to_numpy()), counts.index) / tested)[tested >= FEW_MEMBERS]
    recalls = recalls.drop(NOT_AN_OBJECT, errors="ignore")
    if not recalls.min() < accuracy - _CLEARLY_WEAKER:
        return ""
    name = recalls.idxmin()
    other = counts.loc[name].drop(name).idxmax()
    return f" It does worst on {name} ({percent(recalls.min())} right), and confuses it with {other}."
