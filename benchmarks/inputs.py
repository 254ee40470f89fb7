"""How long the largest inputs take to read, on generated files."""

import resource
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import numpy as np
import pandas as pd

from lvqscope.evaluation.matching import match_labels
from lvqscope.io.csv_out import write_csv
from lvqscope.io.feature_table import read_feature_table
from lvqscope.io.labels import read_labels
from lvqscope.io.listing import list_images

ROWS = 1_000_000
Result = TypeVar("Result")


def main() -> None:
    rng = np.random.default_rng(0)
    print("| Work | CPU seconds | Peak memory so far, GB |\n|---|---|---|")
    with TemporaryDirectory() as folder:
        _labels(Path(folder), rng)
        _feature_table(Path(folder) / "features.csv", rng)


def _labels(folder: Path, rng: np.random.Generator) -> None:
    frames, file = folder / "frames", folder / "labels.csv"
    frames.mkdir()
    for number in range(10_000):
        (frames / f"{number}.png").touch()
    images = _timed("List 10,000 images", lambda: list_images(frames))
    objects = pd.DataFrame(rng.uniform(0, 1024, (ROWS, 2)).round(2), columns=["x", "y"]).assign(
        image=images * (ROWS // len(images)), page=1, length=35, width=18, angle=0, accepted=True, reason=""
    )
    write_csv(objects[["image", "x", "y"]].assign(label=rng.choice(["intact", "damaged"], ROWS)), file)
    labels = _timed("Read a million labels", lambda: read_labels(file, frames))
    _timed("Match them to a million objects", lambda: match_labels(objects, labels))


def _feature_table(path: Path, rng: np.random.Generator) -> None:
    block = pd.DataFrame(rng.normal(100, 30, (1000, 40)).round(4)).add_prefix("feature ")
    header, rows = block.assign(label="oak", sample="007").to_csv(index=False).split("\n", 1)
    with path.open("w", encoding="utf-8") as file:
        file.writelines([header, "\n", *[rows] * (ROWS // len(block))])
    _timed("Read a CSV table of a million rows and 40 features", lambda: read_feature_table(path))


def _timed(work: str, run: Callable[[], Result]) -> Result:
    start = time.process_time()
    result = run()
    peak_kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"| {work} | {time.process_time() - start:.2f} | {peak_kilobytes / 1e6:.1f} |")
    return result


if __name__ == "__main__":
    main()
