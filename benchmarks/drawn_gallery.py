"""A simulated gallery of any size for the labelling page, made without the pipeline, and a server for it."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self

import cv2
import numpy as np
import pandas as pd

from lvqscope.api.detecting import Detectors
from lvqscope.api.series import stills
from lvqscope.core.arrays import Array, Features
from lvqscope.core.detection import Detection, Mark
from lvqscope.core.frames import Frame, FrameRef
from lvqscope.core.outlines import outline_of_mark
from lvqscope.detectors.interface import Detector, Examples
from lvqscope.io.csv_out import write_csv
from lvqscope.io.pictures import jpeg
from lvqscope.ui.page.desk import Project
from lvqscope.ui.page.gallery import Frames, Gallery
from lvqscope.ui.page.records import Files
from lvqscope.ui.page.server import serve

_CELL = 128
_GRID = (8, 10)  # so a frame has 1280 × 1024 pixels
_PER_FRAME = _GRID[0] * _GRID[1]
CLASSES = ("round", "oval", "long")
_WIDTHS = (36, 26, 16)
_LENGTH = 40
SAMPLES = ("Boar 2", "Boar 10")


@dataclass(frozen=True)
class _Circles(Detector):
    """It only serves to outline what is added."""

    @classmethod
    def fit(cls, examples: Examples) -> Self:
        raise NotImplementedError

    def detect(self, frame: Frame) -> list[Detection]:
        raise NotImplementedError


def true_labels(size: int) -> Array:
    return np.array(CLASSES)[_codes(size)]


def write_true_labels(folder: Path, objects: pd.DataFrame, count: int) -> None:
    """As if so many had been given on the page."""
    labels = objects[["image", "page", "x", "y"]].assign(label=true_labels(len(objects)), chosen="uncertain")
    write_csv(labels.sample(count, random_state=0), files_in(folder).labels)


def drawn_gallery(folder: Path, size: int, columns: int) -> Gallery:
    """Ellipses of three shapes, with features from three overlapping clouds. All frames are one picture."""
    rng = np.random.default_rng(0)
    frames, cells = np.divmod(np.arange(size), _PER_FRAME)
    objects = pd.DataFrame(
        {
            "object_id": [f"{frame}.png#{cell + 1}" for frame, cell in zip(frames, cells, strict=True)],
            "sample": np.array(SAMPLES)[frames % len(SAMPLES)],
            "image": [f"{frame}.png" for frame in frames],
            "page": 1,
            "x": (cells % _GRID[1] + 0.5) * _CELL,
            "y": (cells // _GRID[1] + 0.5) * _CELL,
            "length": float(_LENGTH),
            "width": np.array(_WIDTHS, dtype=float)[_codes(size)],
            "angle": 0.0,
            "accepted": True,
            "reason": "",
            **stills(size),
        }
    )
    frame = _draw(objects[:_PER_FRAME], rng)
    if not folder.exists():
        folder.mkdir(parents=True)
        cv2.imwrite(str(folder / "0.png"), frame)
        for name in objects["image"].unique()[1:]:
            (folder / name).hardlink_to(folder / "0.png")

    values = rng.standard_normal((size, columns), dtype=np.float32)
    values[:, :9] += 2 * (np.arange(9) % 3 == _codes(size)[:, None])

    centres = objects[:_PER_FRAME][["x", "y"]].to_numpy().tolist()
    thumbnails = [jpeg(cv2.getRectSubPix(frame, (72, 48), centre)) for centre in centres]

    def thumbnail(row: int) -> bytes:
        return thumbnails[row % _PER_FRAME]

    def features(rows: Array) -> Features:
        return {"drawn": values[rows]}

    return Gallery("drawn", objects, objects[:0], features, {}, folder, thumbnail, 0, frames=_frames(objects))


def files_in(folder: Path) -> Files:
    return Files(*(folder / f"{name}.csv" for name in Files._fields))


def project_of(gallery: Gallery, folder: Path) -> Project:
    """There is no pipeline behind it, so an update changes nothing."""
    return Project(files_in(folder), lambda _: gallery, lambda _: "")


def _frames(objects: pd.DataFrame) -> Frames:
    @lru_cache  # like a run's stored outlines
    def detected(frame: FrameRef) -> list[Detection]:
        first = int(Path(frame.image).stem) * _PER_FRAME
        return [
            Detection(x, y, _LENGTH, width, 0, outline_of_mark(Mark(x, y, (_LENGTH, width)), _LENGTH))
            for x, y, width in objects[first : first + _PER_FRAME][["x", "y", "width"]].to_numpy().tolist()
        ]

    images = objects[["image", "page", "sample"]].drop_duplicates(ignore_index=True)
    images = images.assign(axes="", pixel_size=0.5, rows=_GRID[0] * _CELL, columns=_GRID[1] * _CELL)
    return Frames(images, detected, Detectors(_Circles(_LENGTH, "dark"), "rules"), None)


@dataclass(frozen=True)
class Server:
    address: str
    process: subprocess.Popen[str]


@contextmanager
def served(folder: Path, size: int, columns: int, port: int = 0) -> Iterator[Server]:
    """The page for a drawn gallery, in a process of its own. Labels go to labels.csv in `folder`."""
    command = [sys.executable, "-m", __name__, *map(str, (folder, size, columns, port))]
    with subprocess.Popen(
        command, cwd=Path(__file__).parents[1], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            assert process.stdout
            yield Server(process.stdout.readline().split()[-1], process)
        finally:
            process.kill()


def _codes(size: int) -> Array:
    return np.arange(size) % _PER_FRAME % len(CLASSES)


def _draw(objects: pd.DataFrame, rng: np.random.Generator) -> Array:
    frame = np.full(np.multiply(_GRID, _CELL), 180, np.uint8)
    for x, y, width in objects[["x", "y", "width"]].to_numpy(int).tolist():
        cv2.ellipse(frame, (x, y), (_LENGTH // 2, width // 2), 0, 0, 360, (60,), -1, cv2.LINE_AA)
    return frame + rng.integers(20, size=frame.shape, dtype=np.uint8)


if __name__ == "__main__":
    root, (size, columns, port) = Path(sys.argv[1]), map(int, sys.argv[2:])
    serve(project_of(drawn_gallery(root / "frames", size, columns), root), False, port, False, CLASSES)
