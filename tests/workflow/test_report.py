"""The report in a real browser."""

import base64
import hashlib
import json
import re
from importlib.metadata import version

import pandas as pd
import pypdfium2
import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHROMIUM, chromium
from benchmarks.firefox import FIREFOX, firefox
from lvqscope import load_model
from lvqscope.ui.report.prototypes import method_sentence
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
    expect(boar.locator(".summary")).not_to_contain_text("SVM")


def test_it_names_its_date_version_input_and_model(page, finished):
    expect(page.locator(".stamp")).to_have_text(re.compile(rf"\d{{4}}-\d\d-\d\d .* {version('lvqscope')}$"))
    model = hashlib.sha256((finished.folder / "results/boar/model.npz").read_bytes()).hexdigest()[:12]
    boar, monday = page.locator("main .identity").all_text_contents()
    assert f"boar/frames: {len(finished.table('boar/images.csv'))} frames" in boar and "Seed0" in boar
    assert model in boar and model in monday
    assert re.search(r"fingerprint \w{12}", boar)[0] not in monday


def test_the_terminal_ends_with_each_sample_and_the_reports_path(finished):
    *lines, last = finished.run().splitlines()
    samples = finished.table("monday/samples.csv").query("`class` == 'damaged'")
    for name, share in samples[["sample", "fraction"]].to_numpy():
        assert any(name in line and f"{share:.0%} damaged" in line for line in lines)
    assert last == "Open results/report.html" and len(lines) < 30


def test_every_sample_has_a_frame_that_is_on_its_sheet_too(page, finished):
    samples, boar = set(finished.table("boar/objects.csv")["sample"]), page.locator("section").first
    assert (
        set(boar.locator(".frames figure").evaluate_all("all => all.map(f => f.dataset.sample)")) == samples
    )
    boar.get_by_text("All sheets").click()
    expect(page.locator(".sheet figure img")).to_have_count(len(samples))
    page.go_back()


def test_the_whole_report_fits_a_phone(page):
    with page.context.new_page() as phone:
        phone.set_viewport_size({"width": 360, "height": 700})
        phone.goto(page.url)
        assert phone.evaluate("document.documentElement.scrollWidth") == 360


def test_a_pasted_identifier_comes_first_with_its_picture_and_the_search_outlives_back(page, finished):
    objects = finished.table("monday/predictions.csv")["object_id"]
    first = next(name for name in objects if name.endswith("#1") and f"{name}2" in objects.tolist())
    explorer = page.locator(".explorer").last
    data = json.loads(explorer.locator("script").text_content())
    assert len(data["rows"]) == data["sprites"]["count"] == len(objects)
    for order in ("sure", "unsure"):
        explorer.locator("select").select_option(order)
        explorer.locator("input").fill(f" {first[1:].upper()} ")
        expect(explorer.locator("tbody tr").first).to_contain_text(f"{first} in")
    found = explorer.locator("output").text_content()
    page.goto("about:blank")
    page.go_back()
    expect(explorer.locator("output")).to_have_text(found)
    expect(explorer.locator(".thumbnail").first).to_be_visible()


def test_any_prediction_can_be_looked_up_beside_its_prototypes(page, finished):
    wanted = finished.table("monday/predictions.csv").iloc[17]
    explorer = page.locator(".explorer").last
    explorer.locator("input").fill(wanted["object_id"])
    cells = explorer.locator("tbody tr").first.locator("td")
    expect(cells.nth(0)).to_contain_text(wanted["object_id"])
    expect(cells.nth(2)).to_contain_text(f"{wanted['predicted']} no. {wanted['prototype']},")
    expect(cells.nth(3)).to_contain_text(f"no. {wanted['rival_prototype']},")


def test_the_kernel_shows_the_training_objects_that_weighed_most(lab, page):
    lab.configure(CONFIG | {"boar": CONFIG["boar"] | {"training": {"method": "kernel"}, "compare": False}})
    lab.run("--cores", "2")
    with page.context.new_page() as other:
        other.goto((lab.folder / "results" / "report.html").as_uri())
        expect(other.locator("section").first).to_contain_text("The model is kernel regression")
        for explorer in other.locator(".explorer").all():  # the second has only the model file to draw on
            expect(explorer.locator(".reasons img").first).to_be_visible()


def test_only_a_model_that_auto_chose_is_said_to_have_had_a_rival(finished, page):
    expect(page.locator("section").first).not_to_contain_text("the other choice")
    assert "the other choice" in method_sentence(load_model(finished.folder / "results/boar/model.npz"), True)


def test_the_reasons_for_an_lvq_answer_are_those_of_the_model_that_gave_it(page):
    """A labelled object's come from the model of its fold, and all components' parts add up to the gap."""
    expect(page.locator("section").first).to_contain_text("the nearest of its prototypes decides")
    expect(page.locator(".reasons canvas").first).to_be_visible()
    data = json.loads(page.locator(".explorer script").first.text_content())
    table = pd.DataFrame(data["rows"], columns=data["columns"]).head(len(data["reasons"]))
    parts = [sum(amount for _, amount in reason["components"]) for reason in data["reasons"]]
    assert (table["label"] != "").any()
    assert parts == pytest.approx((table["rival_distance"] - table["distance"]).tolist(), abs=0.01)


@pytest.mark.skipif(not FIREFOX, reason="there is no Firefox on the PATH")
def test_firefox_shows_and_prints_it(finished, tmp_path):
    samples = sorted(set(finished.table("boar/samples.csv")["sample"]))
    with firefox(tmp_path / "profile") as browser:

        def first(selector, fact):
            return browser.value(f"document.querySelector('{selector}').{fact}")

        def printed():
            pdf = pypdfium2.PdfDocument(base64.b64decode(browser.command("Print")["value"]))
            return [sheet.get_textpage().get_text_bounded() for sheet in pdf]

        browser.command("Navigate", url=(finished.folder / "results" / "report.html").as_uri())
        assert first(".thumbnail img", "naturalWidth") > 0  # which the last script draws
        first("button.view", "click()")
        assert first("#enlarged svg", "getBoundingClientRect().width") > 500
        first("#enlarged [name=close]", "click()")
        first(".controls a", "click()")
        browser.wait_for("document.querySelector('.sheet')")
        assert [text.split()[0] for text in printed()] == samples
