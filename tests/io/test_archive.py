import pandas as pd

from lvqscope.io.archive import Archive, write_archive


def test_a_gap_in_a_column_of_text_stays_a_gap(tmp_path):
    write_archive(tmp_path / "a.npz", {"table": pd.DataFrame({"label": ["oak", None, "pine"]})})
    with Archive(tmp_path / "a.npz") as archive:
        assert archive.table("table")["label"].fillna("gap").tolist() == ["oak", "gap", "pine"]
