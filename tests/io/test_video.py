import av
import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose

from lvqscope.core.errors import InputError
from lvqscope.core.reading import Reading
from lvqscope.io import video
from lvqscope.io.images import FrameReader
from tests.io.reading import read_frames

COUNT = 40
VIDEOS = {
    "reordered.mp4": ("libx264", "yuv420p", {"g": "9", "bf": "3"}),
    "open groups.mp4": ("libx264", "yuv420p", {"x264-params": "keyint=9:open-gop=1:bframes=3:b-adapt=0"}),
    "reordered.avi": ("mpeg4", "yuv420p", {"g": "9", "bf": "2"}),
    "jpeg.avi": ("mjpeg", "yuvj420p", {}),
    "raw.avi": ("rawvideo", "bgr24", {}),
}


def record(folder, name):
    """A red bar starts at the column of the frame's index."""
    codec, pixel_format, options = VIDEOS[name]
    with av.open(folder / name, "w") as file:
        stream = file.add_stream(codec, 30, options=options)
        stream.width, stream.height, stream.pix_fmt = 96, 32, pixel_format
        for index in range(COUNT):
            pixels = np.full((32, 96, 3), 30, np.uint8)
            pixels[:, index : index + 16] = (250, 180, 150)
            file.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")))
        file.mux(stream.encode())
    return folder / name


@pytest.mark.parametrize("name", VIDEOS)
def test_each_frame_is_the_right_one_in_any_order(tmp_path, name):
    record(tmp_path, name)
    reader = FrameReader(tmp_path)
    refs = reader.refs(name)
    assert [(ref.page, ref.series, ref.moment) for ref in refs] == [(n + 1, name, n) for n in range(COUNT)]
    for index in [*range(COUNT), *np.random.default_rng(0).permutation(COUNT)]:
        row = reader.read(refs[index])[16]
        assert np.argmax(row[:, 1] > 0.4) == index
        assert row[index + 8, 0] > row[index + 8, 2] + 0.2


def test_going_through_a_video_decodes_each_frame_once(tmp_path, monkeypatch):
    record(tmp_path, "reordered.avi")
    skipped = []
    monkeypatch.setattr(video, "islice", lambda frames, skip, _: skipped.append(skip) or frames)
    assert len(list(read_frames(tmp_path, "reordered.avi"))) == COUNT
    assert skipped == [0] * COUNT


def test_a_video_may_be_a_sweep_of_the_focus(tmp_path):
    record(tmp_path, "raw.avi")
    assert [str(ref) for ref in FrameReader(tmp_path, Reading("focus")).refs("raw.avi")] == [
        "raw.avi, Z=1-40"
    ]


@pytest.mark.parametrize("name", VIDEOS)
@pytest.mark.parametrize("share", [0.02, 0.5, 0.85])
def test_a_video_that_is_cut_short_is_refused(tmp_path, name, share):
    path = record(tmp_path, name)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match=name):
        list(read_frames(tmp_path, name))


def test_too_long_a_video_is_refused(tmp_path, monkeypatch):
    record(tmp_path, "raw.avi")
    monkeypatch.setattr(video, "MOST_PAGES", COUNT - 1)
    with pytest.raises(InputError, match="pages or frames"):
        FrameReader(tmp_path).refs("raw.avi")


def test_a_phones_turned_video_is_read_as_opencv_reads_it(tmp_path):
    path = record(tmp_path, "reordered.mp4")
    content = bytearray(path.read_bytes())
    matrix = content.index(b"tkhd") + 44
    content[matrix : matrix + 20] = np.array([0, 2**16, 0, -(2**16), 0], ">i4").tobytes()
    path.write_bytes(content)
    expected = cv2.VideoCapture(str(path)).read()[1][..., ::-1]
    assert expected.shape == (96, 32, 3)
    assert_allclose(next(read_frames(tmp_path, path.name))[1], expected / 255, atol=0.03)
