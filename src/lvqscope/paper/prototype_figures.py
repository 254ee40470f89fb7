"""Ogole's Figure 7: the prototypes as pictures, or as profiles where the features are no picture."""

import textwrap
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from lvqscope.core.arrays import Array
from lvqscope.io.figures import figure
from lvqscope.paper.active_trials import PROTOTYPES_PER_CLASS, STEP_SIZES, ActiveExperiment
from lvqscope.paper.section import Section

_MOST_CLASSES = 12


def prototype_section(folder: Path, experiment: ActiveExperiment) -> Section:
    data, models = experiment.data, experiment.example_models()
    shape = data.pictures.get(experiment.component)
    codes = next(iter(models.values())).prototype_labels_
    present = np.unique(codes)
    shown = np.sort(
        present[np.argsort(-np.bincount(data.codes[data.labelled])[present], kind="stable")[:_MOST_CLASSES]]
    )

    section = Section(folder, "Active LVQ: the prototypes (Ogole, Fig. 7)")
    section.text.append(
        f"Variant 1's {PROTOTYPES_PER_CLASS} prototypes for each class, at the end of one learning curve. "
        "They mark the boundary between the classes, so they can exaggerate what sets a class apart."
    )
    if len(shown) < len(data.classes):
        section.text.append(
            f"The figure shows {len(shown)} of the {len(data.classes)} classes, the largest drawn."
        )
    tables = {
        size: pd.DataFrame(model.prototypes_, index=np.array(data.classes)[codes])
        for size, model in models.items()
    }
    section.keep_table(
        "prototypes", pd.concat(tables, names=["step_size", "class"]).add_prefix("value_").reset_index()
    )

    row_height = 0.15 + shape[0] / shape[1] if shape else 0.9
    with figure(10, 0.7 + row_height * len(shown)) as drawing:
        grid = drawing.subplots(len(shown), len(models), squeeze=False, sharex=True)
        for column, (step_size, model) in zip(grid.T, models.items(), strict=True):
            column[0].set_title(STEP_SIZES[step_size])
            for axes, code in zip(column, shown, strict=True):
                if shape:
                    _draw_pictures(axes, model.prototypes_[codes == code], shape)
                else:
                    axes.plot(model.prototypes_[codes == code].T, linewidth=0.8)
                    column[-1].set_xlabel("feature")
        for axes, code in zip(grid[:, 0], shown, strict=True):
            name = textwrap.fill(data.classes[code], 16, max_lines=3, placeholder="…")
            axes.set_ylabel(name, rotation=0, horizontalalignment="right", verticalalignment="center")
        caption = (
            "Each row on a grey scale of its own." if shape else "One line each, in standard deviations."
        )
        section.show_figure(
            "prototypes", drawing, "As Ogole's Fig. 7", f"The prototypes of each class. {caption}"
        )
    return section


def _draw_pictures(axes: Axes, prototypes: Array, shape: tuple[int, int]) -> None:
    spaced = np.pad(prototypes.reshape(-1, *shape), [(0, 0), (0, 0), (0, 1)], constant_values=np.nan)
    axes.imshow(np.hstack(list(spaced)), cmap="gray", interpolation="nearest")
    axes.set(xticks=[], yticks=[], frame_on=False)
