import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_array_equal

from lvqscope.core.errors import InputError
from lvqscope.io import tables
from lvqscope.io.feature_table import read_feature_table

CLEAN = "sample,label,area,grey\n007,oak,1200.5,-0.25\nNA,pine,30,2\nNA,,4.5,3\n"
ROWS = [
    ["sample", "label", "area", "grey"],
    ["007", "oak", 1200.5, -0.25],
    ["NA", "pine", 30, 2],
    ["NA", None, 4.5, 3],
]
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
SAVED_AS = {
    "clean": CLEAN,
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": SEMICOLONS,
    "tabs and decimal commas": SEMICOLONS.replace(";", "\t"),
    "quoted decimal commas": 'sample,label,area,grey\n007,oak,"1200,5","-0,25"\nNA,pine,30,2\nNA,,"4,5",3\n',
    "typeset numbers": SEMICOLONS.replace("1200", "1\u202f200").replace("-", "−"),
    "separator line": "sep=;\n" + SEMICOLONS,
    "title": "Pollen; June, 2024\nSample,all\n\n" + CLEAN,
    "header case": CLEAN.replace("sample,label", "SAMPLE,Label"),
    "stray spaces": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n  \n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "row numbers": " ,sample,label,area,grey\n1,007,oak,1200.5,-0.25\n2,NA,pine,30,2\n3,NA,,4.5,3\n",
    "total": CLEAN + "Total,,1235,4.75\n",
    "ImageJ summary": CLEAN + ",Mean,1,1\n,SD,1,1\n,Min,1,1\n,Max,1,1\n",
    "footnote": CLEAN + "\nmeasured on Monday\n",
}


@pytest.fixture
def read(tmp_path):
    def read_text(text, **options):
        (tmp_path / "t.csv").write_bytes(text.encode())
        return read_feature_table(tmp_path / "t.csv", **options)

    return read_text


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def assert_is_the_clean_table(table):
    assert table.columns == ["area", "grey"]
    assert table.values.dtype == np.float32
    assert table.values.tolist() == [[1200.5, -0.25], [30, 2], [4.5, 3]]
    assert table.samples.tolist() == ["007", "NA", "NA"]
    assert table.labels.tolist() == ["oak", "pine", ""]


@pytest.mark.parametrize("kind", SAVED_AS)
def test_every_way_of_saving_gives_the_same_table(read, kind):
    assert_is_the_clean_table(read(SAVED_AS[kind]))


@pytest.mark.parametrize("kind", ["typeset numbers", "empty rows", "stray spaces", "footnote"])
def test_the_size_of_the_chunks_changes_nothing(read, monkeypatch, kind):
    lines = read(SAVED_AS[kind]).lines
    monkeypatch.setattr(tables, "_CHUNK_CELLS", 8)
    table = read(SAVED_AS[kind])
    assert_is_the_clean_table(table)
    assert_array_equal(table.lines, lines)


def test_a_workbook_gives_its_table_from_any_sheet_and_corner(tmp_path):
    rows = [[], [None, "Results"], *([None, *row] for row in ROWS)]
    table = read_feature_table(workbook(tmp_path / "t.xlsx", notes=[["by", "us"], ["day", 3]], data=rows))
    assert_is_the_clean_table(table)
    assert table.lines.tolist() == [4, 5, 6]


def test_numbers_in_a_workbook_are_names_without_a_decimal_point(tmp_path):
    table = read_feature_table(workbook(tmp_path / "t.xlsx", data=[["label", "a"], [1, 1], [2.5, 2]]))
    assert table.labels.tolist() == ["1", "2.5"]


def test_a_merged_cell_counts_for_all_its_rows(tmp_path):
    book = openpyxl.load_workbook(workbook(tmp_path / "t.xlsx", data=ROWS))
    book["data"].merge_cells("A3:A4")
    book.save(tmp_path / "t.xlsx")
    assert_is_the_clean_table(read_feature_table(tmp_path / "t.xlsx"))


def test_two_sheets_with_a_table_are_ambiguous(tmp_path):
    with pytest.raises(InputError, match='"May" and "June"'):
        read_feature_table(workbook(tmp_path / "t.xlsx", May=ROWS, June=ROWS))


def test_lines_count_titles_gaps_and_cells_of_several_lines(read):
    assert read('title\n\nlabel,a,b\n"x\ny",1,2\n\nz,3,4\n').lines.tolist() == [4, 7]


@pytest.mark.parametrize("cell", ["", "NaN", "n/a", "Infinity", "-inf", "#DIV/0!", "1e60", "9" * 400])
def test_missing_and_infinite_values_become_nan_with_a_note(read, cell):
    table = read(CLEAN.replace("30", cell))
    assert_array_equal(table.values[:, 0], [1200.5, np.nan, 4.5])
    assert table.notes[0].startswith('Missing or infinite values: 1, in "area", first on line 3.')


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("30", "ca. 30"), 'line 3: "ca. 30" in column "area"'),
        (CLEAN.replace("30", "3_0"), 'line 3: "3_0"'),
        (CLEAN.replace("30", '"1,030"'), 'line 3: "1,030".*thousands'),
        (SEMICOLONS.replace("30", "1.030"), 'line 3: "1.030".*thousands'),
        ("label;a\nx;950\ny;1.030\n", 'line 3: "1.030".*thousands'),
        ("label\ta\nx\t1,030\ny\t2,100\n", 'line 2: "1,030".*thousands'),
        ("label,a,b\nx,1 µm,1\ny,2 µm,2\n", 'line 2: "1 µm".*units'),
        (CLEAN.replace("1200.5", "1200,5"), "line 2: more cells"),
        (CLEAN.replace("30,2", "30,5,2,5"), "line 3: more cells"),
        (CLEAN.replace("pine", '"pine'), "line 3: a quotation mark"),
        (CLEAN.replace("NA,pine", ",pine"), 'line 3: the column "sample" is empty'),
        (CLEAN.replace("grey", "area"), '2 columns are called "area"'),
        (CLEAN.partition("\n")[2], "line 1: expected a header"),
        ("label,a\n", "no rows"),
        ("label,colour\noak,green\n", "no column holds measurements"),
        ("\n", "no table"),
    ],
)
def test_a_doubtful_table_is_refused_with_the_place_and_the_cause(read, text, message):
    with pytest.raises(InputError, match=rf"t\.csv.*{message}"):
        read(text)


@pytest.mark.parametrize("text", ["label;a\nx;1,250\ny;2,500\n", "label;a\nx;1.250\ny;2.500\n"])
def test_three_decimals_throughout_are_decimals(read, text):
    assert read(text).values.ravel().tolist() == [1.25, 2.5]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings_are_refused_with_the_fix(tmp_path, encoding):
    (tmp_path / "t.csv").write_text(CLEAN.replace("oak", "chêne"), encoding)
    with pytest.raises(InputError, match="CSV UTF-8"):
        read_feature_table(tmp_path / "t.csv")


@pytest.mark.parametrize("what", ["cells", "columns"])
def test_a_table_past_a_limit_is_refused(read, monkeypatch, what):
    monkeypatch.setattr(tables, f"MAX_{what.upper()}", 3)
    with pytest.raises(InputError, match=f"limited to 3 {what}"):
        read(CLEAN)


def test_columns_that_measure_nothing_are_left_out_and_named(read):
    rows = "".join(f"oak,{n * 7 % 31},{n + 5},ok,1,,{n * n}\n" for n in range(30))
    table = read("label,Object_ID,n,status,gain,blank,area\n" + rows)
    assert table.columns == ["area"]
    assert [note.split('"')[1] for note in table.notes] == ["Object_ID", "n", "status", "gain", "blank"]


def test_the_label_column_of_imagej_is_not_taken_for_classes(read):
    table = read("Label,Area\n" + "".join(f"a.tif:{n},{n * n}\n" for n in range(30)))
    assert set(table.labels) == {""}
    assert "Set `label_column`" in table.notes[0]


def test_spellings_of_a_class_become_the_most_common_one(read):
    table = read("label,a\nIntact,1\nintact ,3\nintact,5\nNot an object,9\n")
    assert table.labels.tolist() == ["intact", "intact", "intact", "not_an_object"]
    assert 'The label "Intact" was read as "intact".' in table.notes


def test_a_sample_called_like_a_total_stays(read):
    assert read("sample,a\nrex,1\nsum,3\nsum,7\n").samples.tolist() == ["rex", "sum", "sum"]


def test_a_model_gets_exactly_its_columns_even_constant_ones(read):
    table = read("B,extra,a\n1,x,2\n1,y,3\n", columns=["a", "b"])
    assert (table.columns, table.values.tolist()) == (["a", "b"], [[2, 1], [3, 1]])


@pytest.mark.parametrize(
    "options", [{"label": "typo"}, {"sample": "typo"}, {"ignore": ["typo"]}, {"columns": ["typo"]}]
)
def test_a_named_column_must_exist(read, options):
    with pytest.raises(InputError, match=r'no column "typo".*"area"'):
        read(CLEAN, **options)


def test_the_published_zooscan_export_holds_the_curated_table(real_data):
    export = read_feature_table(real_data / "zooscan/Data.txt", "Ident", "Label", ["Angle"])
    curated = read_feature_table(real_data / "zooscan/hauls.csv")
    assert export.columns == curated.columns
    assert_array_equal(export.labels, curated.labels)
    np.testing.assert_allclose(export.values, curated.values, rtol=1e-5)
