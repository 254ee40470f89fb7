import subprocess
import sys

import numpy as np
import pytest

from lvqscope.core.pixels import to_grey
from lvqscope.detectors.rules.crop_outline import upright_ellipse
from lvqscope.features.catalogue import COMPONENTS
from lvqscope.features.extract import extract
from tests.features.drawn import GRAINS, HEADS, grain, head

BUILT_IN = [name for name in COMPONENTS if name != "embedding"]
Y, X = (np.mgrid[:121, :121] - 60).astype(np.float32)
DISK = upright_ellipse(60, 60, 80, 80)


def named(component, image, detection=DISK, object_length=GRAINS.object_length):
    row = extract(image.astype(np.float32), [detection], object_length, [component])[component][0]
    return dict(zip(COMPONENTS[component].columns, row, strict=True))


def of_crop(image, rules, components):
    return extract(image, [rules.locate(image)], rules.object_length, components)


def test_the_papers_components_have_the_papers_sizes():
    assert COMPONENTS["patch"].picture == (19, 35)
    assert (len(COMPONENTS["patch"].columns), len(COMPONENTS["classic"].columns)) == (665, 63)


def test_columns_have_distinct_names():
    assert all(len(set(each.columns)) == len(each.columns) for each in COMPONENTS.values())


def test_the_catalogue_loads_without_numpy():
    code = "import sys, lvqscope.features.catalogue; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_no_objects_give_empty_matrices():
    assert extract(head(), [], HEADS.object_length, ["patch"])["patch"].shape == (0, 665)


@pytest.mark.parametrize(
    "image",
    [
        np.zeros((50, 50)),
        np.full((50, 50, 3), 7),
        np.ones((1, 1)),
        np.eye(2, 300),
        -np.eye(40),
        1e12 * np.eye(40),
    ],
    ids=["black", "flat", "one pixel", "sliver", "negative", "huge values"],
)
@pytest.mark.parametrize("rules", [HEADS, GRAINS], ids=["sperm", "pollen"])
@pytest.mark.filterwarnings("error")
def test_odd_crops_give_finite_features(image, rules):
    for name, matrix in of_crop(image.astype(np.float32), rules, BUILT_IN).items():
        assert matrix.dtype == np.float32
        assert np.isfinite(matrix).all(), name


@pytest.mark.parametrize("box", [(0, 0, 40, 20), (50, 50, 0.3, 0.2), (50, 50, 90, 0.1), (50, 50, 900, 800)])
@pytest.mark.filterwarnings("error")
def test_odd_outlines_give_finite_features(box):
    for name, matrix in extract(head(), [upright_ellipse(*box)], HEADS.object_length, BUILT_IN).items():
        assert np.isfinite(matrix).all(), name


def test_grey_and_the_same_grey_as_rgb_give_the_same_features():
    grey = to_grey(grain())
    as_grey, as_rgb = (of_crop(image, GRAINS, BUILT_IN) for image in (grey, np.dstack([grey] * 3)))
    for name in BUILT_IN:
        np.testing.assert_allclose(as_rgb[name], as_grey[name], atol=0.02, err_msg=name)


def test_the_patch_is_standardised_with_the_pale_front_on_the_right():
    patch = of_crop(head(angle=200), HEADS, ["patch"])["patch"].reshape(19, 35)
    assert (patch.mean(), patch.std()) == pytest.approx((0, 1), abs=1e-5)
    assert patch[9, 26] > patch[9, 8] + 1


def test_sizes_are_in_typical_lengths():
    values = named("classic", X, object_length=40)
    assert values["log_length"] == pytest.approx(np.log(2), abs=0.01)


@pytest.mark.parametrize(
    ("image", "direction"), [(X, "front"), (-X, "rear"), (-abs(Y), "in"), (X + abs(Y), "front_out")]
)
def test_edges_name_the_direction_that_brightens(image, direction):
    cell = {name: value for name, value in named("edges", image).items() if name.startswith("side_slice5_")}
    assert max(cell, key=cell.get) == f"side_slice5_brighter_{direction}"


@pytest.mark.parametrize(
    ("distance", "sign", "kind"),
    [(abs(Y) - 19, -1, "dark_along"), (X + 6, 1, "bright_across"), (abs(Y) - X - 25, -1, "dark_slant_out")],
)
def test_ridges_name_the_line(distance, sign, kind):
    values = named("ridges", sign * np.exp(-((distance / 4) ** 2)))
    cell = {name: value for name, value in values.items() if name.startswith("side_slice5_")}
    assert max(cell, key=cell.get) == f"side_slice5_{kind}"


@pytest.mark.parametrize("component", [name for name in BUILT_IN if name != "patch"])
def test_a_mirror_image_has_the_same_features(component):
    image = grain(angle=30, size=121)
    np.testing.assert_allclose(
        *(list(named(component, each).values()) for each in (image, image[::-1])), atol=0.05
    )


def test_colour_is_the_log_ratio_to_the_background_whatever_the_lamp():
    image = np.where((np.hypot(X, Y) < 41)[..., None], (0.8, 0.4, 0.4), 1.0)
    # The floor that is added to both is a tenth of the background.
    red, green = np.log(0.9 / 1.1), np.log(0.5 / 1.1)
    for lamp in (1, 1, 1), (220, 200, 180):
        values = named("colour", image * lamp)
        core = [values[f"core_{channel}"] for channel in ("lightness", "red", "blue")]
        assert core == pytest.approx([(red + 2 * green) / 3, red - green, (green - red) / 2], abs=0.02)


def test_the_profile_runs_from_the_rear_to_the_front():
    values = named("profile", np.where((np.hypot(X, Y) < 40) & (X < 0), 0.45, 1.0))
    assert values["slice6_lightness"] == pytest.approx(np.log(0.5), abs=0.01)
    assert values["slice9_lightness"] == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("pores", [2, 3, 4])
def test_rings_count_pores(pores):
    values = named("rings", np.cos(pores * np.arctan2(Y, X)))
    band = {name: value for name, value in values.items() if name.startswith("band5_")}
    assert max(band, key=band.get) == f"band5_harmonic{pores}"


def test_texture_tells_layers_from_rods():
    layers, rods = (
        named("texture", np.cos(phase)) for phase in (np.hypot(X, Y) / 1.5, 20 * np.arctan2(Y, X))
    )
    assert layers["fine_slope_around_middle"] < 0.1 < 0.9 < rods["fine_slope_around_middle"]
    assert layers["fine_layering_middle"] > 5 * rods["fine_layering_middle"]


def test_texture_tells_dark_spots_from_bright_ones():
    values = named("texture", -np.exp(2 * (np.cos(X / 2) + np.cos(Y / 2))))
    assert values["finest_dark_spots_core"] > 10 * values["finest_bright_spots_core"]


def test_texture_finds_the_scale_of_stripes():
    narrow, wide = (named("texture", np.cos(X / spacing)) for spacing in (0.7, 4))
    assert narrow["finest_strength_core"] > narrow["coarsest_strength_core"] + 1
    assert wide["coarsest_strength_core"] > wide["finest_strength_core"] + 1


def test_appendages_tell_how_far_a_line_reaches_whatever_the_slides_noise():
    y, x = np.mgrid[:241, :241] - 120.0
    disk, found = 1.0 * (np.hypot(x, y) < 40), upright_ellipse(120, 120, 80, 80)

    def clearest(image):
        values = named("appendages", 0.2 + image, found)
        return np.exp([values[f"reach{reach}_percentile100"] for reach in (140, 230)])

    def line(start, end):
        return 0.5 * np.exp(-((y / 3) ** 2)) * (start < x) * (x < end)

    noise = np.random.default_rng(0).normal(0, 0.05, disk.shape)
    assert (clearest(disk + line(40, 120)) > 0.4).all()
    assert (clearest(disk + line(40, 65)) > 0.2).tolist() == [True, False]
    assert (clearest(disk + line(60, 120) + noise) < 0.15).all()
