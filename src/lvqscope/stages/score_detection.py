"""Score detection, and detection and classification together, on the marked frames."""

from pathlib import Path

from lvqscope.evaluation.end_to_end import detection_scores
from lvqscope.io.csv_out import write_csv
from lvqscope.workfiles.detectors import read_detectors
from lvqscope.workfiles.objects import StoredObjects
from lvqscope.workfiles.predictions import read_predictions
from lvqscope.workfiles.tables import read_work_table, write_work_table


def score_detection(
    *, index: Path, outcomes: Path, predictions: Path, detectors: Path, to_table: Path, to_scores: Path
) -> None:
    used = read_detectors(detectors)
    objects = (
        StoredObjects(index).objects[["image", "page", "number"]].join(read_predictions(predictions).objects)
    )
    others = {name: counts for name, counts in used.tallies.items() if name != used.name}
    scores = detection_scores(read_work_table(outcomes), objects, used.name, others)
    write_csv(scores.round(4), to_table)
    write_work_table(to_scores, scores.astype({"extras_counted": float}))
