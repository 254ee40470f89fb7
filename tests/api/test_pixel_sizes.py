"""Files that state their pixel size."""

import pytest

from lvqscope.api.object_tables import object_tables
from lvqscope.api.segmenting import SegmentedFrame, columns_of
from lvqscope.core.errors import InputError
from lvqscope.core.frames import FrameRef


def tables(sizes, **settings):
    refs = [FrameRef(f"{size}.tif", pixel_size=size) for size in sizes]
    frames = [SegmentedFrame(ref, (60, 80), index, 1.0, {}) for index, ref in enumerate(refs)]
    return object_tables([columns_of(frames)], "frames", "all", **settings)


def test_two_magnifications_in_a_data_set_are_refused_with_a_file_of_each():
    with pytest.raises(InputError, match=r"0\.2\.tif \(page 1\) has 0\.2 µm a pixel, but 0\.5\.tif"):
        tables([0.21, 0.5, None, 0.2])


@pytest.mark.parametrize(("sizes", "given"), [([0.2, 0.21], None), ([0.2, None], None), ([0.2, 0.5], 0.3)])
def test_one_magnification_passes(sizes, given):
    assert len(tables(sizes, pixel_size=given)[1]) == 2
