"""One data set's part of the report."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from lvqscope.api.detecting import Detectors
from lvqscope.api.findings import Findings
from lvqscope.api.model import Model
from lvqscope.api.prediction import Predictions
from lvqscope.core.names import Source
from lvqscope.core.wording import counted
from lvqscope.presets import Preset
from lvqscope.ui.report.detection import detection_sentences, detection_warnings
from lvqscope.ui.report.explorer import explorer_data
from lvqscope.ui.report.findings import findings_view, findings_warnings
from lvqscope.ui.report.found import MOST_ROWS, describe_found
from lvqscope.ui.report.found_warnings import segmentation_warnings
from lvqscope.ui.report.page import render
from lvqscope.ui.report.prototypes import method_sentence, prototype_cards, relevances
from lvqscope.ui.report.reasons import HeldOut
from lvqscope.ui.report.samples import (
    confidence_sentences,
    novelty_warnings,
    result_sentences,
    sample_results,
)
from lvqscope.ui.report.scores import Scores, accuracy_sentences, context_sentences, split_warnings
from lvqscope.ui.report.summary import plain_summary
from lvqscope.workfiles.objects import StoredObjects

_REPORT_BYTES = 15_000_000  # shared among the data sets
_OVERLAY_BYTES = 150_000


@dataclass(frozen=True)
class Classified:
    """What a data set has once it has a model."""

    model: Model
    predictions: Predictions
    label_problems: pd.DataFrame
    scores: Scores | None
    """None if the model came from elsewhere."""
    detection: pd.DataFrame | None
    """As detection.csv; None without marked frames."""
    held_out: HeldOut | None


def render_section(
    name: str,
    source: Source,
    preset: Preset,
    simulated: bool,
    folder: Path,
    store: StoredObjects,
    detectors: Detectors | None,
    classified: Classified | None,
    findings: Findings,
    sections: int,
) -> tuple[str, str]:
    """The HTML, and the summary for the terminal."""
    budget = _REPORT_BYTES // max(sections, 2)
    view: dict[str, Any] = {
        "simulated": simulated,
        "sentences": [_census(store, source)],
        "warnings": [*store.notes, *findings_warnings(findings)],
        **findings_view(findings, MOST_ROWS),
    }
    if classified and classified.detection is not None:
        view["detection"] = classified.detection
        view["sentences"][:0] = detection_sentences(classified.detection, preset.noun)
        view["warnings"] += detection_warnings(classified.detection)
    if detectors:
        view["detectors"] = detectors
        overlays = min(max(budget // 5 // _OVERLAY_BYTES, 1), 4)
        view["found"] = describe_found(
            store, folder, source == "crops", overlays, detectors.final.object_length
        )
        view["warnings"] += segmentation_warnings(store, detectors.final, preset, "detection" in view)
    if classified:
        _add_predictions(view, name, store, classified, budget)
    html = render("section.html", name=name, source=source, most_rows=MOST_ROWS, **view)
    return html, plain_summary(name, simulated, _census(store, source), view.get("samples"), view["warnings"])


def _census(store: StoredObjects, source: Source) -> str:
    if source == "table":
        samples = counted(store.objects["sample"].nunique(), "sample")
        return f"The table has {counted(len(store.objects), 'object')} in {samples}."
    samples = counted(store.images["sample"].nunique(), "sample")
    if source == "crops":
        return f"There are {counted(len(store.objects), 'crop')} in {samples}."
    return (
        f"{counted(len(store.images), 'frame')} in {samples} gave {counted(len(store.objects), 'object')}, "
        f"not counting {len(store.found) - len(store.objects):,} rejected."
    )


def _add_predictions(
    view: dict[str, Any], name: str, store: StoredObjects, classified: Classified, budget: int
) -> None:
    model, scores, problems = classified.model, classified.scores, classified.label_problems
    predictions, samples = classified.predictions.objects, classified.predictions.samples
    sentences, warnings = view["sentences"], view["warnings"]
    sentences += result_sentences(samples)
    warnings += novelty_warnings(samples, name)
    if len(problems):
        warnings.append(
            f"{counted(len(problems), 'label')} could not be used. label_problems.csv lists them."
        )
    if len(model.classifier.classes) == 1:
        sentences.append("The labels name one class, so the objects are only counted.")
    elif scores:
        first, *others = accuracy_sentences(scores)
        sentences += [
            first,
            *confidence_sentences(predictions, applied=False),
            *others,
            method_sentence(model),
        ]
        sentences += context_sentences(scores, model.classifier.uses_context)
        warnings += split_warnings(scores, predictions[predictions["label"] != ""])
        view["scores"] = scores
    else:
        origin = model.origin
        sentences.append(
            f"The model learned from {counted(origin.labelled_objects, 'label')} of {origin.dataset}."
        )
        sentences += confidence_sentences(predictions, applied=True)
        sentences.append(method_sentence(model))
        if origin.simulated and not view["simulated"]:
            warnings.append(
                "The model was trained on simulated images. Its answers say nothing about real ones."
            )
    view |= {
        "samples": sample_results(samples, name, budget // 8),
        "cards": prototype_cards(model, examples=3 if len(model.portraits.members) * 50_000 < budget else 1),
        "prototypes_decide": bool(model.classifier.prototype_features),
        "relevances": relevances(model),
        "explorer": explorer_data(
            store, predictions, classified.predictions.suspects, model, classified.held_out, budget // 2
        ),
        "object_count": len(predictions),
        "far_count": int(predictions["far"].sum()),
        "problems": problems,
    }
