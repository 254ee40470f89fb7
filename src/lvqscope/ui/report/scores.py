"""The report's account of held-out accuracy, and its comparison of methods."""

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array
from lvqscope.core.difference import Difference
from lvqscope.core.metrics import balanced_accuracy, calibration_error, confusion, mean_interval
from lvqscope.core.wording import counted, listed, percent
from lvqscope.evaluation.scores import HeldOutScores
from lvqscope.io.figures import COLOURS, GREY, figure, png
from lvqscope.ui.report.ordering import in_order

METHODS = {
    "selected": "The model that you get",
    "svm": "Support vector machine",
    "random_forest": "Random forest",
    "gmlvq": "GMLVQ with a metric for each class",
    "gmlvq_paper_features": "The same on the paper's features alone",
    "glvq": "GLVQ",
    "lvq1": "LVQ1",
    "active_lvq": "Active LVQ",
    "base": "Hierarchical linear discriminant",
    "hlvq": "HLVQ with the sample's context",
    "hlvq_cs": "HLVQ with Cauchy-Schwarz context",
    "hlvq_no_context": "HLVQ without context",
    "hlvq_shuffled_context": "HLVQ with another sample's context",
    "em_priors": "Base with each sample's priors re-estimated",
    "majority": "Always the commonest class",
}
_CONTEXT_METHODS = ("base", "hlvq", "hlvq_cs", "hlvq_no_context", "hlvq_shuffled_context", "em_priors")
FEW_MEMBERS = 10
_FEW_GROUPS = 5


class Scores(HeldOutScores):
    """With what the report's templates ask of them."""

    def right(self, method: str) -> Array:
        return (self.answers[method] == self.objects["code"]).to_numpy(dtype=float)

    def balanced(self, method: str) -> float:
        return balanced_accuracy(self.objects["code"].to_numpy(), self.answers[method].to_numpy())

    def by_fold(self, method: str, protocol: str = "held_out", subset: str = "all") -> pd.DataFrame:
        key = self.metrics[["method", "protocol", "subset"]]
        return self.metrics[(key == (method, protocol, subset)).all(axis=1)]

    def pooled(self, method: str, protocol: str, subset: str) -> float:
        rows = self.by_fold(method, protocol, subset)
        return float(np.average(rows["accuracy"], weights=rows["n"])) if len(rows) else np.nan

    def uncertain_count(self, protocol: str) -> int:
        return int(self.by_fold("base", protocol, "uncertain")["n"].sum())

    @property
    def table(self) -> list[dict[str, object]]:
        return [
            {
                "method": method,
                "meaning": meaning,
                "accuracy": self.right(method).mean(),
                "spread": self.by_fold(method)["accuracy"].std(),
                "balanced": self.balanced(method),
            }
            for method, meaning in METHODS.items()
            if method in self.answers
        ]

    @property
    def context_table(self) -> list[dict[str, object]]:
        return [
            {
                "method": method,
                "meaning": METHODS[method],
                "held_out": self.pooled(method, "held_out", "uncertain"),
                "paper": self.pooled(method, "paper", "uncertain"),
            }
            for method in _CONTEXT_METHODS
            if "hlvq" in self.answers and self.objects["uncertain"].any()
        ]

    @property
    def confusion(self) -> pd.DataFrame:
        """A row for each label, and a column for each answer."""
        codes, answers = self.objects["code"].to_numpy(), self.answers["selected"].to_numpy()
        counts = pd.DataFrame(confusion(codes, answers, len(self.classes)), self.classes, self.classes)
        return counts.loc[in_order(self.classes), in_order(self.classes)]

    @property
    def plot(self) -> bytes:
        methods = [method for method in METHODS if method in self.answers]
        with figure(7.5, 0.9 + 0.24 * len(methods)) as drawing:
            panels = drawing.subplots(1, 2, sharey=True)
            for axes, score in zip(panels, ("accuracy", "balanced_accuracy"), strict=True):
                for row, method in enumerate(methods):
                    values = self.by_fold(method)[score]
                    overall = self.right(method).mean() if score == "accuracy" else self.balanced(method)
                    axes.plot(values, np.full(len(values), row), ".", color=GREY, alpha=0.6)
                    axes.plot(overall, row, "D", color=COLOURS[method == "selected"], markersize=5)
                axes.set_xlabel(score.replace("_", " ").capitalize())
                axes.grid(axis="x", alpha=0.3)
            panels[0].set_yticks(range(len(methods)), methods)
            panels[0].invert_yaxis()
            return png(drawing)


def calibration_sentences(predictions: pd.DataFrame) -> list[str]:
    known = predictions[predictions["label"] != ""]
    if known.empty:
        return []
    right = (known["label"] == known["predicted"]).to_numpy()
    gap = 100 * calibration_error(known["confidence"].to_numpy(), right)
    return [f"Its stated confidence is {gap:.1f} points from how often it is right, on average."]


def comparison_sentences(scores: Scores) -> list[str]:
    sentence = (
        f"On held-out {scores.unit}s, the model gets {percent(scores.right('selected').mean(), 1)} right, "
        f"and {percent(scores.balanced('selected'), 1)} when every class counts alike."
    )
    if "svm" not in scores.answers:
        return [sentence]
    svm, forest, majority = (
        percent(scores.right(name).mean(), 1) for name in ("svm", "random_forest", "majority")
    )
    return [
        sentence,
        f"An SVM gets {svm}, a random forest {forest}, and always giving the commonest class {majority}.",
    ]


def context_sentences(scores: Scores, model_uses_context: bool) -> list[str]:
    if scores.unit != "sample":
        return ["The model uses no context: judging whether it helps takes held-out samples."]
    use = "The model uses context." if model_uses_context else "The model uses no context."
    uncertain = scores.objects["uncertain"].to_numpy()
    if not scores.context_table:
        return [use]
    gains = (scores.right("hlvq") - scores.right("hlvq_no_context"))[uncertain]
    gain = Difference(*mean_interval(gains, scores.objects["group"].to_numpy()[uncertain]))
    verdict = gain.verdict("helped", "did harm", "made no clear difference")
    if gain.is_clear and gain.mean > 0 and not model_uses_context:
        use = "The model that you get gains too little from it, and uses none."
    sentences = [
        f"Context {verdict} on held-out samples: it changed the accuracy of HLVQ on the "
        f"{counted(len(gains), 'uncertain object')} by {gain}. {use}"
    ]
    paper, honest = (scores.pooled("hlvq", protocol, "uncertain") for protocol in ("paper", "held_out"))
    if paper - honest > max(0.05, 1 / np.sqrt(scores.uncertain_count("paper") or 1)):  # two standard errors
        sentences.append(
            f"The paper's protocol, which trains and tests on the same samples, flatters HLVQ here: "
            f"{percent(paper)} of the uncertain objects, against {percent(honest)} on new samples."
        )
    return sentences


def split_warnings(scores: Scores, labelled: pd.DataFrame) -> list[str]:
    """`labelled` has the `label` and `sample` of every labelled object."""
    by_class = labelled.groupby("label")["sample"].agg(["size", "nunique"])
    by_class = by_class.loc[in_order(by_class.index)]
    warnings = []
    if few := [f"{name} ({size})" for name, size in by_class["size"].items() if size < FEW_MEMBERS]:
        warnings.append(f"Too few labels to learn or test reliably: {listed(few, 30)}.")
    if labelled["sample"].nunique() > 1 and (alone := list(by_class.index[by_class["nunique"] == 1])):
        warnings.append(
            f"Labelled in one sample only, so not tested fairly on new ones: {listed(alone, 30)}."
        )
    if scores.unit != "sample":
        warnings.append(
            f"The model was tested on new {scores.unit}s of the same samples, and may do worse on a new "
            "sample. To test that, label three samples or more, with most classes in more than one of them "
            "and no image in two."
        )
    if (groups := scores.objects["group"].nunique()) < _FEW_GROUPS:
        warnings.append(
            f"With only {counted(groups, scores.unit)} to test on, the intervals of the scores are rough."
        )
    if scores.biased:
        warnings.append(
            "The model's scores rest on objects that were picked, so they may be far too low or too high. "
            "Label some random ones under Test on the labelling page."
        )
    return warnings
