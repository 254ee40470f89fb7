import cv2
import numpy as np
import pandas as pd
import pytest
from scipy.special import ellipe

from lvqscope.api.segmenting import SegmentedFrame, columns_of
from lvqscope.core.detection import Mark
from lvqscope.core.frames import FrameRef
from lvqscope.core.outlines import axes, measure, outline_of_mark
from lvqscope.quantify.acrosome import measure_acrosomes, shown_acrosomes
from lvqscope.quantify.morphometry import measure_objects, summarise_measures


def test_area_and_perimeter_are_an_ellipses_and_end_at_the_frames_border():
    shapes = [measure(outline_of_mark(Mark(x, 50, (80, 40)), 0)) for x in (100, -0.5)]
    objects, _ = columns_of([SegmentedFrame(FrameRef(""), (100, 200), 0, 1.0, dict(enumerate(shapes)))])
    assert objects["area"] == pytest.approx([800 * np.pi, 400 * np.pi], rel=0.003)
    assert objects["perimeter"][0] == pytest.approx(160 * ellipe(0.75), rel=0.003)
    mask = cv2.ellipse(np.zeros((999, 999), np.uint8), (500, 500), (400, 200), 0, 0, 360, 1, cv2.FILLED)
    (contour,), _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    assert objects["pixel_perimeter"][0] == pytest.approx(cv2.arcLength(contour, True) / 10, rel=0.005)
    assert objects["margin"] == pytest.approx([29.5, 0])


@pytest.fixture
def objects():
    sizes = np.tile(np.linspace(0.95, 1.05, 10), 2) * np.repeat([1, 3], 10)
    table = pd.DataFrame(
        {"length": 30 * sizes, "width": 10 * sizes, "area": 200 * sizes**2, "perimeter": 70.0}
    )
    return table.assign(
        sample="s",
        pixel_perimeter=74.0,
        counted=True,
        at_border=False,
        **{"class": ["small"] * 10 + ["large"] * 10},
    )


def test_sizes_are_in_micrometres_by_sample_and_class(objects):
    summary = summarise_measures(measure_objects(objects, np.full(20, np.nan), 0.5).assign(moments=1), True)
    assert summary["class"].unique().tolist() == ["all", "large", "small"]
    rows = summary.set_index(["class", "measure"])
    lengths, areas = objects["length"][:10] / 2, objects["area"] / 4
    assert rows.loc[("small", "length"), ["n", "mean", "sd"]].tolist() == pytest.approx(
        [10, 15, lengths.std()]
    )
    assert rows.loc[("all", "area"), ["median", "unit"]].tolist() == [pytest.approx(areas.median()), "µm²"]
    assert rows.loc["all", "mean"][["ellipticity", "elongation"]].tolist() == pytest.approx([3, 0.5])
    assert "acrosome" not in summary["measure"].tolist()


def test_clumps_cut_objects_and_non_objects_stay_out_but_a_large_class_is_no_clump(objects):
    objects.loc[0, "area"], objects.loc[1, "at_border"], objects.loc[2, "counted"] = 380, True, False
    measured = measure_objects(objects, np.zeros(20), None)
    assert measured["left_out"].tolist() == ["clump", "at the border", "not counted"] + [""] * 17
    assert summarise_measures(measured.assign(moments=1), False).groupby("class")["n"].max().tolist() == [
        17,
        10,
        7,
    ]


PURPLE, PALE, SLIDE = (0.3, 0.05, 0.6), (0.7, 0.5, 0.8), (0.9, 0.9, 0.9)


def drawn_head(cut, nucleus=PURPLE, acrosome=PALE, slide=SLIDE):
    """A slanted head that is pale from `cut` half-lengths before its centre; and that part's true share."""
    rows, columns = np.mgrid[:140, :140] - 70
    along, across = np.tensordot(axes(30), [columns, rows], 1)
    inside = (along / 45) ** 2 + (across / 27) ** 2 < 1
    front = inside & (along > 45 * cut)
    image = np.select([front[..., None], inside[..., None]], [acrosome, nucleus], slide).astype(np.float32)
    outline = (outline_of_mark(Mark(0, 0, (90, 54)), 0) @ axes(30) + 70).astype(np.float32)
    return measure_acrosomes(cv2.blur(image, (3, 3)), [measure(outline)]), front.sum() / inside.sum()


def test_the_acrosome_is_the_pale_front_and_a_head_may_have_none():
    measured, truth = zip(*map(drawn_head, (-0.3, 0.0, 0.4, 1.0)), strict=True)
    assert shown_acrosomes(np.vstack(measured)) == pytest.approx(truth, abs=0.03)


@pytest.mark.parametrize(
    "colours",
    [
        {"nucleus": (0.2, 0.2, 0.2), "acrosome": (0.6, 0.6, 0.6)},
        {"acrosome": (0.4, 0.15, 0.65)},
        {"nucleus": (0.1, 0.5, 0.9), "acrosome": (0.1, 0.2, 0.4), "slide": (0.02, 0.02, 0.02)},
    ],
    ids=["phase contrast", "an even stain", "fluorescence"],
)
def test_no_acrosome_is_reported_where_no_stain_shows_it(colours):
    assert np.isnan(shown_acrosomes(drawn_head(0.0, **colours)[0])).all()


def test_among_stained_heads_one_without_colour_is_measured_too():
    stained, truth = drawn_head(0.0)
    black, _ = drawn_head(0.0, nucleus=(0.1, 0.1, 0.1), acrosome=(0.6, 0.6, 0.6))
    assert shown_acrosomes(np.vstack([stained, stained, black])) == pytest.approx([truth] * 3, abs=0.03)
