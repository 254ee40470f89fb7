"""Memory, time and the objects found, for a simulated and mostly empty slide of 2 gigapixels."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import pandas as pd
import tifffile
from imagecodecs import jpeg8_encode
from scipy.spatial import KDTree

from benchmarks.pipeline import job_costs, run_pipeline
from lvqscope.core.arrays import Array
from lvqscope.core.frames import Region
from lvqscope.core.scans import blocks

SIDE, TILE, LENGTH = 45_056, 512, 100


def main() -> None:
    rng = np.random.default_rng(0)
    seams = sorted({block.own.left for block in blocks(Region(0, 0, SIDE, SIDE), LENGTH)})[1:]
    on_seams = np.array(list(product(seams, seams)))
    on_seams[::2, 1] += 1000  # the others lie where four blocks meet
    between = np.array(list(product(range(1500, SIDE - 1500, 3000), repeat=2)))
    grains = np.vstack([on_seams, between])
    grains = grains[KDTree(grains).query(grains, 2)[0][:, 1] > 2 * LENGTH]
    with TemporaryDirectory() as name:
        (frames := Path(name, "frames")).mkdir()
        layout = {"shape": (SIDE, SIDE, 3), "dtype": np.uint8, "tile": (TILE, TILE), "bigtiff": True}
        tifffile.imwrite(
            frames / "a.tif", _tiles(grains, rng), compression="jpeg", photometric="ycbcr", **layout
        )
        run_pipeline(
            Path(name), {"datasets": {"slide": {"preset": "pollen", "frames": "frames"}}}, "--cores=1"
        )
        results = Path(name, "results", "slide")
        found = pd.read_csv(results / "objects.csv")
        distances, _ = KDTree(found.loc[found["accepted"], ["x", "y"]]).query(grains)
        print(f"{len(grains)} grains, {np.isin(grains[:, 0], seams).sum()} of them on seams.")
        print(f"{len(found)} objects; {np.sum(distances < 2)} grains have an accepted one within 2 pixels.")
        costs = job_costs(results).groupby("stage")
        print(costs.agg(jobs=("seconds", "size"), seconds=("seconds", "sum"), megabytes=("megabytes", "max")))


def _tiles(grains: Array, rng: np.random.Generator) -> Iterator[bytes]:
    glass = (rng.normal(220, 2, (TILE, TILE, 1)) + np.array([3, 0, 2])).astype(np.uint8)
    empty = jpeg8_encode(glass, level=80)
    for top, left in product(range(0, SIDE, TILE), repeat=2):
        inside = grains - (left, top)
        near, tile = inside[(np.abs(inside - TILE / 2) < TILE / 2 + LENGTH).all(axis=1)], glass.copy()
        for x, y in near.tolist():
            for shrink, colour in ((0, (150, 90, 130)), (8, (180, 130, 160))):  # a wall, and its content
                radii = (LENGTH // 2 - shrink, LENGTH // 2 - 6 - shrink)
                cv2.ellipse(tile, (x, y), radii, (left + x + top + y) % 180, 0, 360, colour, -1, cv2.LINE_AA)
        yield bytes(jpeg8_encode(tile, level=80) if len(near) else empty)


if __name__ == "__main__":
    main()
