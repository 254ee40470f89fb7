"""The report in a real browser."""

import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHROMIUM, chromium

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no Chromium on the PATH")


@pytest.fixture(scope="module")
def page(finished):
    with chromium() as browser:
        page, errors = browser.new_context(offline=True).new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("requestfailed", lambda request: errors.append(request.url))
        page.goto((finished.folder / "results" / "report.html").as_uri())
        yield page
    assert not errors


def test_every_picture_shows_offline(page):
    widths = page.eval_on_selector_all("img", "images => images.map(image => image.naturalWidth)")
    assert len(widths) > 100 and min(widths) > 0


def test_it_leads_with_the_samples_and_quotes_the_measured_accuracy(page, finished):
    boar = page.locator("section").first
    expect(boar.locator("h2").first).to_have_text("Results per sample")
    expect(boar.locator("h1")).to_contain_text("Simulated data")
    tested = finished.table("boar/predictions.csv").dropna(subset="label")
    expect(boar.locator(".summary")).to_contain_text(
        f"{tested.eval('label == predicted').mean():.1%} of {len(tested)}"
    )


def test_any_prediction_can_be_looked_up_beside_its_prototypes(page, finished):
    wanted = finished.table("monday/predictions.csv").iloc[17]
    explorer = page.locator(".explorer").last
    explorer.locator("input").fill(wanted["object_id"])
    cells = explorer.locator("tbody tr").first.locator("td")
    expect(cells.nth(0)).to_contain_text(wanted["object_id"])
    expect(cells.nth(2)).to_contain_text(f"{wanted['predicted']} no. {wanted['prototype']},")
    expect(cells.nth(3)).to_contain_text(f"no. {wanted['rival_prototype']},")
