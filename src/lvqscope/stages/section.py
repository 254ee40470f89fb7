"""Write one data set's part of the report."""

import json
from pathlib import Path
from typing import Any

from lvqscope.formats.archive import Archive
from lvqscope.formats.atomic import replacing
from lvqscope.formats.calibration import read_calibration
from lvqscope.formats.model import Model, read_model
from lvqscope.formats.object_labels import read_label_problems
from lvqscope.names import Source
from lvqscope.report.explorer import explorer_data
from lvqscope.report.found import MOST_ROWS, describe_found, segmentation_warnings
from lvqscope.report.page import counted, render
from lvqscope.report.prototypes import prototype_cards, relevances
from lvqscope.report.samples import confidence_sentences, novelty_warnings, result_sentences, sample_results
from lvqscope.report.scores import Scores, accuracy_sentences, context_sentences, split_warnings
from lvqscope.store import ObjectStore

_REPORT_BYTES = 15_000_000  # shared among the data sets
_OVERLAY_BYTES = 150_000


def describe_dataset(
    output: Path,
    calibration_file: Path | None,
    model_file: Path | None,
    scores_file: Path | None,
    *,
    name: str,
    source: Source,
    simulated: bool,
    folder: str,
    sections: int,
) -> None:
    results, budget = output.parents[1], _REPORT_BYTES // max(sections, 2)
    store = ObjectStore(results)
    view: dict[str, Any] = {
        "simulated": simulated,
        "sentences": [_census(store, source)],
        "warnings": list(store.notes),
    }
    if calibration_file:
        view["calibration"] = read_calibration(calibration_file)
        overlays = min(max(budget // 5 // _OVERLAY_BYTES, 1), 4)
        view["found"] = describe_found(store, Path(folder), source == "crops", overlays)
        view["warnings"] += segmentation_warnings(store, view["calibration"])
    if model_file:
        scores = Scores.read(scores_file) if scores_file else None
        _add_predictions(view, store, results, read_model(model_file), scores, budget)
    html = render("section.html", name=name, source=source, most_rows=MOST_ROWS, **view)
    with replacing(output) as temporary:
        temporary.write_text(json.dumps({"name": name, "html": html}), encoding="utf-8")


def _census(store: ObjectStore, source: Source) -> str:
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
    view: dict[str, Any], store: ObjectStore, results: Path, model: Model, scores: Scores | None, budget: int
) -> None:
    with Archive(results / "work" / "predictions.npz") as archive:
        predictions, samples, suspects = (
            archive.table("predictions"),
            archive.table("samples"),
            archive["suspects"],
        )
    problems = read_label_problems(results)
    sentences, warnings = view["sentences"], view["warnings"]
    sentences += result_sentences(samples)
    warnings += novelty_warnings(samples)
    if len(problems):
        warnings.append(
            f"{counted(len(problems), 'label')} could not be used. label_problems.csv lists them."
        )
    if scores:
        first, *others = accuracy_sentences(scores)
        sentences += [first, *confidence_sentences(predictions, applied=False), *others]
        sentences += context_sentences(scores, model.classifier.context is not None)
        warnings += split_warnings(scores, predictions[predictions["label"] != ""])
        view["scores"] = scores
    else:
        origin = model.origin
        sentences.append(
            f"The model learned from {counted(origin.labelled_objects, 'label')} of {origin.dataset}."
        )
        sentences += confidence_sentences(predictions, applied=True)
        if origin.simulated and not view["simulated"]:
            warnings.append(
                "The model was trained on simulated images. Its answers say nothing about real ones."
            )
    view |= {
        "samples": sample_results(samples, budget // 8),
        "cards": prototype_cards(model, examples=3 if len(model.portraits.members) * 50_000 < budget else 1),
        "relevances": relevances(model),
        "explorer": explorer_data(store, predictions, suspects, budget // 2),
        "object_count": len(predictions),
        "far_count": int(predictions["far"].sum()),
        "problems": problems,
    }
