"""Write one data set's part of the report."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from lvqscope.api.model_file import read_model
from lvqscope.core.names import Source
from lvqscope.core.reading import Reading
from lvqscope.presets import PRESETS
from lvqscope.ui.report.reasons import HeldOut
from lvqscope.ui.report.scores import Scores
from lvqscope.ui.report.section import Classified, Subject, render_section
from lvqscope.workfiles.detectors import read_detectors
from lvqscope.workfiles.findings import read_findings
from lvqscope.workfiles.fold_models import read_fold_models
from lvqscope.workfiles.folds import read_folds
from lvqscope.workfiles.object_labels import read_label_problems, read_object_labels
from lvqscope.workfiles.objects import StoredObjects
from lvqscope.workfiles.predictions import read_predictions
from lvqscope.workfiles.scores import read_scores
from lvqscope.workfiles.sections import write_section
from lvqscope.workfiles.tables import read_work_table


def describe_dataset(
    *,
    index: Path,
    features: Sequence[Path],
    segments: Sequence[Path] = (),
    findings: Path,
    detectors: Path | None = None,
    model: Path | None = None,
    predictions: Path | None = None,
    labels: Path | None = None,
    scores: Path | None = None,
    detection: Path | None = None,
    folds: Path | None = None,
    fold_models: Sequence[Path] = (),
    to_section: Path,
    name: str,
    source: Source,
    preset: str,
    simulated: bool,
    seed: int,
    chooses_method: bool,
    folder: Path,
    reading: Reading,
    sections: int,
) -> None:
    classified = None
    if model and predictions and labels:
        classified = Classified(
            read_model(model),
            model,
            read_predictions(predictions),
            read_object_labels(labels)["chosen"],
            read_label_problems(labels),
            Scores(**vars(read_scores(scores))) if scores else None,
            read_work_table(detection) if detection else None,
            HeldOut(read_folds(folds), partial(read_fold_models, fold_models)) if folds else None,
        )
    store, used = StoredObjects(index, features, segments), read_detectors(detectors) if detectors else None
    subject = Subject(name, source, folder, reading, PRESETS[preset], simulated, seed, chooses_method)
    html, summary = render_section(subject, store, used, classified, read_findings(findings), sections)
    write_section(to_section, name, html, summary)
