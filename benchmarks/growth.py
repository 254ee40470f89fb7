"""Time `lvqscope run` on a video, a scan and marked frames, at the usual size and at ten times that."""

import argparse
import resource
import shutil
from collections.abc import Iterator
from itertools import cycle, islice, product
from pathlib import Path
from typing import Any

import av
import numpy as np
import pandas as pd
import tifffile
from imagecodecs import jpeg8_decode, jpeg8_encode

from benchmarks.pipeline import FOLDER, job_costs, run_pipeline
from benchmarks.real_data import DATA

_VIDEO_FRAMES, _MARKED_FRAMES, _TILE = 90, 4, 512


def video(folder: Path, times: int) -> dict[str, Any]:
    """The real video, played forth and back."""
    with av.open(DATA / "forms" / "video.mp4") as real:
        forth = [frame.to_ndarray(format="rgb24") for frame in real.decode(video=0)]
    with av.open(folder / "frames" / "a.mp4", "w") as file:
        stream = file.add_stream("mpeg4", rate=30, width=forth[0].shape[1], height=forth[0].shape[0])
        stream.bit_rate = 4_000_000
        for pixels in islice(cycle(forth + forth[::-1]), times * _VIDEO_FRAMES):
            file.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="rgb24")))
        file.mux(stream.encode())
    return {"preset": "sperm", "frames": "frames"}


def scan(folder: Path, times: int) -> dict[str, Any]:
    """Copies of the real scan below one another, as a TIFF of JPEG tiles."""
    pixels = jpeg8_decode((DATA / "forms" / "scan.jpg").read_bytes())
    rows, columns, _ = pixels.shape
    corners = product(range(0, rows, _TILE), range(0, columns, _TILE))
    tiles = [np.ascontiguousarray(pixels[y : y + _TILE, x : x + _TILE]) for y, x in corners]
    encoded: Iterator[bytes] = iter([bytes(jpeg8_encode(tile, level=90)) for tile in tiles] * times)
    layout = {"shape": (times * rows, columns, 3), "dtype": np.uint8, "tile": (_TILE, _TILE)}
    tifffile.imwrite(folder / "frames" / "a.tif", encoded, compression="jpeg", photometric="ycbcr", **layout)
    return {"preset": "pollen", "frames": "frames"}


def marks(folder: Path, times: int) -> dict[str, Any]:
    """Frames of `bull` with the publisher's centres, which teach a detector."""
    truth = pd.read_csv(DATA / "bull" / "truth.csv")
    images = truth["image"].unique()[: times * _MARKED_FRAMES]
    truth[truth["image"].isin(images)].to_csv(folder / "marks.csv", index=False)
    for image in images:
        shutil.copy(DATA / "bull" / "frames" / image, folder / "frames")
    return {"preset": "sperm", "frames": "frames", "labels": "marks.csv", "marked": "all"}


WORK = {work.__name__: work for work in (video, scan, marks)}


def measure(name: str, times: int) -> None:
    shutil.rmtree(folder := FOLDER / f"{name}{times}", ignore_errors=True)
    (folder / "frames").mkdir(parents=True)
    config, before = {"datasets": {name: WORK[name](folder, times)}}, _processor_seconds()
    run_pipeline(folder, config, "--cores=1")
    seconds, costs = _processor_seconds() - before, job_costs(folder / "results")
    objects = pd.read_csv(folder / "results" / name / "images.csv")["accepted"].sum()
    print(f"{name} × {times}: {objects:,} objects, {seconds:.0f} s, {costs['megabytes'].max()} MB at most")
    stages = costs.groupby("stage")["seconds"].sum().nlargest(5)
    print("   ", ", ".join(f"{stage} {spent:.1f} s" for stage, spent in stages.items()), flush=True)


def _processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", nargs="*", default=list(WORK), help=", ".join(WORK))
    for name, times in product(parser.parse_args().work, (1, 10)):
        measure(name, times)


if __name__ == "__main__":
    main()
