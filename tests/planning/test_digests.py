import os
import time

import numpy as np
import pytest

from lvqscope.io.label_sources import label_sources
from lvqscope.planning.digests import Digests


@pytest.fixture
def later(monkeypatch):
    """As if every file were old enough to be remembered."""
    monkeypatch.setattr(time, "time_ns", lambda: 2**62)


def test_files_of_one_name_size_and_date_are_told_apart_after_their_folders_swap(tmp_path, later):
    digests = Digests()
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "1.png").write_text(name)
        os.utime(tmp_path / name / "1.png", (1, 1))
    a, b = (digests.of(tmp_path / name / "1.png") for name in "ab")
    for old, new in ("ac", "ba", "cb"):
        (tmp_path / old).rename(tmp_path / new)
    assert [digests.of(tmp_path / name / "1.png") for name in "ab"] == [b, a] != [a, b]


def test_a_settled_file_is_read_once_and_a_young_one_each_time(tmp_path, request):
    def counted(file):
        reads.append(file)

    (file := tmp_path / "file").touch()
    reads, digests = [], Digests()
    for _ in range(2):
        digests.derived(file, counted)
    request.getfixturevalue("later")
    for _ in range(2):
        digests.derived(file, counted)
    assert len(reads) == 3


def test_an_archive_counts_by_its_arrays(tmp_path):
    for name, values in {"a": [1, 2], "same": [1, 2], "other": [1, 3]}.items():
        np.savez(tmp_path / name, values=values)
    a, same, other = (Digests().of(tmp_path / f"{name}.npz") for name in ("a", "same", "other"))
    assert a == same != other


def test_labels_stand_for_their_annotations_and_the_class_list_above_them(tmp_path):
    for name in ("data.yaml", "train/labels/1.txt", "train/labels/1.png", "train/labels/results/r.json"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    sources = label_sources(tmp_path / "train/labels", without=tmp_path / "train/labels/results")
    assert set(sources.values()) == {tmp_path / "data.yaml", tmp_path / "train/labels/1.txt"}
