"""What a few frames say about a data set: how long its objects are, and whether they are dark or bright."""

from collections.abc import Iterable

import numpy as np

from lvqscope.arrays import Image
from lvqscope.imaging.objects import Calibration
from lvqscope.imaging.scene import prepare_scene, to_grey
from lvqscope.imaging.seeds import find_seeds, typical_strength
from lvqscope.names import Polarity, Preset

_POLARITIES: tuple[Polarity, ...] = ("dark", "bright")


def survey_frames(
    images: Iterable[Image], preset: Preset, object_length: float | None, polarity: Polarity | None
) -> Calibration:
    """Fill in whichever of `object_length` and `polarity` is not given."""
    greys = [to_grey(image) for image in images]
    options = []
    for length in [object_length] if object_length else [12.0, 18.0, 26.0, 38.0, 56.0, 84.0, 126.0]:
        for side in [polarity] if polarity else _POLARITIES:
            strengths = np.concatenate(
                [find_seeds(prepare_scene(grey, length, side)).strengths for grey in greys]
            )
            calibration = Calibration(preset, length, side, typical_strength(strengths))
            options.append((float((strengths**3).sum()) * length, calibration))
    return max(options, key=lambda option: option[0])[1]
