"""Fit sklvq models in an environment of their own: sklvq runs only with older NumPy and scikit-learn.

`fit_sklvq` starts this same file as a script in that environment, so it imports nothing of lvqscope.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

_PACKAGES = ("sklvq==0.1.2", "numpy==1.23.5", "scipy==1.10.1", "scikit-learn==1.5.2")


@dataclass(frozen=True)
class PeerFit:
    seconds: float
    """Processor time of `fit` alone, on one thread."""
    predictions: np.ndarray
    prototypes: np.ndarray


def fit_sklvq(
    model: str, settings: Sequence[Mapping[str, Any]], X: np.ndarray, y: np.ndarray, X_test: np.ndarray
) -> list[PeerFit]:
    """Fit `sklvq.<model>(**setting)` for each setting and predict `X_test`. Lists become arrays."""
    with tempfile.TemporaryDirectory() as folder:
        np.savez(Path(folder) / "data.npz", X=X.astype(np.float64), y=y, X_test=X_test.astype(np.float64))
        command = ["uv", "run", "--quiet", "--no-project", "--python", "3.11"]
        command += [f"--with={package}" for package in _PACKAGES]
        command += ["python", "-I", __file__, model, json.dumps(list(settings))]
        one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        subprocess.run(command, cwd=folder, env=os.environ | one_thread, check=True)
        fits = []
        for index in range(len(settings)):
            with np.load(Path(folder) / f"fit{index}.npz") as fit:
                fits.append(PeerFit(float(fit["seconds"]), fit["predictions"], fit["prototypes"]))
        return fits


def _with_arrays(setting: dict[str, Any]) -> dict[str, Any]:
    return {name: np.array(value) if isinstance(value, list) else value for name, value in setting.items()}


def _fit_here(model: str, settings: str) -> None:
    import sklvq

    data = dict(np.load("data.npz"))
    for index, setting in enumerate(json.loads(settings, object_hook=_with_arrays)):
        peer = getattr(sklvq, model)(**setting)
        start = time.process_time()
        peer.fit(data["X"], data["y"])
        seconds = time.process_time() - start
        predictions = peer.predict(data["X_test"])
        np.savez(f"fit{index}.npz", seconds=seconds, predictions=predictions, prototypes=peer.prototypes_)


if __name__ == "__main__":
    _fit_here(*sys.argv[1:])
