"""The stored arrays are a released format."""

import subprocess
import sys

import numpy as np
import pytest

from lvqscope.models.kernel.model import KernelClassifier

# Written out, and not fitted, so that a change to the names or their meaning fails here.
STORED = {
    "classes": ["a", "b"],
    "summary": '{"accuracy": 0.5}',
    "layout/names": ["size"],
    "layout/widths": [1],
    "layout/picture_rows": [0],
    "scaler/median": [3.0],
    "scaler/centre": [1.0],
    "scaler/width": [2.0],
    "scaler/mean": [0.5],
    "scaler/gain": [3.0],
    "embedding/column_weights": [0.5],
    "embedding/landmarks": [[-1.0], [1.0]],
    "embedding/landmark_codes": [0, 1],
    "embedding/coefficients": [[1.0, -1.0], [-1.0, 1.0]],
    "embedding/offsets": [0.5, 0.5],
    "appearance_axes": [[0.1]],
    "prototypes/positions": [[1.0, 0.0, 0.0], [0.0, 1.0, -1.0], [0.0, 1.0, 1.0]],
    "prototypes/codes": [0, 1, 1],
    "prototypes/axis_weights": [2.0, 2.0, 1.0],
    "prototypes/handicaps": [0.0, 0.3],
    "novelty/levels": [[0.0, 0.0, 0.0], [-1.0, 0.5, 0.0]],
    "novelty/spreads": [1.0, 2.0, 0.5],
    "novelty/quantiles": [0.0, 0.5, 0.6, 3.0],
    "novelty/limit": 0.5,
    "column_relevances": [1.0],
    "context/priors": [0.5, 0.5],
    "context/prototypes": [[1.0, 0.0], [0.0, 1.0]],
    "context/sharpness": 1.0,
    "context/weight": 0.4,
}
ARRAYS = {name: np.array(value) for name, value in STORED.items()}


def test_stored_arrays_keep_their_meaning():
    scaled = (np.arcsinh((3 - 1) / 2) - 0.5) * 3
    lead = (1 + 2 * (scaled / 2 + 1) ** 2) ** -0.5 - (1 + 2 * (scaled / 2 - 1) ** 2) ** -0.5
    distances = [
        4 * (lead - 0.5) ** 2 + (scaled / 10) ** 2,
        4 * (lead + 0.5) ** 2 + (scaled / 10 - 1) ** 2 + 0.3,
    ]
    evidence = KernelClassifier.from_arrays(ARRAYS).classify({"size": np.array([[np.nan]])})
    np.testing.assert_allclose(evidence.distances, [distances], rtol=1e-5)
    assert evidence.prototypes.tolist() == [[0, 2]]
    assert (evidence.novelty[0], evidence.far[0]) == (
        0.5,
        True,
    )  # its extremity is 2·ln(1.144² + 0.01) = 0.55


@pytest.mark.parametrize("context", [True, False])
def test_reading_and_writing_changes_nothing(context):
    arrays = {name: array for name, array in ARRAYS.items() if context or not name.startswith("context")}
    np.testing.assert_equal(KernelClassifier.from_arrays(arrays).to_arrays(), arrays)


@pytest.mark.parametrize("name", ARRAYS)
def test_a_missing_array_is_named(name):
    with pytest.raises(ValueError, match=name):
        KernelClassifier.from_arrays({key: array for key, array in ARRAYS.items() if key != name})


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("classes", [1, 2]),
        ("layout/widths", [2]),
        ("layout/picture_rows", [2]),
        ("scaler/width", [0.0]),
        ("embedding/offsets", [0.5, np.nan]),
        ("embedding/coefficients", [[1.0, -1.0]]),
        ("embedding/landmark_codes", [1, 0]),
        ("prototypes/codes", [0, 1, 2]),
    ],
)
def test_an_inconsistent_array_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        KernelClassifier.from_arrays(ARRAYS | {name: np.array(value)})


def test_applying_a_model_loads_no_heavy_library():
    code = "import sys, lvqscope.models.kernel.model; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"sklearn", "numba", "pandas"} & set(loaded.split())
