"""Time `analyse` on one simulated frame of 100 heads and on one of 1,000: warm, on one thread."""

import time
from timeit import repeat

import cv2
import numpy as np
import yaml
from threadpoolctl import threadpool_limits

import lvqscope
from benchmarks.pipeline import FOLDER, run_pipeline
from lvqscope.core.arrays import Array
from lvqscope.paths import RESOURCES
from lvqscope.simulation.sperm import draw_frame, sample_labels

_MODEL = "results/boar/model.npz"


def frame_of(heads: int) -> Array:
    """1280×1024 for 100 heads, and as crowded for more."""
    description = yaml.safe_load((RESOURCES / "sperm.yaml").read_bytes())
    zoom, rng = (heads / 100) ** 0.5, np.random.default_rng(heads)
    description["frame"] |= {"width": round(1280 * zoom), "height": round(1024 * zoom), "specks": 0.8 * heads}
    return draw_frame(description, sample_labels(description, heads, 0.5, rng), 1.0, rng)[0]


def main() -> None:
    run_pipeline(FOLDER / "analyse", {"datasets": {"boar": {"preset": "sperm", "simulate": 1}}}, _MODEL)
    model = lvqscope.load_model(FOLDER / "analyse" / _MODEL)
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        for frame in map(frame_of, (100, 1000)):
            found = model.analyse(frame)["accepted"].sum()
            seconds = repeat(lambda frame=frame: model.analyse(frame), timer=time.process_time, number=1)
            print(f"{frame.shape[1]}×{frame.shape[0]}, {found} heads: {1000 * np.median(seconds):.0f} ms")


if __name__ == "__main__":
    main()
