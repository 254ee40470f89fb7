"""A frame that is taken for a scan gives what it gives whole."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose
from scipy.spatial import KDTree

import lvqscope
from lvqscope.api.detecting import Detectors
from lvqscope.api.scans import marked_pieces, outlines_at, segment_in_blocks
from lvqscope.core import scans
from lvqscope.core.detection import Mark
from lvqscope.core.frames import FrameRef
from lvqscope.core.outlines import measure, moved, outline_of_mark
from lvqscope.core.reading import Reading
from lvqscope.core.scans import LazyFrame
from lvqscope.detectors.interface import Detector
from lvqscope.detectors.rejection import AT_BORDER
from lvqscope.io import survey_frames
from lvqscope.io.images import FrameReader
from lvqscope.planning import headers
from lvqscope.planning.config import parse_config
from lvqscope.planning.digests import Digests
from lvqscope.planning.plan import plan_dataset, save_plan
from lvqscope.stages.segment_batch import segment_batch
from lvqscope.stages.segment_share import segment_share
from lvqscope.workfiles.detectors import write_detectors
from lvqscope.workfiles.segments import read_columns

MODEL = Path(__file__).parents[1] / "released/format1/pollen.npz"
GRAINS = [(x, y) for x in range(100, 900, 100) for y in range(100, 600, 100)]  # many on the seams
CUT = (300, 2)


def slide(grains, shape=(600, 900)):
    rng = np.random.default_rng(0)
    image = np.full((*shape, 3), 220, np.uint8)
    for centre in grains:
        cv2.ellipse(image, centre, (18, 15), rng.uniform(0, 180), 0, 360, (150, 90, 130), -1, cv2.LINE_AA)
    return np.clip(image + rng.normal(0, 2, image.shape), 0, 255).astype(np.uint8)


@pytest.fixture
def file(tmp_path):
    (tmp_path / "frames").mkdir()
    path = tmp_path / "frames/a.ome.tif"
    tifffile.imwrite(path, slide([*GRAINS, CUT]), tile=(128, 128), metadata={"PhysicalSizeX": 0.5})
    return path


def in_blocks(monkeypatch):
    monkeypatch.setattr(scans, "SCAN_MEGAPIXELS", 0.1)
    monkeypatch.setattr(scans, "_BLOCK", 300)


def test_blocks_give_the_whole_frames_objects_sizes_and_answers(file, monkeypatch):
    model = lvqscope.load_model(MODEL)
    whole = model.analyse(file, object_length=36)
    in_blocks(monkeypatch)
    tiled = model.analyse(file, object_length=36)
    assert len(tiled) == len(whole)
    tiled = tiled.iloc[KDTree(tiled[["x", "y"]]).query(whole[["x", "y"]])[1]]
    assert tiled["reason"].tolist() == whole["reason"].tolist() == [AT_BORDER] + [""] * len(GRAINS)
    assert_allclose(tiled[["x", "y", "length"]], whole[["x", "y", "length"]], atol=1)
    assert_allclose(tiled["length_um"], 0.5 * tiled["length"])
    assert tiled["predicted"][1:].tolist() == whole["predicted"][1:].tolist()


@pytest.mark.parametrize("as_scan", [False, True])
def test_what_a_field_stop_hides_is_not_examined(as_scan, monkeypatch):
    if as_scan:
        in_blocks(monkeypatch)
    detector, image = (
        lvqscope.load_model(MODEL).detector.at_length(36),
        slide(GRAINS, (600, 600)) / np.float32(255),
    )

    def lit(pixels):
        return segment_in_blocks(FrameRef("a"), LazyFrame.of(pixels), detector, "frames").lit

    field = cv2.circle(np.zeros_like(image), (300, 300), 298, (1, 1, 1), -1)
    assert lit(image) == 1 and lit(image * field) == pytest.approx(np.pi * 298**2 / 600**2, abs=0.015)
    if as_scan:  # the first blocks are wholly black
        assert lit(image * (np.arange(600) >= 450)[:, None]) == pytest.approx(0.25, abs=0.01)


@dataclass(frozen=True)
class Biased(Detector):
    """Places each spot a pixel too near to the middle of what it is shown, or too far from it."""

    bias: float = 0

    @classmethod
    def fit(cls, examples):
        raise NotImplementedError

    def detect(self, frame):
        spots = np.argwhere(frame.pixels)[:, ::-1]
        shifts = self.bias * np.sign(spots - np.array(frame.pixels.shape[::-1]) / 2)
        shapes = [measure(outline_of_mark(Mark(*spot), 20)) for spot in spots]
        return [moved(shape, *shift) for shape, shift in zip(shapes, shifts, strict=True)]


@pytest.mark.parametrize("bias", [-1, 1])
def test_an_object_that_both_blocks_claim_or_disown_is_there_once(monkeypatch, bias):
    in_blocks(monkeypatch)
    pixels = np.zeros((600, 600), np.float32)
    spots = [(300, 100), (100, 300), (300, 300), (310, 400), (288, 400)]
    pixels[tuple(np.transpose(spots))[::-1]] = 1
    found = segment_in_blocks(FrameRef(""), LazyFrame.of(pixels), Biased(20, "dark", bias=bias), "frames")
    distances, nearest = KDTree(spots).query([(one.x, one.y) for one in found.accepted])
    assert sorted(nearest) == [0, 1, 2, 3, 4] and distances.max() < 1.5


def test_jobs_that_share_a_scan_give_what_one_job_gives(file, tmp_path, monkeypatch):
    in_blocks(monkeypatch)
    write_detectors(tmp_path / "d.npz", Detectors(lvqscope.load_model(MODEL).detector.at_length(36), "rules"))
    job = {
        "detectors": tmp_path / "d.npz",
        "folder": file.parent,
        "images": [file.name],
        "reading": Reading(),
    }
    shares = [tmp_path / f"{share}.npz" for share in range(7)]  # one more than there are blocks
    for share, path in enumerate(shares):
        segment_share(**job, to_blocks=path, share=share, shares=len(shares))
    for name, given in (("joined.npz", shares), ("alone.npz", ())):
        segment_batch(
            **job, shares=given, to_segments=tmp_path / name, source="frames", mask_folder=None, masks={}
        )
    objects, frames = read_columns(tmp_path / "joined.npz")
    np.testing.assert_equal((objects, frames), read_columns(tmp_path / "alone.npz"))
    assert (len(objects["x"]), *frames["rows"], *frames["columns"]) == (len(GRAINS) + 1, 600, 900)


def test_the_plan_gives_a_large_file_its_own_jobs_and_opens_it_once(file, tmp_path, monkeypatch):
    monkeypatch.setattr(headers, "_MEGAPIXELS_PER_SHARE", 0.2)
    monkeypatch.setattr(headers, "_SMALLEST_LARGE_FILE", 1000)
    tifffile.imwrite(file.with_name("b.tif"), slide([], (60, 60)))
    entry = {"preset": "pollen", "frames": file.parent}
    dataset = parse_config({"results": tmp_path / "out", "datasets": {"d": entry}}).datasets["d"]
    plan = plan_dataset(dataset, Digests())
    assert [(images, plan.shares.get(batch)) for batch, images in plan.batches.items()] == [
        (["b.tif"], None),
        ([file.name], 3),
    ]
    save_plan(dataset, plan)
    monkeypatch.delattr(headers, "_megapixels")
    assert plan_dataset(dataset, Digests()) == plan


def test_the_survey_looks_where_a_nearly_empty_slide_has_objects(tmp_path, monkeypatch):
    in_blocks(monkeypatch)
    monkeypatch.setattr(survey_frames, "_WINDOW", 100)
    grains = [(50, 550), (850, 50), (750, 450)]
    tifffile.imwrite(tmp_path / "a.tif", cv2.GaussianBlur(slide(grains), (0, 0), 1))
    windows = [ref.region for ref in survey_frames.survey_frames(FrameReader(tmp_path), ["a.tif"])]
    assert len(windows) == 12 and all(any(one.holds(*grain) for one in windows) for grain in grains)


def test_marks_on_a_scan_are_traced_and_taught_where_they_lie(file, monkeypatch):
    in_blocks(monkeypatch)
    monkeypatch.setattr("lvqscope.api.scans._MARKED_PIECE", 450)
    reader, ref = FrameReader(file.parent), FrameRef(file.name)
    marks = [Mark(804, 497), Mark(103, 102), Mark(602, 303)]
    traced = outlines_at(reader.lazy(ref), marks, [], lvqscope.load_model(MODEL).detector.at_length(36))
    assert_allclose([(one.x, one.y) for one in traced], [(800, 500), (100, 100), (600, 300)], atol=1)
    pieces = [piece for _, piece in marked_pieces(reader, ref, marks)]
    greens = [piece.read()[round(mark.y), round(mark.x), 1] for piece in pieces for mark in piece.marks]
    assert len(pieces) == 4 and greens == pytest.approx([90 / 255] * 3, abs=0.03)


def test_the_palynomorphs_of_a_real_focus_stack_are_found_once(real_data):
    found = lvqscope.find_objects(real_data / "forms/focus.tif", "pollen")
    near = KDTree(found[["x", "y"]]).query_ball_point([(734, 914), (1387, 834)], 50)
    assert [found["reason"][rows].tolist() for rows in near] == [[""], [AT_BORDER]]
