"""The figures, tables and sentences of Zühlke's experiment."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from lvqscope.core.difference import Difference
from lvqscope.core.metrics import accuracy_interval, balanced_accuracy, mean_interval
from lvqscope.evaluation.training_set import TrainingSet
from lvqscope.io.figures import COLOURS, GREY, figure
from lvqscope.models.context import FEWEST_RELIABLE_CLASSES, FEWEST_RELIABLE_OBJECTS
from lvqscope.paper.hlvq_trials import COSTS, DISTANCES, INITIALISATIONS, STEPS, HlvqExperiment
from lvqscope.paper.section import NOT_IN_PAPER, Section

# Zühlke et al., section 3.2: 452 test objects of their own pollen data, with the paper's cost.
_PUBLISHED = pd.DataFrame(
    [
        ("none", "base", 110 / 452, np.nan, np.nan),
        ("paper", "hlvq", 0.855, 0.008, 0.58),
        ("paper", "hlvq_cs", 0.702, 0.012, 0.0),
    ],
    columns=["cost", "method", "published_accuracy", "published_deviation", "published_context_weight"],
).set_index(["cost", "method"])

_MODELS = {"paper": "the paper's cost", "total": "the total cost", "pipeline": "the pipeline's settings"}
_METHODS = {
    "base": "base classifier",
    "em_priors": "EM priors",
    "hlvq": "Euclidean–Euclidean",
    "hlvq_cs": "Euclidean–Cauchy-Schwarz",
    "hlvq_no_context": "without context",
    "hlvq_shuffled_context": "another sample's context",
}
_PROTOCOLS = {"paper": "the paper's protocol", "held_out": "held-out samples"}
_WORDS = dict.fromkeys(("cost", "model"), _MODELS | {"none": "–"}) | {
    "method": _METHODS,
    "protocol": _PROTOCOLS,
}
_FEW_OBJECTS = 100


def hlvq_sections(
    folder: Path, data: TrainingSet, component: str, seed: int, reliability: float
) -> list[Section]:
    experiment = HlvqExperiment(data, component, seed, reliability)
    table = Section(folder, "HLVQ under the paper's protocol (Zühlke et al., Table 1)")
    controls = Section(folder, "HLVQ on held-out samples, with controls")
    if len(np.unique(data.samples[data.labelled])) < 2:
        table.text.append(
            "Not run: all labelled objects come from one sample, so they would all get the same context."
        )
        return [table]

    answers = {}
    if obstacle := _obstacle(experiment):
        table.text.append(f"Not run: {obstacle}")
    else:
        answers["paper"] = experiment.paper_answers()
        _describe_table_one(table, experiment)

    if data.unit != "sample":
        controls.text.append(
            "No samples could be held out, so nothing shows whether a gain would carry over to new ones."
        )
    elif (held_out := experiment.held_out_answers()).empty:
        controls.text.append(
            "No held-out object is both uncertain and in a sample with enough reliable objects."
        )
    else:
        answers["held_out"] = held_out
    if answers:
        _describe_controls(controls, answers, data)
    return [table, controls]


def _obstacle(experiment: HlvqExperiment) -> str:
    """Why the paper's protocol cannot be run, if it cannot."""
    data, (train, test) = experiment.data, experiment.halves
    if test.any() and len(np.unique(data.codes[train])) > 1:
        return ""
    return (
        "HLVQ needs uncertain objects of two classes to train on, and more to test. Scored on its own "
        "training data, the base classifier leaves "
        f"{(data.labelled & ~experiment.base.reliable).sum():,} objects under a reliability of "
        f"{experiment.reliability:g}. Of these, {(train | test).sum():,} are in samples with "
        f"{FEWEST_RELIABLE_OBJECTS} or more reliable objects of {FEWEST_RELIABLE_CLASSES} or more classes."
    )


def _describe_table_one(section: Section, experiment: HlvqExperiment) -> None:
    runs, courses = experiment.table_one()
    train, test = experiment.halves
    base_right = (experiment.base.predicted == experiment.data.codes)[test]
    table = runs.groupby(["cost", "method"], sort=False).agg(
        correct=("correct", "mean"),
        accuracy=("accuracy", "mean"),
        deviation=("accuracy", "std"),
        context_weight=("context_weight", "mean"),
    )
    table.loc[("none", "base"), ["correct", "accuracy"]] = base_right.sum(), base_right.mean()

    section.text.append(
        f"The uncertain objects are halved class by class: {train.sum():,} train and {test.sum():,} test, "
        f"with the same samples on both sides. Each HLVQ has {experiment.prototypes} prototypes and "
        f"{STEPS:,} steps, and is run with two annealing schedules from {INITIALISATIONS} initialisations. "
        f"The base classifier gets {base_right.mean():.1%} of the test objects right."
    )
    for cost in COSTS:
        results = (
            f"{_METHODS[method]} reaches {row.accuracy:.1%} ± {row.deviation:.1%} and gives the frequencies "
            f"a weight of {row.context_weight:.2f}"
            for method, row in table.xs(cost).iterrows()
        )
        section.text.append(f"With {_MODELS[cost]}, {'; '.join(results)}.")
    if test.sum() < _FEW_OBJECTS:
        section.text.append(
            "So few test objects make these figures very uncertain, whatever the deviation between runs."
        )
    section.keep_table("hlvq_runs", runs)
    section.keep_table("hlvq_weights", courses)
    section.show_table(
        "hlvq_table_1",
        table.join(_PUBLISHED).reset_index(),
        _WORDS,
        "As Table 1 of Zühlke et al",
        "Mean and standard deviation over the ten runs. A method is named by its distances for the features "
        "and for the frequencies. The published figures come from other data, the authors' own pollen, and "
        "are no target for this data set.",
    )
    _draw_weights(section, courses)


def _draw_weights(section: Section, courses: pd.DataFrame) -> None:
    schedules = list(courses["schedule"].unique())
    with figure(9, 5.6) as drawing:
        grid = drawing.subplots(len(COSTS), len(DISTANCES), sharex=True, sharey=True)
        for (cost, method, schedule, _), run in courses.groupby(
            ["cost", "method", "schedule", "seed"], sort=False
        ):
            axes = grid[COSTS.index(cost), list(DISTANCES).index(method)]
            colour = COLOURS[schedules.index(schedule)]
            axes.plot(
                run["steps"],
                run["context_weight"],
                color=colour,
                linewidth=0.8,
                label=f"{schedule} annealing",
            )
            axes.set(title=f"{_METHODS[method]}, {_MODELS[cost]}", ylim=(-0.03, 1.03))
        for axes, method in zip(grid[COSTS.index("paper")], DISTANCES, strict=True):
            published = _PUBLISHED.loc[("paper", method), "published_context_weight"]
            axes.axhline(published, color=GREY, linestyle="--", label="published end point (other data)")
        drawing.supxlabel("training steps", fontsize="medium")
        drawing.supylabel("α₂, the weight of the frequencies", fontsize="medium")
        lines = {line.get_label(): line for line in grid[0, 0].lines}
        drawing.legend(lines.values(), lines.keys(), loc="outside upper center", ncols=len(lines))
        section.show_figure(
            "hlvq_weights",
            drawing,
            "Zühlke et al. describe this beside Table 1, without a figure",
            "The course of the weights in every run. The features get 1 − α₂.",
        )


def _describe_controls(section: Section, answers: dict[str, pd.DataFrame], data: TrainingSet) -> None:
    scores = pd.concat(
        {protocol: _scores(table, data) for protocol, table in answers.items()}, names=["protocol"]
    )
    section.text.append(
        "The paper's split puts a sample on both sides, where its frequencies can serve as its name. "
        "Another sample's frequencies name it just as well, but say nothing true. The pipeline's settings "
        "are those of ordinary runs: the total cost, default sizes, and the base classifier's "
        "probabilities as a third component."
    )
    for protocol in answers:
        section.text += _verdicts(protocol, scores.xs(protocol))
    if len(answers) == len(_PROTOCOLS):
        split, held_out = (scores.loc[(protocol, "paper", "hlvq"), "accuracy"] for protocol in _PROTOCOLS)
        section.text.append(
            f"So the paper's model scores {split:.1%} under the paper's protocol and {held_out:.1%} on new "
            "samples. The uncertain objects differ too: on new samples the base classifier has not seen "
            "their labels."
        )
    section.show_table(
        "hlvq_controls",
        scores.reset_index(),
        _WORDS,
        NOT_IN_PAPER,
        "Uncertain objects in samples that have a context, one run each. The gain is over the same model "
        "without context. Intervals are 95%, from resampling whole samples.",
    )
    _draw_controls(section, scores.reset_index())


def _scores(answers: pd.DataFrame, data: TrainingSet) -> pd.DataFrame:
    by_method = {
        key: rows["answer"].to_numpy() for key, rows in answers.groupby(["model", "method"], sort=False)
    }
    rows = answers["row"].unique()
    codes, samples, scores = data.codes[rows], data.samples[rows], {}
    for (model, method), given in by_method.items():
        right = (given == codes).astype(float)
        score = dict(zip(("accuracy", "low", "high"), accuracy_interval(right, samples), strict=True))
        score = {"n": len(rows), **score, "balanced_accuracy": balanced_accuracy(codes, given)}
        if model != "none" and method != "hlvq_no_context":
            gains = right - (by_method[model, "hlvq_no_context"] == codes)
            score |= zip(("gain", "gain_low", "gain_high"), mean_interval(gains, samples), strict=True)
        scores[model, method] = score
    table = pd.DataFrame.from_dict(scores, orient="index").rename_axis(["model", "method"])
    return table.sort_values("model", key=lambda models: models != "none", kind="stable")


def _verdicts(protocol: str, scores: pd.DataFrame) -> Iterator[str]:
    plain = (f"{_METHODS[method]} {row.accuracy:.1%}" for method, row in scores.xs("none").iterrows())
    yield f"With {_PROTOCOLS[protocol]}, on {scores['n'].max():,} uncertain objects: {', '.join(plain)}."
    for model, title in _MODELS.items():
        own, borrowed = scores.loc[model, "hlvq"], scores.loc[model, "hlvq_shuffled_context"]
        gain, borrowed_gain = (Difference(row.gain, row.gain_low, row.gain_high) for row in (own, borrowed))
        effect = gain.verdict("helps", "harms", "makes no clear difference")
        leak = borrowed_gain.verdict(", which is a gain too: the model recognises samples", "", "")
        yield (
            f"HLVQ with {title} scores {own.accuracy:.1%} there. Context {effect}: "
            f"{gain}. Another sample's context gives "
            f"{borrowed.accuracy:.1%}{leak}."
        )


def _draw_controls(section: Section, scores: pd.DataFrame) -> None:
    names = scores["method"].map(_METHODS) + scores["model"].map(
        lambda model: f", {_MODELS[model]}" if model in _MODELS else ""
    )
    order = list(dict.fromkeys(names[np.argsort(scores["model"].to_numpy() != "none", kind="stable")]))
    with figure(9, 5.2) as drawing:
        axes = drawing.subplots()
        for protocol, rows in scores.groupby("protocol", sort=False):
            place = list(_PROTOCOLS).index(protocol)
            heights = names[rows.index].map(order.index) + 0.3 * (place - 0.5)
            axes.hlines(heights, rows["low"], rows["high"], color=COLOURS[place], linewidth=1)
            axes.plot(rows["accuracy"], heights, "o", color=COLOURS[place], label=_PROTOCOLS[protocol])
        axes.set_yticks(range(len(order)), order)
        axes.set(xlim=(-0.01, 1.01), xlabel="accuracy on the uncertain objects")
        axes.invert_yaxis()
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="x", alpha=0.3)
        drawing.legend(loc="outside upper right", ncols=len(_PROTOCOLS))
        section.show_figure(
            "hlvq_controls", drawing, NOT_IN_PAPER, "HLVQ and its controls, with 95% intervals."
        )
