"""Run 10,000 simulated frames with a million labelled heads, and report each stage's time and memory."""

import argparse
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from benchmarks.pipeline import FOLDER, job_costs, run_pipeline
from lvqscope.simulation.simulate import simulate

_TILES = (2, 3)  # of about 19 heads each
_FRAMES_PER_SAMPLE = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=10_000)
    options = parser.parse_args()
    folder = FOLDER / f"scale{options.frames}"
    if not folder.exists():
        write_mosaics(folder, options.frames)
    dataset = {"preset": "sperm", "frames": "frames", "labels": "labels.csv", "object_length": 35}
    config = {"datasets": {"big": dataset}}
    before = run_pipeline(folder, config, "--dry-run")
    run_pipeline(folder, config)
    after = run_pipeline(folder, config, "--dry-run")

    results = folder / "results"
    objects = pd.read_csv(results / "big" / "images.csv")["accepted"].sum()
    disk = sum(file.stat().st_size for file in results.rglob("*"))
    print(f"{options.frames:,} frames, {objects:,} objects, {disk / 1e9:.1f} GB of results in {folder}")
    print(f"Dry run: {before:.1f} s before, {after:.1f} s after")
    print(f"Report: {(results / 'report.html').stat().st_size / 1e6:.1f} MB")
    print(job_costs(results).groupby("stage").agg({"seconds": "sum", "megabytes": "max"}).round(1))


def write_mosaics(folder: Path, count: int) -> None:
    """Frames tiled from a few simulated ones. That is quick, but makes their accuracy meaningless."""
    simulate("sperm", folder / "tiles", seed=0, scale=2)
    tiles = [
        (cv2.imread(str(folder / "tiles" / "frames" / image), cv2.IMREAD_GRAYSCALE), labels)
        for image, labels in pd.read_csv(folder / "tiles" / "labels.csv").groupby("image")
    ]
    height, width = tiles[0][0].shape
    rng = np.random.default_rng(0)
    with (folder / "labels.csv").open("w", encoding="utf-8") as file:
        file.write("image,x,y,label\n")
        for frame in range(count):
            name = f"sample{frame // _FRAMES_PER_SAMPLE:04}/{frame}.jpg"
            mosaic = np.empty((_TILES[0] * height, _TILES[1] * width), dtype=np.uint8)
            for row, column in np.ndindex(_TILES):
                picture, labels = tiles[rng.integers(len(tiles))]
                top, left = row * height, column * width
                mosaic[top : top + height, left : left + width] = picture
                clicks = zip(labels["x"] + left, labels["y"] + top, labels["label"], strict=True)
                file.writelines(f"{name},{x},{y},{label}\n" for x, y, label in clicks)
            (folder / "frames" / name).parent.mkdir(parents=True, exist_ok=True)
            cv2.imwrite(str(folder / "frames" / name), mosaic, [cv2.IMWRITE_JPEG_QUALITY, 85])


if __name__ == "__main__":
    main()
