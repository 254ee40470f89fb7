import numpy as np
import tifffile

from lvqscope.io.images import FrameReader
from lvqscope.io.label_pages import on_frames
from lvqscope.io.labels import read_labels


def test_labels_on_any_plane_go_to_their_stack_and_mark_each_object_once(tmp_path):
    (frames := tmp_path / "frames").mkdir()
    tifffile.imwrite(
        frames / "a.tif", np.zeros((2, 5, 99, 99), np.uint8), ome=True, metadata={"axes": "TZYX"}
    )
    rows = ["10,10,a,2", "12,11,a,4", "60,60,a,4", "10,10,b,5", "10,10,a,7", "14,10,a,7"]
    (tmp_path / "l.csv").write_text("image,x,y,label,page\n" + "".join(f"a.tif,{row}\n" for row in rows))

    def placed(marked):
        labels = on_frames(read_labels(tmp_path / "l.csv", frames, marked=marked), FrameReader(frames))
        return list(zip(labels["x"], labels["page"], strict=True))

    assert placed("some") == [(10, 1), (12, 1), (60, 1), (10, 1), (10, 6), (14, 6)]
    assert placed("all") == [(10, 1), (60, 1), (10, 1), (10, 6), (14, 6)]
