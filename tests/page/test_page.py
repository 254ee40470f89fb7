"""The page in a real browser."""

import threading
from dataclasses import replace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from benchmarks.browser import CHROMIUM, chromium
from benchmarks.drawn_gallery import served
from lvqscope.core.names import NOT_AN_OBJECT
from lvqscope.ui.page.server import create_app

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no Chromium on the PATH")
expect.set_options(timeout=30_000)

CLASSES = ["round", "oval", "long"]


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_tab(browser):
    """Tabs of one new browser profile. A script error in any of them fails the test."""
    context, errors = browser.new_context(), []
    context.on("weberror", lambda error: errors.append(error.error))

    def open_tab(address):
        page = context.new_page()
        page.goto(address)
        expect(page.locator("#close-up img")).to_be_visible()
        return page

    yield open_tab
    context.close()
    assert not errors


@pytest.fixture
def start(gallery, start_session, open_tab):
    servers = []

    def start(classes=CLASSES, **changes):
        app = create_app(start_session(replace(gallery, **changes)), classes)
        servers.append(make_server("127.0.0.1", 0, app, threaded=True))
        threading.Thread(target=servers[-1].serve_forever, args=[0.01]).start()
        return open_tab(f"http://127.0.0.1:{servers[-1].port}/")

    yield start
    for server in servers:
        server.shutdown()


def showing(page):
    return int(page.get_attribute("#card", "data-row"))


def press(page, key):
    """Press a key, wait for another object, and return the one that was showing."""
    row = showing(page)
    page.keyboard.press(key)
    expect(page.locator("#card")).not_to_have_attribute("data-row", str(row))
    return row


def name_class(page, name):
    page.fill("#class-name", name)
    page.keyboard.press("Enter")


def test_one_key_labels_rejects_or_skips(start, gallery, on_disk):
    page = start()
    rows = [press(page, key) for key in ("2", "x", "Space")]
    assert on_disk()["label"].tolist() == ["oval", NOT_AN_OBJECT, ""]
    assert (
        on_disk()[["image", "x", "y"]].values.tolist()
        == gallery.objects.loc[rows, ["image", "x", "y"]].values.tolist()
    )


def test_undo_takes_labels_back_and_shows_their_objects_again(start, on_disk):
    page = start()
    first, second = press(page, "1"), press(page, "2")
    third = press(page, "z")
    assert press(page, "Backspace") == second
    assert on_disk().empty
    assert [press(page, "3") for _ in range(3)] == [first, second, third]


def test_classes_named_on_the_page_get_keys_beyond_nine_and_keep_them(start, on_disk):
    page = start(classes=[])
    for number in range(1, 13):
        name_class(page, f"taxon {number}")
    press(page, "b")
    page.reload()
    expect(page.locator("#close-up img")).to_be_visible()
    press(page, "0")
    name_class(page, "TAXON 3")
    expect(page.locator("#count")).to_contain_text("3 of")
    assert on_disk()["label"].tolist() == ["taxon 12", "taxon 10", "taxon 3"]


def test_users_text_stays_text(start, on_disk):
    markup = '=<b id="bold">a, "b"</b>'
    page = start(classes=[markup], name=markup)
    press(page, "1")
    expect(page.locator("#saved")).to_contain_text(markup)
    expect(page.locator("#classes .name")).to_have_text(markup)
    expect(page.locator("#bold")).to_have_count(0)
    assert on_disk()["label"].tolist() == [markup]


def test_a_failed_write_is_shown_and_the_object_stays(start, labels_file, on_disk, monkeypatch):
    def full_disk(path, labels):
        raise OSError(28, "No space left on device")

    page = start()
    press(page, "1")
    row = showing(page)
    with monkeypatch.context() as patch:
        patch.setattr("lvqscope.ui.page.label_file.write_labels", full_disk)
        page.keyboard.press("2")
        expect(page.locator("#error")).to_contain_text(f"Not saved. {labels_file}")
    expect(page.locator("#saved")).to_be_empty()
    assert press(page, "2") == row
    expect(page.locator("#error")).to_be_hidden()
    assert on_disk()["label"].tolist() == ["round", "oval"]


def test_two_tabs_get_different_objects_and_lose_no_label(start, open_tab, on_disk):
    first = start()
    second = open_tab(first.url)
    rows = [press(page, "1") for _ in range(3) for page in (first, second)]
    assert len(set(rows)) == len(on_disk()) == 6


def test_a_wrong_label_is_offered_for_review_beside_the_prototypes(start, truth, on_disk):
    page = start(own_labels=dict(enumerate(truth[:120])) | {30: "long"})
    press(page, "r")
    assert showing(page) == 30
    expect(page.locator("#reason")).to_contain_text("Labelled “long”")
    nearest = page.locator(".prototype").first
    assert nearest.locator("img").first.evaluate("image => image.naturalWidth") == 72
    nearest.click()
    expect(page.locator("#saved")).to_contain_text("round")
    assert on_disk()[["label", "chosen"]].values.tolist() == [["round", "review"]]


def test_testing_asks_about_random_objects_and_then_shows_the_accuracy(start, truth, on_disk):
    page = start(own_labels=dict(enumerate(truth[:15])))
    press(page, "t")
    for _ in range(5):
        expect(page.locator("#reason")).to_contain_text("no guess is shown")
        press(page, str(CLASSES.index(truth[showing(page)]) + 1))
    expect(page.locator("#accuracy-note")).to_contain_text("of 5 random objects")
    assert set(on_disk()["chosen"]) == {"random"}


def test_a_killed_server_has_lost_nothing_and_the_tab_goes_on_with_the_next(open_tab, tmp_path, on_disk):
    with served(tmp_path, size=80, columns=9) as server:
        page = open_tab(server.address)
        name_class(page, "round")
        press(page, "1")
        press(page, "1")
    page.keyboard.press("1")
    expect(page.locator("#error")).to_contain_text("Not saved. The server does not answer")
    assert len(on_disk()) == 2
    with served(tmp_path, size=80, columns=9, port=urlsplit(server.address).port):
        press(page, "1")
    assert len(on_disk()) == 3
