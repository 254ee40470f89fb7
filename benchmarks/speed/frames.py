"""From a decoded 1280×1024 frame to the 19×35 patches of its heads, against a short scikit-image script.

The script is told the polarity and the head length, and is spared the slow ways to do its steps: it estimates
the background on a small copy, and warps each head once. It neither splits heads nor finds their front.
We are told nothing, so our time includes the survey, which a data set needs once. The second race spreads it
over as many frames as the whole set has.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from skimage import color, filters, measure, morphology, transform

from benchmarks.real_data import DATA
from benchmarks.segmentation import HEAD_LENGTHS, read_truth, score
from benchmarks.speed.race import Race, in_turns, side
from lvqscope.core.arrays import Array, Image
from lvqscope.core.frames import Frame
from lvqscope.detectors.heads.rules import HeadRules
from lvqscope.detectors.interface import Examples
from lvqscope.features.extract import extract
from lvqscope.io.folders import survey_images
from lvqscope.io.images import read_image
from lvqscope.io.listing import list_images

_SET = "stained"
_STEP = 18
_LENGTH = HEAD_LENGTHS[_SET]
_ROWS, _COLUMNS = 19, 35

Heads = tuple[list[tuple[float, float]], Array]
"""Positions and patches."""


def races() -> Iterator[Race]:
    folder = DATA / _SET / "frames"
    if not folder.is_dir():
        return
    names = list_images(folder)[::_STEP]
    frames = {Path(name).name: read_image(folder / name) for name in names}
    surveyed = [Frame(frames[Path(name).name]) for name in survey_images(names, "frames")]

    def survey() -> HeadRules:
        return HeadRules.fit(Examples(lambda: iter(surveyed), HeadRules))

    rules = survey()

    def ours() -> list[Heads]:
        return [_our_heads(frame, rules) for frame in frames.values()]

    def peer() -> list[Heads]:
        return [_script_heads(frame) for frame in frames.values()]

    def f1(results: list[Heads]) -> float:
        rows = [(name, *xy) for name, (positions, _) in zip(frames, results, strict=True) for xy in positions]
        objects = pd.DataFrame(rows, columns=["image", "x", "y"]).assign(accepted=True)
        return score(_SET, objects, read_truth(_SET, _STEP).drop(columns="angle"))["f1"]

    our_f1, peer_f1 = f1(ours()), f1(peer())
    survey_seconds, our_seconds, peer_seconds = in_turns(side(survey), side(ours), side(peer))
    for count in (len(frames), len(list_images(folder))):
        yield Race(
            work=f"Frame to 19×35 patches, 1280×1024, with the survey's share of {count} frames",
            peer="a scikit-image script",
            our_seconds=our_seconds / len(frames) + survey_seconds / count,
            peer_seconds=peer_seconds / len(frames),
            target=3,
            agreement=f"F1 {our_f1:.3f} against {peer_f1:.3f} on {len(frames)} real frames",
            agrees=our_f1 >= peer_f1 - 0.01,
        )


def _our_heads(frame: Image, rules: HeadRules) -> Heads:
    heads = [found for found in rules.detect(Frame(frame)) if found.accepted]
    return [(head.x, head.y) for head in heads], extract(frame, heads, rules.object_length, ["patch"])[
        "patch"
    ]


def _script_heads(frame: Image) -> Heads:
    grey = color.rgb2gray(frame)
    background = filters.gaussian(grey[::8, ::8], sigma=2 * _LENGTH / 8)
    signal = transform.resize(background, grey.shape, order=1) - grey
    mask = morphology.opening(
        signal > filters.threshold_otsu(signal), morphology.disk(5, decomposition="sequence")
    )
    heads = [head for head in measure.regionprops(measure.label(mask)) if 0.2 < head.area / _LENGTH**2 < 0.9]
    patches = np.empty((len(heads), _ROWS * _COLUMNS))
    for row, head in enumerate(heads):
        to_frame = transform.AffineTransform(translation=(-(_COLUMNS - 1) / 2, -(_ROWS - 1) / 2))
        to_frame += transform.AffineTransform(
            scale=(head.axis_major_length / _COLUMNS, head.axis_minor_length / _ROWS),
            rotation=np.pi / 2 - head.orientation,
            translation=head.centroid[::-1],
        )
        patch = transform.warp(grey, to_frame, output_shape=(_ROWS, _COLUMNS), clip=False).ravel()
        patches[row] = (patch - patch.mean()) / patch.std()
    return [head.centroid[::-1] for head in heads], patches
