"""One walk through every view in Firefox."""

import pytest

from benchmarks.firefox import FIREFOX, firefox
from lvqscope.io.corrections import read_corrections
from lvqscope.io.images import FrameReader

pytestmark = pytest.mark.skipif(not FIREFOX, reason="there is no Firefox on the PATH")


def test_every_view_works(start_server, under_a_model, tmp_path, on_disk, files):
    with firefox(tmp_path / "profile") as browser:

        def wait_for(selector, fact="checkVisibility()"):
            return browser.wait_for(f"document.querySelector('{selector}')?.{fact}")

        def click(selector):
            wait_for(selector)
            box = wait_for(selector, "getBoundingClientRect().toJSON()")
            browser.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

        browser.command("Navigate", url=start_server(**under_a_model))
        wait_for(".share")
        browser.press("f")
        click("canvas[data-frame]")
        wait_for("#frame-summary", "textContent.includes('1 without a class')")
        browser.press("g")
        click(".tile")
        browser.press("2")
        wait_for("#count", "textContent.startsWith('1 of')")
        browser.press("l")
        wait_for("#close-up img")
        browser.press("3")
        wait_for("#count", "textContent.startsWith('2 of')")

    assert on_disk()["label"].tolist() == ["oval", "long"]
    assert read_corrections(files.corrections, FrameReader(files.corrections.parent))[
        ["x", "y"]
    ].to_numpy().ravel() == pytest.approx([640, 512], abs=4)
