"""One data set's part of the report."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from lvqscope.api.detecting import Detectors
from lvqscope.api.findings import Findings
from lvqscope.api.model import Model
from lvqscope.api.prediction import Predictions
from lvqscope.core.names import PROMPTED, Source
from lvqscope.core.reading import Reading
from lvqscope.core.wording import counted
from lvqscope.io.images import FrameReader
from lvqscope.presets import Preset
from lvqscope.ui.report.detection import UNTESTED_DETECTION, detection_sentences, detection_warnings
from lvqscope.ui.report.explorer import explorer_data
from lvqscope.ui.report.findings import findings_view, findings_warnings
from lvqscope.ui.report.found import describe_found
from lvqscope.ui.report.found_warnings import segmentation_warnings
from lvqscope.ui.report.identity import input_identity, label_identity, model_identity
from lvqscope.ui.report.ordering import MOST_ROWS
from lvqscope.ui.report.page import render
from lvqscope.ui.report.prototypes import method_sentence, prototype_cards, relevances
from lvqscope.ui.report.reasons import HeldOut
from lvqscope.ui.report.samples import novelty_warnings, result_sentences, sample_results
from lvqscope.ui.report.scores import (
    Scores,
    calibration_sentences,
    comparison_sentences,
    context_sentences,
    split_warnings,
)
from lvqscope.ui.report.summary import plain_summary
from lvqscope.ui.report.trust import accuracy_sentences, borrowed_model_sentences, margin_sentences
from lvqscope.workfiles.objects import StoredObjects

_PICTURE_BYTES = 18_000_000  # shared among the data sets
_FRAME_SHARE, _EXPLORER_SHARE = 0.3, 0.65


@dataclass(frozen=True)
class Subject:
    """The data set, as the config describes it."""

    name: str
    source: Source
    path: Path
    reading: Reading
    preset: Preset
    simulated: bool
    seed: int
    chooses_method: bool


@dataclass(frozen=True)
class Classified:
    """What a data set has once it has a model."""

    model: Model
    model_file: Path
    predictions: Predictions
    chosen: pd.Series
    """For each object, why the page asked for its label."""
    label_problems: pd.DataFrame
    scores: Scores | None
    """None if the model came from elsewhere."""
    detection: pd.DataFrame | None
    """As detection.csv; None without marked frames."""
    held_out: HeldOut | None


def render_section(
    subject: Subject,
    store: StoredObjects,
    detectors: Detectors | None,
    classified: Classified | None,
    findings: Findings,
    sections: int,
) -> tuple[str, str]:
    """The HTML, and the summary for the terminal."""
    budget = _PICTURE_BYTES // max(sections, 2)
    view: dict[str, Any] = {
        "census": _census(store, subject.source),
        "has_series": _has_series(store),
        "result": [],
        "trust": [],
        "warnings": [*store.notes, *findings_warnings(findings)],
        "identity": {"Input": input_identity(subject.path, subject.source, store)},
        **findings_view(findings),
    }
    if classified:
        _add_result(view, subject, classified, findings)
        _add_model(view, subject, store, classified, budget)
    if detectors:
        _add_detection(view, subject, store, detectors, classified, budget)
    view["identity"]["Seed"] = subject.seed
    summary = plain_summary(
        subject.name, subject.simulated, view["census"], view.get("samples"), view["warnings"]
    )
    return render("section.html", **vars(subject), most_rows=MOST_ROWS, **view), summary


def _has_series(store: StoredObjects) -> bool:
    return bool((store.objects["moments"] > 1).any())


def _census(store: StoredObjects, source: Source) -> str:
    if source == "table":
        samples = counted(store.objects["sample"].nunique(), "sample")
        return f"The table has {counted(len(store.objects), 'object')} in {samples}."
    samples = counted(store.images["sample"].nunique(), "sample")
    if source == "crops":
        return f"There are {counted(len(store.objects), 'crop')} in {samples}."
    if _has_series(store):
        in_view = counted(round((1 / store.objects["moments"]).sum()), "cell")
        sightings = f"{counted(len(store.objects), 'sighting')} in {counted(len(store.images), 'frame')}"
        return f"{samples} had {in_view} in view ({sightings})."
    return (
        f"{counted(len(store.images), 'frame')} in {samples} gave {counted(len(store.objects), 'object')}, "
        f"not counting {len(store.found) - len(store.objects):,} rejected."
    )


def _add_result(view: dict[str, Any], subject: Subject, classified: Classified, findings: Findings) -> None:
    model, scores, problems = classified.model, classified.scores, classified.label_problems
    answers, samples, warnings = classified.predictions.objects, findings.samples, view["warnings"]
    view |= {"samples": sample_results(samples, subject.name), "problems": problems}
    view["identity"]["Labels"] = label_identity(answers["label"])
    view["identity"]["Model"] = model_identity(classified.model_file, model)
    view["result"] += result_sentences(samples)
    view["trust"] += margin_sentences(samples)
    warnings += novelty_warnings(samples, subject.name)
    if len(problems):
        warnings.append(
            f"{counted(len(problems), 'label')} could not be used. label_problems.csv lists them."
        )
    if len(model.classifier.classes) == 1:
        view["result"].append("The labels name one class, so the objects are only counted.")
    elif scores:
        view["scores"] = scores
        view["trust"] += accuracy_sentences(scores, "sighting" if view["has_series"] else "object")
        warnings += split_warnings(scores, answers[answers["label"] != ""])
    else:
        view["trust"] += borrowed_model_sentences(model, answers, classified.chosen)
    if model.origin.simulated and not subject.simulated:
        warnings.append("The model was trained on simulated images. Its answers say nothing about real ones.")


def _add_model(
    view: dict[str, Any], subject: Subject, store: StoredObjects, classified: Classified, budget: int
) -> None:
    model, predictions = classified.model, classified.predictions
    view |= {
        "method": [
            method_sentence(model, subject.chooses_method),
            *calibration_sentences(predictions.objects[~classified.chosen.isin(PROMPTED).to_numpy()]),
        ],
        "cards": prototype_cards(model, examples=3 if len(model.portraits.members) * 50_000 < budget else 1),
        "prototypes_decide": bool(model.classifier.prototype_features),
        "relevances": relevances(model),
        "explorer": explorer_data(store, predictions, model, classified.held_out, budget * _EXPLORER_SHARE),
        "object_count": len(predictions.objects),
        "far_count": int(predictions.objects["far"].sum()),
    }
    if scores := view.get("scores"):
        uses_context = model.classifier.uses_context
        view["comparison"] = comparison_sentences(scores) + context_sentences(scores, uses_context)


def _add_detection(
    view: dict[str, Any],
    subject: Subject,
    store: StoredObjects,
    detectors: Detectors,
    classified: Classified | None,
    budget: int,
) -> None:
    if classified and classified.detection is not None:
        view["detection"] = classified.detection
        view["trust"] += detection_sentences(classified.detection, subject.preset.noun)
        view["warnings"] += detection_warnings(classified.detection)
    elif subject.source == "frames":
        view["trust"].append(UNTESTED_DETECTION)
    view["detectors"] = detectors
    view["identity"]["Detector"] = detectors.name
    view["found"] = describe_found(
        store,
        classified.predictions if classified else None,
        FrameReader(subject.path, subject.reading),
        subject.source == "crops",
        detectors.final.object_length,
        int(budget * _FRAME_SHARE),
    )
    view["warnings"] += segmentation_warnings(store, detectors.final, subject.preset, "detection" in view)
