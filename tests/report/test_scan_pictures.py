import cv2
import numpy as np

from lvqscope.core.reading import Reading
from lvqscope.stages import draw_objects as stage
from tests.report.made_up import scan_with


def test_a_scans_overlay_is_reduced_and_its_crops_are_not(tmp_path, monkeypatch):
    store = scan_with([(5000, 300, "")], tmp_path)
    store.by_image = lambda found: [(found, store.outlines(found))]
    monkeypatch.setattr(stage, "StoredObjects", lambda *files, **more: store)
    monkeypatch.setattr(stage, "_SCAN_OVERLAY", 3500)
    monkeypatch.setattr(stage, "is_scan", lambda whole: True)
    to = tmp_path / "pictures"
    stage.draw_objects(
        index=to,
        segments=[],
        to_contents=to / "c",
        folder=tmp_path,
        source="frames",
        pictures=["overlays", "crops"],
        reading=Reading(),
    )
    overlay = cv2.imread(str(to / "overlays/scan.png.jpg")).astype(int)
    assert overlay.shape[:2] == (300, 3500)
    assert np.allclose(np.argwhere(np.ptp(overlay, axis=2) > 40).mean(axis=0), (150, 2500), atol=1)
    (crop,) = to.glob("crops/*/*.png")
    assert 650 < (cv2.imread(str(crop), cv2.IMREAD_GRAYSCALE) == 255).sum() < 760  # a disc of radius 15
