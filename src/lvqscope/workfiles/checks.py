"""The plans of a data set's checks. They lie beside the page's labels, since a run cannot make them again."""

from pathlib import Path

import pandas as pd

from lvqscope.io.csv_out import map_text, unescape, write_csv
from lvqscope.io.tables import read_table

_TEXT = ["object_id", "sample", "predicted"]
_FLAGS = ["ask", "known"]
CHECK_COLUMNS = [*_TEXT, "confidence", *_FLAGS]


def write_checks(path: Path, plans: pd.DataFrame) -> None:
    write_csv(plans[CHECK_COLUMNS].astype(dict.fromkeys(_FLAGS, int)), path)


def read_checks(path: Path) -> pd.DataFrame:
    table = read_table(path, text=_TEXT, expected=["confidence", *_FLAGS])
    plans = pd.DataFrame({name: map_text(table.text(table.require(name)), unescape) for name in _TEXT})
    plans["confidence"] = table.numbers(table.require("confidence"))
    faulty = ~plans["confidence"].between(0, 1) | plans["object_id"].duplicated() | (plans["predicted"] == "")
    table.refuse(faulty.to_numpy(), "this is not as lvqscope wrote it. Delete the file and check again.")
    flags = _FLAGS if table.find("known") is not None else _FLAGS[:-1]  # earlier files lack it
    return plans.assign(
        **{"known": True} | {name: table.numbers(table.require(name)) == 1 for name in flags}
    )[CHECK_COLUMNS]
