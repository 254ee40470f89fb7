"""The report in a real browser."""

import json

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHROMIUM, chromium
from tests.workflow.lab import CONFIG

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


def test_the_kernel_shows_the_training_objects_that_weighed_most(page):
    expect(page.locator(".summary").first).to_contain_text("The model is kernel regression")
    for explorer in page.locator(".explorer").all():  # the second has only the model file to take them from
        expect(explorer.locator(".reasons img").first).to_be_visible()


def test_the_reasons_for_an_lvq_answer_are_those_of_the_model_that_gave_it(lab, page):
    """A labelled object's come from the model of its fold, and all components' parts add up to the gap."""
    lab.configure({"boar": CONFIG["boar"] | {"training": {"method": "gmlvq"}, "compare": False}})
    lab.run("--cores", "2")
    with page.context.new_page() as other:
        other.goto((lab.folder / "results" / "report.html").as_uri())
        expect(other.locator(".summary")).to_contain_text("The model is gmlvq")
        expect(other.locator(".reasons canvas").first).to_be_visible()
        data = json.loads(other.locator(".explorer script").text_content())
    table = pd.DataFrame(data["rows"], columns=data["columns"]).head(len(data["reasons"]))
    parts = [sum(amount for _, amount in reason["components"]) for reason in data["reasons"]]
    assert (table["label"] != "").any()
    assert parts == pytest.approx((table["rival_distance"] - table["distance"]).tolist(), abs=0.01)
