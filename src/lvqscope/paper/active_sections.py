"""The figures, tables and sentences of Ogole's experiments."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter, ScalarFormatter

from lvqscope.core.difference import Difference
from lvqscope.evaluation.training_set import TrainingSet
from lvqscope.io.figures import COLOURS, figure
from lvqscope.paper.active_trials import (
    CURVE_EPOCHS,
    FEWEST_OBJECTS,
    RULES,
    STEP_SIZES,
    ActiveExperiment,
)
from lvqscope.paper.prototype_figures import prototype_section
from lvqscope.paper.repeats import over_repeats, with_difference
from lvqscope.paper.section import NOT_IN_PAPER, Section

_AXES = {
    "steps": "training steps",
    "labels_read": "distinct labels read",
    "objects": "P, the objects drawn",
    "error": "error",
    "difference": "error less LVQ1's",
}
_WORDS = {"rule": RULES, "step_size": STEP_SIZES}
_CURVES, _SIZES = "Ogole's Fig. 4 and 5", "Ogole's Fig. 6"


def active_sections(
    folder: Path, data: TrainingSet, component: str, seed: int, repeats: int
) -> list[Section]:
    experiment = ActiveExperiment(data, component, seed, repeats)
    section = Section(folder, "Active LVQ: learning curves (Ogole, Fig. 4 and 5)")
    if experiment.available < FEWEST_OBJECTS:
        section.text.append(
            f"Not run: ten-fold cross-validation needs {FEWEST_OBJECTS} or more labelled objects besides "
            f"those held out. There are {experiment.available}."
        )
        return [section]
    curves = experiment.learning_curves()
    if curves.empty:
        section.text.append(
            f"Not run: draws of {experiment.curve_objects} objects hardly ever hold two classes."
        )
        return [section]
    _describe_curves(section, curves, data.unit)
    sizes = Section(folder, "Active LVQ: error against the amount of data (Ogole, Fig. 6)")
    _describe_sizes(sizes, experiment.errors_by_size(), data.unit)
    return [section, sizes, prototype_section(folder, experiment)]


def _describe_curves(section: Section, curves: pd.DataFrame, unit: str) -> None:
    section.keep_table("learning_curves", curves)
    section.text.append(
        f"Each of {curves['repeat'].nunique()} repeats draws P = {curves['objects'].max()} objects and "
        f"cross-validates them ten-fold, for {CURVE_EPOCHS} epochs. The same models are also tested on "
        f"held-out {unit}s. The paper found that variant 1 beats variant 2, and that both beat LVQ1. It "
        "gives the step as η/N in one place and as η in another, so both are run."
    )
    final = _compared(curves[curves["steps"] == curves["steps"].max()])
    section.text += [
        _verdict(row, f"With {STEP_SIZES[row['step_size']]}", unit) for row in _active_rows(final)
    ]
    _draw(section, curves, "error", "steps", unit, f"As {_CURVES}", "Test error as training goes on.")
    paired = with_difference(curves, "lvq1")
    _draw(
        section,
        paired,
        "difference",
        "steps",
        unit,
        NOT_IN_PAPER,
        "The difference from LVQ1 on the same objects.",
    )
    _draw(
        section,
        curves,
        "error",
        "labels_read",
        unit,
        NOT_IN_PAPER,
        "The same runs against the labels they have read, those for the starting positions included. A curve "
        "that ends vertically goes on learning from labels that it already has.",
    )
    section.show_table(
        "learning_summary",
        final.drop(columns="objects"),
        _WORDS,
        f"The ends of the curves of {_CURVES}",
        "Error at the end of training, and its difference from LVQ1's, paired by repeat, with a 95% "
        "interval. A negative difference favours the active rule. "
        "Where all repeats tie, there is no interval.",
    )


def _describe_sizes(section: Section, errors: pd.DataFrame, unit: str) -> None:
    section.keep_table("error_by_objects", errors)
    compared = _compared(errors)
    section.text.append(
        "Each learner gets one epoch. The paper found that variant 1 needs less data than LVQ1."
    )
    for row in _active_rows(compared[compared["objects"] == compared["objects"].max()]):
        section.text.append(
            _verdict(row, f"At P = {row['objects']:,} with {STEP_SIZES[row['step_size']]}", unit)
        )
    _draw(section, errors, "error", "objects", unit, f"As {_SIZES}", "Test error after one epoch.")
    section.show_table(
        "size_summary",
        compared[compared["rule"] != "lvq1"].drop(columns="rule"),
        _WORDS,
        f"The points of {_SIZES}",
        "Variant 1's error, and its difference from LVQ1's, paired by repeat, with a 95% interval.",
    )


def _compared(errors: pd.DataFrame) -> pd.DataFrame:
    """A row for each learner and P, with the two protocols side by side."""
    keys = ["step_size", "rule", "objects"]
    paired = with_difference(errors, "lvq1")
    table = paired.groupby(keys, sort=False)[["labels_read"]].mean().round(1)
    for protocol, rows in paired.groupby("protocol", sort=False):
        table[f"{protocol}_error"] = rows.groupby(keys, sort=False)["error"].mean()
        table = table.join(over_repeats(rows, keys, "difference").add_prefix(f"{protocol}_"))
    return table.reset_index().sort_values("step_size", ascending=False, kind="stable")


def _active_rows(compared: pd.DataFrame) -> list[dict]:
    return compared[compared["rule"] != "lvq1"].to_dict("records")


def _verdict(row: dict, setting: str, unit: str) -> str:
    def finding(protocol: str) -> str:
        difference = Difference(*(row[f"{protocol}_{name}"] for name in ("difference", "low", "high")))
        word = difference.verdict("higher than", "lower than", "not clearly different from")
        return f"{row[f'{protocol}_error']:.1%}, {word} LVQ1's: {difference}"

    return (
        f"{setting}, “{RULES[row['rule']]}” reads {row['labels_read']:.0f} labels. Its error is "
        f"{finding('paper')}. On held-out {unit}s it is {finding('held_out')}."
    )


def _draw(
    section: Section, errors: pd.DataFrame, y: str, x: str, unit: str, counterpart: str, caption: str
) -> None:
    protocols = {"paper": "the paper's protocol", "held_out": f"held-out {unit}s"}
    with figure(9, 6.2) as drawing:
        grid = drawing.subplots(len(STEP_SIZES), len(protocols), sharex=True, sharey="row")
        for (protocol, step_size, rule), rows in errors.groupby(
            ["protocol", "step_size", "rule"], sort=False
        ):
            axes = grid[list(STEP_SIZES).index(step_size), list(protocols).index(protocol)]
            curve = over_repeats(rows, ["objects", "steps"], y).clip(0 if y == "error" else None)
            along = rows.groupby(["objects", "steps"], sort=False)[x].mean().to_numpy()
            colour = COLOURS[list(RULES).index(rule)]
            axes.plot(along, curve[y], ".-", color=colour, label=RULES[rule], markersize=4)
            axes.fill_between(along, curve["low"], curve["high"], color=colour, alpha=0.15, linewidth=0)
            axes.set_title(f"{STEP_SIZES[step_size]}, {protocols[protocol]}")
        for axes in grid[:, 0]:
            axes.set_ylabel(_AXES[y])
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        for axes in grid[-1]:
            axes.set_xlabel(_AXES[x])
            if x != "labels_read":
                axes.set_xscale("log")
                axes.xaxis.set_major_formatter(ScalarFormatter())
                axes.minorticks_off()
            if x == "objects":
                axes.set_xticks(np.unique(errors[x]))
        drawing.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=len(RULES))
        section.show_figure(
            f"{y}_by_{x}", drawing, counterpart, f"{caption} Bands are 95% intervals over the repeats."
        )
