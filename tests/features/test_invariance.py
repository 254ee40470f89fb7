"""From the crop to its features: pose, exposure and framing change them far less than another object does."""

from functools import cache

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lvqscope.core.frames import Frame
from lvqscope.detectors.interface import Examples
from lvqscope.features.extract import extract
from lvqscope.io.images import read_image
from lvqscope.presets import PRESETS
from tests.features.drawn import GRAINS, HEADS, grain, head

SCENES = {
    "sperm": (HEADS, head, {"width": 20, "acrosome": 0.7}),
    "pollen": (GRAINS, grain, {"corners": 5, "seed": 4, "stain": (0.9, 0.9, 0.6)}),
}


def features(image, preset, rules=None):
    rules, components = rules or SCENES[preset][0], {"patch", *PRESETS[preset].components}
    return extract(image, [rules.locate(image)], rules.object_length, sorted(components))


@cache
def original_and_other(preset):
    _, draw, differences = SCENES[preset]
    return features(draw(), preset), features(draw(**differences), preset)


def assert_barely_changed(preset, image, share):
    original, other = original_and_other(preset)
    for name, changed in features(image, preset).items():
        change, difference = (np.abs(each - original[name]).mean() for each in (changed, other[name]))
        assert change < share * difference, name


@pytest.mark.parametrize("preset", SCENES)
@given(angle=st.floats(0, 360), shift=st.tuples(st.floats(-12, 12), st.floats(-12, 12)))
def test_turning_and_moving(preset, angle, shift):
    assert_barely_changed(preset, SCENES[preset][1](angle, shift), 0.3)


@pytest.mark.parametrize("preset", SCENES)
@given(size=st.integers(90, 260), trim=st.integers(0, 8))
def test_cropping_differently(preset, size, trim):
    assert_barely_changed(preset, SCENES[preset][1](size=size)[trim:].copy(), 0.3)


@pytest.mark.parametrize("preset", SCENES)
@given(exponent=st.floats(-4, 5))
def test_dimming(preset, exponent):
    assert_barely_changed(preset, SCENES[preset][1]() * np.float32(10**exponent), 0.02)


@pytest.mark.parametrize("preset", SCENES)
@pytest.mark.parametrize("white", [255, 4095])
def test_rounding_to_whole_grey_levels(preset, white):
    assert_barely_changed(preset, np.rint(SCENES[preset][1]() * white), 0.3)


@pytest.mark.parametrize(("name", "preset"), [("hushem", "sperm"), ("anuka", "pollen")])
def test_a_real_object_turned_is_still_nearest_to_itself(real_data, name, preset):
    paths = sorted((real_data / name / "crops").glob("*/*"))
    crops = [read_image(path) for path in paths[:: len(paths) // 50]]
    kind = type(SCENES[preset][0])
    rules = kind.fit(Examples(lambda: map(Frame, crops), kind))

    def row(crop, angle):
        rows, columns = crop.shape[:2]
        turn = cv2.getRotationMatrix2D((columns / 2, rows / 2), angle, 1)
        turned = cv2.warpAffine(
            crop, turn, (columns, rows), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
        )
        found = features(turned, preset, rules)
        return np.hstack([found[component][0] for component in PRESETS[preset].components])

    before = np.array([row(crop, 0) for crop in crops])
    after = np.array([row(crop, 17 + 37 * number) for number, crop in enumerate(crops)])
    distances = np.linalg.norm((after[:, None] - before) / (before.std(axis=0) + 1e-6), axis=2)
    assert np.mean(distances.argmin(axis=1) == np.arange(len(crops))) >= 0.95
