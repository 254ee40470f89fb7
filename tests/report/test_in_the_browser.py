"""The report's parts on paper, on a phone, and under a user's hands."""

import re
from collections import Counter
from types import SimpleNamespace

import cv2
import numpy as np
import pypdfium2
import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHROMIUM, chromium
from lvqscope.detectors.rejection import BUBBLE, TOO_FAINT
from lvqscope.io.images import FrameReader
from lvqscope.ui.report.found import describe_found
from lvqscope.ui.report.page import render, write_page
from lvqscope.ui.report.samples import sample_results
from tests.report.made_up import samples_table, scan_with

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no Chromium on the PATH")

BOARS = sorted(f"Boar {number}" for number in range(1, 121))
TAXA = [f"Taxon{number}x" for number in range(18)]


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_section(browser, tmp_path):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))

    def open_section(template, **values):
        section = {"name": "", "html": "<h1>Traps</h1>" + render(template, **values)}
        write_page(tmp_path / "r.html", "report.html", sections=[section], version="1")
        page.goto((tmp_path / "r.html").as_uri())
        return page

    yield open_section
    page.close()
    assert not errors


@pytest.fixture
def show(open_section):
    return lambda table: open_section("samples.html", samples=sample_results(table, "traps"))


def printed(page, paper="A4"):
    """Each page's text, as far as it lies on the paper."""
    return [
        sheet.get_textpage().get_text_bounded() for sheet in pypdfium2.PdfDocument(page.pdf(format=paper))
    ]


def shown_samples(page):
    return page.locator(".shares tbody tr:visible th a").all_text_contents()


def test_every_share_of_every_sample_reaches_the_paper_whatever_was_searched(show):
    page = show(samples_table(BOARS, TAXA))
    page.get_by_placeholder("Search samples").fill("Boar 77")
    text = "\n".join(printed(page))
    assert set(re.findall(r"Boar \d+", text)) == set(BOARS)
    assert set(re.findall(r"Taxon\d+x", text)) == set(TAXA)
    assert Counter(re.findall(r"\d+–\d+%", text)) == Counter(page.locator("td small").all_text_contents())
    assert shown_samples(page) == ["Boar 77"]


def test_the_bars_are_printed(show):
    pdf = pypdfium2.PdfDocument(show(samples_table(["a"], ["live", "dead"])).pdf(format="A4"))
    pixels = np.asarray(pdf[0].render(scale=2).to_pil().convert("RGB"))
    assert (pixels == (0xBC, 0xDC, 0xEF)).all(axis=2).sum() > 200


@pytest.mark.parametrize(("classes", "paper"), [(2, "A4"), (18, "Letter"), (200, "Letter")])
def test_each_sample_has_one_page_with_all_its_classes(show, classes, paper):
    names = [f"Taxon{number}x" for number in range(classes)]
    page = show(samples_table(["b 10", "b 2", "a/#%<b>"], names))
    page.get_by_text("All sheets").click()
    expect(page.locator(".sheet")).to_have_count(3)
    sheets = printed(page, paper)
    assert [text.splitlines()[0] for text in sheets] == ["a/#%<b>", "b 2", "b 10"]
    assert all(set(re.findall(r"Taxon\d+x", text)) == set(names) and "lvqscope 1" in text for text in sheets)


def test_a_samples_name_opens_its_own_sheet(show):
    page = show(samples_table(["a/#%<b>", "z"], ["dead", "live"], fraction=[0.25, 0.75, 0.5, 0.5]))
    page.get_by_text("a/#%<b>").click()
    expect(page.locator(".sheet tr")).to_have_text([re.compile("^live75%"), re.compile("^dead25%")])
    page.get_by_text("Back to the report").click()
    expect(page.locator(".sheet")).to_have_count(0)


def test_samples_are_in_natural_order_and_keep_search_and_sorting_on_back(show):
    table = samples_table(BOARS, ["dead", "live"])
    page = show(table)
    assert shown_samples(page) == [f"Boar {number}" for number in range(1, 121)]
    page.get_by_placeholder("Search samples").fill(" boar 11")
    page.get_by_role("button", name="dead").click()
    wanted = table[table["sample"].str.startswith("Boar 11") & (table["class"] == "dead")]
    by_share = wanted.sort_values("fraction", ascending=False)["sample"].tolist()
    assert shown_samples(page) == by_share
    page.goto("about:blank")
    page.go_back()
    assert shown_samples(page) == by_share


def test_on_a_phone_the_page_fits_and_the_names_stay_in_view(show):
    page = show(samples_table([f"{'long' * 20}{number}" for number in range(5)], TAXA))
    page.set_viewport_size({"width": 360, "height": 700})
    page.locator(".scroll").evaluate("box => box.scrollLeft = 10000")
    name, last = (page.locator(f"tbody tr > :{end}-child").first.bounding_box() for end in ("first", "last"))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert 0 <= name["x"] < name["x"] + name["width"] < last["x"] < 360


def test_only_a_zero_with_a_narrow_interval_is_faint_and_one_without_any_is_unknown(show):
    bounds = {"whole_low": 0, "whole_high": [1, 0.4, 0.02, 0.02, 1]}
    cells = show(samples_table(["a"], TAXA[:5], fraction=[0, 0, 0, 0.001, 1], **bounds)).locator("td:has(b)")
    assert cells.locator("b").all_text_contents() == ["?", "0%", "0%", "<1%", "?"]
    colours = cells.evaluate_all("cells => cells.map(cell => getComputedStyle(cell.lastElementChild).color)")
    assert [colour == colours[0] for colour in colours] == [True, True, False, True, True]


def test_in_a_part_of_a_scan_the_outlines_lie_on_the_objects_and_name_their_reasons(open_section, tmp_path):
    objects = [(5000, 300, ""), (5100, 200, BUBBLE), (4900, 420, TOO_FAINT), (100, 100, BUBBLE)]
    found = describe_found(scan_with(objects, tmp_path), None, FrameReader(tmp_path), False, 30, 50_000)
    detectors = SimpleNamespace(name="masks", final=SimpleNamespace(object_length=30))
    page = open_section(
        "found.html",
        found=found,
        source="frames",
        detectors=detectors,
        name="a",
        most_rows=9,
        has_series=False,
    )
    page.get_by_label("Enlarge scan.png").click()
    enlarged = page.locator("#enlarged")
    expect(enlarged.locator("figcaption")).to_contain_text("(a part)")
    assert sorted(enlarged.locator("text").all_text_contents()) == [BUBBLE, TOO_FAINT]
    assert len({layer.colour for layer in found.frames[0].layers}) == 3
    boxes = enlarged.locator(".rejected path").evaluate_all(
        "all => all.map(p => p.getBoundingClientRect().toJSON())"
    )
    enlarged.get_by_label("Outlines").uncheck()
    screen = cv2.imdecode(np.frombuffer(page.screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
    for box in boxes:
        left, top, width, height = (round(box[key]) for key in ("x", "y", "width", "height"))
        bright = screen[top : top + height, left : left + width] > 128
        assert bright.mean() == pytest.approx(np.pi / 4, abs=0.12)
