"""A check through the real stages and the command's own code, on a table under a stored model."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from lvqscope.core.errors import InputError
from lvqscope.core.reading import Reading
from lvqscope.planning.config import parse_config
from lvqscope.runner.labelling import table_checklist
from lvqscope.stages.attach_labels import attach_labels
from lvqscope.stages.classify_batch import classify_batch
from lvqscope.stages.import_table import import_table
from lvqscope.stages.predict_samples import predict_samples
from lvqscope.ui.checklist import Check
from lvqscope.workfiles.places import OBJECT_INDEX, PREDICTIONS
from lvqscope.workfiles.predictions import read_predictions

STORED = Path(__file__).parents[1] / "released" / "format1"


def predicted(dataset):
    results, model = dataset.results, dataset.model
    (results / "work").mkdir(parents=True, exist_ok=True)
    index, (features, labels, evidence) = results / OBJECT_INDEX, (results / f"{n}.npz" for n in range(3))
    unused, unset = results / "unused.csv", dict.fromkeys
    import_table(
        to_objects=unused,
        to_images=unused,
        to_index=index,
        to_features=features,
        model=model,
        file=dataset.path,
        default_sample="",
        ignore_columns=(),
        **unset(["label_column", "sample_column"]),
    )
    no_labels = unset(["folder", "labels", "page_labels", "marked"])
    attach_labels(
        index=index, to_labels=labels, to_problems=unused, keep_labels=(), reading=Reading(), **no_labels
    )
    classify_batch(features=features, model=model, to_evidence=evidence)
    predict_samples(
        index=index,
        labels=labels,
        evidence=[evidence],
        model=model,
        to_objects=unused,
        to_predictions=results / PREDICTIONS,
        checks=dataset.saved_checks,
    )
    return read_predictions(results / PREDICTIONS).samples.set_index("class")


def test_a_tables_sample_is_checked_by_the_rows_that_the_command_lists(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = pd.read_csv(STORED / "simulated.csv").sample(300, replace=True, random_state=0, ignore_index=True)
    table, truth = table.assign(sample="007", label=""), np.where(table.index % 4, "oak", "ash")
    table.to_csv("table.csv", index=False)
    entry = {"preset": "pollen", "table": "table.csv", "model": str(STORED / "table.npz")}
    dataset = parse_config({"datasets": {"t": entry}}).datasets["t"]

    assert predicted(dataset).loc["oak", "high"] < 0.7
    with pytest.raises(InputError, match="The samples are 007"):
        table_checklist(dataset, Check("7", 0.08))
    while " rows " in (said := table_checklist(dataset, Check("007", 0.08))):
        rows = [int(number) - 1 for number in said.split(" rows ")[1].rstrip(".\n").split(", ")]
        table.loc[rows, "label"] = truth[rows]
        table.to_csv("table.csv", index=False)
        oak = predicted(dataset).loc["oak"]

    assert "needs no more labels" in said and (table["label"] != "").sum() < 200
    assert oak["basis"] == "check" and oak["low"] <= 0.75 <= oak["high"] < oak["low"] + 0.17
