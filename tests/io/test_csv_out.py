import csv

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lvqscope.io.atomic import replacing
from lvqscope.io.csv_out import escape, unescape, write_csv


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


@given(st.text("'=+-@ \t1a"))
def test_unescape_undoes_escape(text):
    assert unescape(escape(text)) == text


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1"])
def test_formulas_are_escaped(text):
    assert escape(text) == f"'{text}"


@pytest.mark.parametrize("text", ["", "+", "-", "++", "+/-", "-1", "+0.5", "a=b", "'t Hart", "007"])
def test_harmless_text_is_left_alone(text):
    assert escape(text) == text


def test_text_and_headers_are_escaped_but_numbers_are_not(tmp_path):
    table = pd.DataFrame(
        {"=a": ["=1", None], "b": pd.Categorical(["@x", "é"]), "c": [-1.5, 2], "d": [True, False]}
    )
    write_csv(table, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes() == "'=a,b,c,d\n'=1,'@x,-1.5,True\n,é,2.0,False\n".encode()
    assert table["=a"][0] == "=1"


def test_a_carriage_return_cannot_start_a_row(tmp_path):
    write_csv(pd.DataFrame({"a": ["x\r=1"], "b": [2]}), tmp_path / "a.csv")
    assert rows_of(tmp_path / "a.csv") == [["a", "b"], ["x\r=1", "2"]]


def test_a_file_appears_only_once_it_is_whole(tmp_path):
    path = tmp_path / "new" / "a.txt"
    with replacing(path) as temporary:
        temporary.write_text("whole")
        assert not path.exists()
    assert [file.read_text() for file in path.parent.iterdir()] == ["whole"]


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("old")
    with pytest.raises(OSError, match="disk full"), replacing(path) as temporary:
        temporary.write_text("ha")
        raise OSError("disk full")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
