"""Working files give back exactly what was put in, in less room."""

import numpy as np
import pandas as pd
import pytest

from lvqscope.api.measuring import rounded_features
from lvqscope.api.segmenting import SegmentedFrame, columns_of
from lvqscope.core.detection import Detection
from lvqscope.core.errors import InputError
from lvqscope.core.frames import FrameRef
from lvqscope.core.rounding import FEATURE_STEPS, OUTLINE_STEP, rounded
from lvqscope.features.catalogue import COMPONENTS
from lvqscope.features.extract import extract
from lvqscope.io.archive import write_archive
from lvqscope.workfiles.feature_batch import THUMBNAILS, read_features, read_thumbnails, write_features
from lvqscope.workfiles.packed import PART, PackedArchive, write_packed
from lvqscope.workfiles.packing import FixedPoint, pack, unpack
from lvqscope.workfiles.segments import read_columns, read_outlines, read_segments, write_segments

TURN = np.linspace(0, 2 * np.pi, 64, endpoint=False)
ELLIPSE = np.c_[17 * np.cos(TURN), 9 * np.sin(TURN)]


def head(x, y):
    return Detection(x, y, 34, 18, 0, rounded((ELLIPSE + np.array([x, y])).astype(np.float32), OUTLINE_STEP))


@pytest.mark.parametrize(
    "array",
    [
        np.array([[np.nan, -np.inf], [1e-40, 3.1]], np.float32).T,
        np.array([-(2**63), 2**63 - 1]),
        np.array([True, False]),
        np.array(["é", "long"]),
        np.array([b"", b"\xff\x00\xd9"]),
        np.array(2.5),
        np.empty((0, 3)),
        np.empty((3, 0), np.int32),
    ],
    ids=repr,
)
def test_any_array_comes_back(array):
    np.testing.assert_array_equal(unpack(pack(array)), array, strict=True)


@pytest.mark.parametrize("axes", [(), (0, 1), (1, 1)])
def test_multiples_of_a_step_come_back_whatever_their_range(axes):
    rng, fixed = np.random.default_rng(0), FixedPoint(2**-5, (3, 4), axes)
    for bits in range(50):
        # Alternating extremes have the largest differences.
        values = (rng.choice([-1, 1], (40, 12)) * (2**bits - 1) * fixed.step).astype(np.float32)
        np.testing.assert_array_equal(unpack(pack(values, fixed)), values, strict=True)


def test_any_rows_of_features_are_read_from_runs_of_any_length(tmp_path):
    rng, count = np.random.default_rng(0), 3 * PART + 5
    waves = np.sin(np.arange(665) % 35 / rng.uniform(3, 9, (count, 1)), dtype=np.float32)
    rows = {
        "patch": rounded(waves, FEATURE_STEPS["patch"]),
        "table": rng.normal(size=(count, 2)).astype(np.float32),
        THUMBNAILS: np.array([b"%d" % row for row in range(count)]),
    }
    runs = np.split(np.arange(count), [3, 3, PART, 3 * PART + 1])
    columns = {"patch": COMPONENTS["patch"].columns, "table": ["a", "b"]}
    write_features(file := tmp_path / "a.npz", columns, ({n: rows[n][run] for n in rows} for run in runs))
    for slots in (np.r_[rng.integers(count, size=50), count - 1, 7, 7], np.arange(0)):
        for name, matrix in read_features(file, list(columns), slots).items():
            np.testing.assert_array_equal(matrix, rows[name][slots], strict=True)
    assert read_thumbnails(file, 2)[9] == b"%d" % (2 * PART + 9)
    assert file.stat().st_size < waves.nbytes / 20


def test_segments_come_back_frame_by_frame(tmp_path):
    frames = [
        SegmentedFrame(
            FrameRef("a.tif", page), (99, 9999), 0, 1.0, {n: head(3.1 * n, page) for n in range(k)}, 0.8
        )
        for page, k in enumerate([0, PART - 1, 0, 3], 1)
    ]
    write_segments(file := tmp_path / "a.npz", iter(frames))
    np.testing.assert_equal(read_columns(file), columns_of(frames))
    np.testing.assert_equal(columns_of(list(read_segments(file))), columns_of(frames))
    assert np.array_equal(read_outlines(file, np.array([PART]))[0], frames[3].detections[1].outline)
    assert file.stat().st_size < 150 * PART


def test_rounding_moves_no_feature_by_more_than_half_a_step_and_storing_by_nothing(tmp_path):
    pixels = np.random.default_rng(0).random((60, 90, 3), np.float32)
    given = pixels, [head(30, 30), head(60, 25)], 34, [name for name in COMPONENTS if name != "embedding"]
    exact, kept = extract(*given), rounded_features(*given)
    write_features(tmp_path / "a.npz", {}, [kept])
    np.testing.assert_equal(read_features(tmp_path / "a.npz", list(kept), np.arange(2)), kept)
    assert all(np.abs(kept[name] - exact[name]).max() <= FEATURE_STEPS[name] / 2 for name in exact)


def test_a_table_comes_back_but_not_from_an_earlier_layout(tmp_path):
    table = pd.DataFrame({"name": pd.Series(["a", "b", "a"], dtype=object), "size": [1.5, np.nan, 2]})
    write_packed(tmp_path / "new.npz", {"table": table})
    with PackedArchive(tmp_path / "new.npz") as archive:
        pd.testing.assert_frame_equal(archive.table("table"), table)
    write_archive(tmp_path / "old.npz", {"table": table})
    with pytest.raises(InputError, match=r"old\.npz is from an earlier lvqscope"):
        PackedArchive(tmp_path / "old.npz")
