"""Every experiment of both papers, on one data set."""

from pathlib import Path

from lvqscope.core.fingerprint import fingerprint
from lvqscope.core.wording import counted
from lvqscope.evaluation.folds import FEWEST_UNITS, joined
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
    source: Path,
) -> None:
    """Write tables, figures and an index.json that lists them into `folder`. `source` is the user's input."""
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
            f"No sample can be held out, because {_why_no_sample_is_held_out(data)}. Held-out results are "
            f"for new {data.unit}s of the same samples, and say nothing about a new sample."
        )
    sections = [
        about,
        *active_sections(folder, data, component, seed, repeats),
        *hlvq_sections(folder, data, component, seed, reliability),
    ]
    seen = fingerprint(data.features[component], data.codes, data.samples)
    identity = {
        "Input": source.as_posix(),
        "Features and labels": f"fingerprint {seen}",
        "Seed": seed,
        "Repeats": repeats,
    }
    write_index(folder, identity, sections)


def _why_no_sample_is_held_out(data: TrainingSet) -> str:
    samples = data.samples[data.labelled]
    if len(set(samples)) < FEWEST_UNITS:
        return f"that takes labels in {FEWEST_UNITS} samples"
    if joined(samples, data.twins[data.labelled]).max() + 1 < FEWEST_UNITS:
        return "the samples share identical objects, which must stay on one side"
    return "too many classes are labelled in one sample only, and would be left with nothing to learn from"
