import numpy as np
import pytest

from lvqscope.core.detection import Mark
from lvqscope.core.frames import Frame, MarkedFrame
from lvqscope.detectors.grains.rules import GrainRules
from lvqscope.detectors.interface import Examples
from lvqscope.detectors.learned import crops, network, peaks, sheets, training
from lvqscope.detectors.learned.ellipses import boxes_around, ellipses_in_boxes
from lvqscope.detectors.learned.survey import rules_for
from lvqscope.detectors.learned.working_image import network_input, working_image
from tests.detectors.scenes import GRAINS, Cell, disc, draw

WIDTHS = (16, 32, 48)


def fixed_layers():
    count = len(network.flattened(network.initial_layers(WIDTHS, np.random.default_rng(0)), WIDTHS))
    return network.unflattened(0.07 * np.sin(np.arange(count) ** 2 % 1009).astype(np.float32), WIDTHS)


def fixed_image(rows, columns):
    return (2 + np.sin(np.arange(rows * columns * 3) ** 2 % 997)).astype(np.float32).reshape(rows, columns, 3)


def test_detection_and_training_run_the_same_network():
    image = fixed_image(160, 136)
    by_jax = network.forward(fixed_layers(), image[None], training.convolve)[0]
    np.testing.assert_allclose(network.maps_of(fixed_layers(), image), by_jax, atol=1e-4)


def test_stored_weights_keep_their_meaning():
    maps = network.maps_of(fixed_layers(), network_input(working_image(fixed_image(60, 70), 0.5), 0.02))
    assert maps.shape == (8, 9, 4)
    assert maps[3, 4] == pytest.approx([0.1452, 0.2147, -0.0203, -0.0261], abs=1e-3)


def test_it_makes_no_difference_where_tiles_meet(monkeypatch):
    image = np.random.default_rng(0).normal(size=(210, 301, 3)).astype(np.float32)
    whole, scores = peaks.find_ellipses(fixed_layers(), image, 1.0, 0.0)
    monkeypatch.setattr(peaks, "_TILE", 70)
    tiled, tiled_scores = peaks.find_ellipses(fixed_layers(), image, 1.0, 0.0)
    assert len(whole) > 50
    np.testing.assert_allclose(np.sort(tiled, axis=0), np.sort(whole, axis=0), atol=0.01)
    np.testing.assert_allclose(tiled_scores, scores, atol=1e-4)


def test_the_working_image_is_free_of_gain_and_white_balance():
    grey = draw(GRAINS)
    tinted = grey[..., None] * np.array([4000, 3000, 2500], np.float32)
    np.testing.assert_allclose(working_image(tinted, 0.5), working_image(grey, 0.5), atol=1e-4)
    assert working_image(grey, 0.5)[30, 30] == pytest.approx([-0.5] * 3, abs=0.02)
    assert not working_image(np.zeros((3, 2), np.float32), 0.5).any()


def test_a_dark_field_is_scaled_by_its_objects_and_never_by_its_noise():
    noise = np.random.default_rng(0).poisson(0.5, (300, 400)).astype(np.float32)
    noise[::97, ::89] = 65535
    lit = noise + 1000 * (0.8 - draw(GRAINS, noise=0))
    assert working_image(lit, 1)[60, 60] == pytest.approx([4] * 3, rel=0.05)
    assert np.quantile(np.abs(working_image(noise, 1)), 0.99) < 0.25


def test_the_targets_of_a_turned_crop_describe_what_it_shows(monkeypatch):
    monkeypatch.setattr(crops, "_PASTE", 0)
    monkeypatch.setattr(crops, "_ANYWHERE", 0)
    image = draw([Cell(200, 150, 0, length=26, width=13, tail=0)])
    ellipses = ellipses_in_boxes(np.array([[200, 150]]), np.array([[26, 13]]))
    assert boxes_around(ellipses)[0] == pytest.approx([26, 13])
    sheet = sheets.Sheet(working_image(image, 1), ellipses)
    batch = crops.Crops([sheet], 0.6, np.random.default_rng(0)).batch()
    for crop, heat, log_size, stretch, box_axis in zip(*batch, strict=True):
        grey = crop.mean(axis=2)
        inside = np.argwhere(grey < (grey.min() + np.median(grey)) / 2)[:, ::-1]
        cells = (np.argwhere(heat >= 0)[:, ::-1] + 0.5) * network.STRIDE - 0.5
        assert np.average(cells, axis=0, weights=heat.ravel()) == pytest.approx(inside.mean(axis=0), abs=0.5)
        (xx, xy), (_, yy) = np.cov(inside.T)
        assert network.USUAL_SIZE * np.exp(log_size) == pytest.approx(np.sqrt(8 * (xx + yy)), rel=0.1)
        assert box_axis @ (xx - yy, 2 * xy) / (xx + yy) == pytest.approx(stretch, abs=0.1)


@pytest.mark.parametrize("diameter", [14, 40, 110])
@pytest.mark.parametrize("polarity", ["dark", "bright"])
def test_points_give_the_length_and_the_polarity_where_debris_would_mislead(diameter, polarity):
    marked = [disc(100, 90, diameter, 0.3), disc(290, 200, diameter, 0.3)]
    other = 60 if diameter < 20 else diameter / 4
    debris = [disc(x, y, other, 0.95) for x, y in [(220, 50), (300, 50), (60, 240), (150, 240), (360, 90)]]
    image = draw(marked + debris) if polarity == "dark" else 1 - draw(marked + debris)
    frame = MarkedFrame(lambda: image, [Mark(cell.x, cell.y) for cell in marked])
    rules = rules_for(Examples(lambda: iter([Frame(image)]), GrainRules), [frame])
    assert (rules.object_length, rules.polarity) == (pytest.approx(diameter, rel=0.15), polarity)


def test_the_scale_keeps_small_objects_visible_and_large_ones_whole():
    def seen(*lengths):
        marks = [Mark(0, 0, (length, length)) for length in np.repeat(lengths, 10)]
        return sheets.working_zoom(marks, 1) * np.array([min(lengths), max(lengths)])

    assert seen(100) == pytest.approx([24, 24])
    assert seen(50, 250, 250) == pytest.approx([12, 60])
    assert seen(50, 50, 250) == pytest.approx([12, 60])
    assert seen(8) == pytest.approx([8, 8])


def test_of_thousands_of_frames_few_are_read_and_none_with_marks_gives_way_to_an_empty_one(monkeypatch):
    monkeypatch.setattr(sheets, "_MOST_PIXELS", 50 * 100)
    reads = []

    def read():
        reads.append(1)
        return np.ones((10, 10), np.float32)

    marked = [MarkedFrame(read, [])] * 5000 + [MarkedFrame(read, [Mark(5, 5, (4, 4))])] * 30
    taken = sheets.read_sheets(sheets.some_frames(marked, np.random.default_rng(0)), 1, GrainRules(4, "dark"))
    assert (len(reads), sum(len(sheet.ellipses) for sheet in taken)) == (51, 30)
