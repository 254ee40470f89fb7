"""The page in a real browser."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHROMIUM, chromium
from benchmarks.drawn_gallery import served
from lvqscope.core.names import NOT_AN_OBJECT
from lvqscope.io.corrections import read_corrections
from lvqscope.io.images import FrameReader
from lvqscope.ui.page.gallery import Answer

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

    def open_tab(address, view="label"):
        page = context.new_page()
        page.goto(f"{address.partition('#')[0]}#{view}")
        expect(page.locator("#close-up img, canvas[data-frame], .tile, .sample").first).to_be_attached()
        return page

    yield open_tab
    context.close()
    assert not errors


@pytest.fixture
def start(start_server, open_tab):
    return lambda view="label", **changes: open_tab(start_server(**changes), view)


def showing(page):
    return int(page.get_attribute("#card", "data-row"))


def press(page, key):
    """Press a key, wait for another object, and return the one that was showing."""
    row = showing(page)
    page.keyboard.press(key)
    expect(page.locator("#card")).not_to_have_attribute("data-row", str(row))
    return row


def name_class(page, name):
    page.keyboard.type(f"{name}\n")


def test_one_key_labels_rejects_or_skips(start, gallery, on_disk):
    page = start(frames=None)  # as for crops
    expect(page.locator("[data-view=frames]")).to_be_hidden()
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


def test_names_typed_one_after_another_become_classes_and_label_nothing(start, labels_file, on_disk):
    page = start(classes=[])
    names = ["Tridax", "Mimosa pudica", *(f"taxon {letter}" for letter in "abcdefghi")]
    for name in names:
        name_class(page, name)
    expect(page.locator("#classes .name")).to_have_text(names)
    assert not labels_file.exists()

    name_class(page, "Trid")
    expect(page.locator("#class-name")).to_have_value("Tridax")
    press(page, "Enter")
    page.keyboard.press("Escape")
    press(page, "a")
    assert on_disk()["label"].tolist() == ["Tridax", "taxon i"]


def test_a_double_click_labels_one_object_and_space_presses_a_focused_button(start, on_disk):
    page = start()
    button = page.locator(".choose").nth(1)
    button.dblclick(delay=200)
    expect(page.locator("#count")).to_contain_text("1 of")
    button.focus()
    press(page, "Space")
    assert on_disk()["label"].tolist() == ["oval", "oval"]


def test_in_a_narrow_window_long_names_are_whole_and_nothing_covers_the_buttons(start):
    page = start(classes=[f"Anadenanthera colubrina var. {number}" for number in range(12)])
    page.set_viewport_size({"width": 800, "height": 600})
    assert page.locator("#classes .name").first.evaluate("name => name.scrollWidth <= name.clientWidth")
    page.locator("#reject").click(trial=True, timeout=5_000)
    assert page.evaluate("document.documentElement.scrollWidth") == 800


def test_users_text_stays_text(start, on_disk):
    markup = '=<b id="bold">a, "b"</b>'
    page = start(classes=[markup], name=markup)
    press(page, "1")
    expect(page.locator("#saved")).to_contain_text(markup)
    expect(page.locator("#classes .name")).to_have_text(markup)
    expect(page.locator("#bold")).to_have_count(0)
    assert on_disk()["label"].tolist() == [markup]


def test_a_failed_write_is_shown_and_the_object_stays(start, labels_file, on_disk, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    page = start()
    press(page, "1")
    row = showing(page)
    with monkeypatch.context() as patch:
        patch.setattr("lvqscope.ui.page.label_file.write_csv", full_disk)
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


def test_an_object_that_is_labelled_elsewhere_leaves_the_screen(start, start_tools):
    page = start()
    row = showing(page)
    start_tools().session.answer({row: Answer("oval", "grid")}, {})
    expect(page.locator("#card")).not_to_have_attribute("data-row", str(row))


def test_review_shows_a_suspect_that_turns_up_while_it_is_open(start, start_tools, truth):
    page = start()
    page.keyboard.press("r")
    expect(page.locator("#empty")).to_contain_text("No label looks wrong")
    labels = dict(enumerate(truth[:120])) | {30: "long"}
    start_tools().session.answer({row: Answer(label, "varied") for row, label in labels.items()}, {})
    expect(page.locator("#reason")).to_contain_text("Labelled “long”")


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
        press(page, "1")
        press(page, "1")
    page.keyboard.press("1")
    expect(page.locator("#error")).to_contain_text("Not saved. The server does not answer")
    assert len(on_disk()) == 2
    with served(tmp_path, size=80, columns=9, port=urlsplit(server.address).port):
        press(page, "1")
    assert len(on_disk()) == 3


def on_screen(page, x, y):
    """Of a place in a frame that fits the canvas."""
    box = page.locator("#canvas").bounding_box()
    zoom = min(box["width"] / 1280, box["height"] / 1024)
    return box["x"] + box["width"] / 2 + zoom * (x - 640), box["y"] + box["height"] / 2 + zoom * (y - 512)


def test_a_click_within_the_ring_of_a_small_object_means_that_object(start, files, on_disk):
    page = start("frames?frame=0")
    page.set_viewport_size({"width": 660, "height": 480})
    page.wait_for_function("() => canvas.width < 400")
    page.keyboard.press("3")
    page.mouse.click(*on_screen(page, 320, 64 + 22))  # the outline ends 8 pixels from the centre
    expect(page.locator("#saved")).to_contain_text("Saved")
    assert on_disk()[["x", "y", "label"]].values.tolist() == [[320, 64, "long"]]
    assert not files.corrections.exists()


def test_clicks_reach_their_place_in_a_zoomed_frame_and_enter_confirms_its_colours(
    start, under_a_model, files, on_disk
):
    page = start("frames?frame=0", **under_a_model)
    page.mouse.click(*on_screen(page, 192, 64), button="right")
    page.keyboard.press("3")
    page.mouse.move(*(place := on_screen(page, 640, 512)))
    page.mouse.wheel(0, -600)
    page.mouse.down()
    page.mouse.move(place[0] + 90, place[1] + 40, steps=2)
    page.mouse.up()
    page.mouse.click(place[0] + 90, place[1] + 40)
    page.keyboard.press("Enter")
    expect(page.locator("#canvas")).to_have_attribute("data-frame", "1")

    added = read_corrections(files.corrections, FrameReader(files.corrections.parent)).query(
        "what == 'added'"
    )
    assert added[["x", "y"]].to_numpy().ravel() == pytest.approx([640, 512], abs=4)
    assert on_disk()["label"].value_counts().to_dict() == {
        "round": 27,
        "oval": 26,
        "long": 27,
        NOT_AN_OBJECT: 1,
    }
    page.keyboard.press("z")
    expect(page.locator("#canvas")).to_have_attribute("data-frame", "0")
    assert len(on_disk()) == 2

    page.keyboard.down("Shift")
    page.mouse.move(*on_screen(page, 220, 230))
    page.mouse.down()
    page.mouse.move(*on_screen(page, 290, 280), steps=2)
    page.mouse.up()
    expect(page.locator("#saved")).to_contain_text("Split")
    boxed = read_corrections(files.corrections, FrameReader(files.corrections.parent)).iloc[-1]
    assert boxed[["x", "y", "box_width", "box_height"]].tolist() == pytest.approx([255, 255, 70, 50], abs=4)


def test_in_the_grid_a_key_moves_the_selection_and_enter_confirms_the_rest(
    start, under_a_model, truth, on_disk
):
    page = start("grid", **under_a_model)
    tiles = page.locator(".tile")
    rows = [int(row) for row in tiles.evaluate_all("tiles => tiles.map(tile => tile.dataset.row)")]
    tiles.nth(1).click()
    tiles.nth(3).click(modifiers=["Shift"])
    page.keyboard.press("x")
    expect(page.locator("#confirm")).to_contain_text(f"Confirm {len(rows) - 3} ")
    page.keyboard.press("Enter")
    expect(tiles.first).not_to_have_attribute("data-row", str(rows[0]))
    assert on_disk()["label"].tolist() == [NOT_AN_OBJECT] * 3 + [truth[row] for row in [rows[0], *rows[4:]]]
    assert set(on_disk()["chosen"]) == {"grid"}


def test_a_sample_is_checked_and_then_the_results_are_updated(start, under_a_model, truth, on_disk):
    runs = []
    page = start("samples", run=lambda _: runs.append(len(on_disk())), **under_a_model)
    expect(page.locator(".share").first).to_contain_text("33.3% (25.0–40.0)")
    page.fill("#within", "30")
    page.uncheck("#in-sheets")
    page.get_by_text("Check this sample").last.click()
    expect(page.locator("#reason")).to_contain_text("to check Boar 10")
    while " 1 object to go" not in page.inner_text("#reason"):
        press(page, str(CLASSES.index(truth[showing(page)]) + 1))
    page.keyboard.press(str(CLASSES.index(truth[showing(page)]) + 1))
    expect(page.locator("#samples-note")).to_contain_text("lack your latest")
    with page.expect_event("load"):
        page.click("#update")
    expect(page.locator(".sample").last).to_contain_text(f"{len(on_disk())} labelled")
    assert runs == [len(on_disk())] and set(on_disk()["chosen"]) == {"check"}


def test_all_samples_are_checked_in_turn_and_then_the_results_are_updated(start, under_a_model, on_disk):
    runs = []
    page = start("samples", run=lambda _: runs.append(set(on_disk()["image"])), **under_a_model)
    page.fill("#within", "45")
    page.click("#check-all")
    rows = []
    with page.expect_event("load"):
        for sample in ("Boar 2 (sample 1 of 2)", "Boar 10 (sample 2 of 2)"):
            page.wait_for_function(
                "last => !last.includes(Number(document.querySelector('.tile')?.dataset.row ?? -1))",
                arg=[-1, *rows],
            )
            expect(page.locator("#check-task")).to_contain_text(f"Checking {sample}:")
            expect(page.locator(".tile kbd:visible")).to_have_count(0)
            rows = page.locator(".tile").evaluate_all(
                "tiles => tiles.map((tile) => Number(tile.dataset.row))"
            )
            for key in range(3):
                for row in (row for row in rows if row % 80 % 3 == key):
                    page.click(f".tile[data-row='{row}']")
                page.keyboard.press(str(key + 1))
    assert runs == [{"0.png", "1.png"}]


def test_an_update_that_is_asked_for_during_a_save_follows_it(start, on_disk):
    runs = []
    page = start(run=lambda _: runs.append(len(on_disk())))
    with page.expect_event("load"):
        page.evaluate("""["1", "u"].forEach((key) =>
            document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true})))""")
    assert runs == [1]


def test_a_sheet_of_a_check_shows_no_guess_and_is_saved_only_as_a_whole(
    start, under_a_model, labels_file, on_disk
):
    page = start("check-sheets?sample=Boar+2&within=30", **under_a_model)
    count = page.locator(".tile").count()
    expect(page.locator(".tile kbd:visible")).to_have_count(0)
    page.locator(".tile").first.click()
    page.keyboard.press("2")
    expect(page.locator("#saved")).to_contain_text("once all have a class")
    assert not labels_file.exists()
    page.locator(".tile").last.click()
    page.keyboard.press("3")
    expect(page.locator(".tile kbd:visible")).to_have_count(2)
    page.keyboard.press("z")
    expect(page.locator(".tile kbd:visible")).to_have_count(1)
    page.keyboard.press("Control+a")
    page.keyboard.press("1")
    expect(page.locator("#count")).to_contain_text(f"{count} of")
    assert on_disk()[["label", "chosen"]].values.tolist() == [["oval", "check"]] + [["round", "check"]] * (
        count - 1
    )


def test_the_samples_say_which_classes_the_model_could_not_learn(start, under_a_model):
    page = start(results=under_a_model["results"])
    for key in "12":
        press(page, key)
    page.keyboard.press("u")
    page.wait_for_event("load")
    page.keyboard.press("s")
    expect(page.locator("#samples-note")).to_contain_text(f"Nothing is labelled {CLASSES[2]} yet")
