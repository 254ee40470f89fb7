"""Every experiment of both papers, on one data set."""

from pathlib import Path

from lvqscope.core.wording import counted
from lvqscope.evaluation.training_set import TrainingSet
from lvqscope.paper.active_sections import active_sections
from lvqscope.paper.hlvq_sections import hlvq_sections
from lvqscope.paper.section import Section, write_index


def run_experiments(
    data: TrainingSet,
    component: str,
    name: str,
    simulated: bool,
    folder: Path,
    seed: int,
    repeats: int,
    reliability: float,
) -> None:
    """Write tables, figures and an index.json that lists them into `folder`."""
    about = Section(folder, "The data")
    about.text.append(
        f"{name} has {data.labelled.sum():,} labelled objects of {len(data.classes)} classes in "
        f"{counted(len(set(data.samples[data.labelled])), 'sample')}. The experiments see each object as its "
        f"{data.features[component].shape[1]} “{component}” values."
    )
    if simulated:
        about.text.append(
            "These data are simulated: the results show the methods at work, not how good they are."
        )
    if data.unit != "sample":
        about.text.append(
            f"There are too few samples to hold any out. Held-out results are for new {data.unit}s of the "
            "same samples, and say nothing about a new sample."
        )
    sections = [
        about,
        *active_sections(folder, data, component, seed, repeats),
        *hlvq_sections(folder, data, component, seed, reliability),
    ]
    write_index(folder, sections)
