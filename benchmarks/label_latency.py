"""Time from a key press or a click until its result is on screen, in a large simulated gallery."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from benchmarks.browser import chromium
from benchmarks.drawn_gallery import CLASSES, drawn_gallery, served, true_labels, write_true_labels
from lvqscope.core.arrays import Array

OBJECTS, COLUMNS, LABELS = 100_000, 1_500, 3_000
PRESSES = 24
GLANCE_MS, LOOK_MS = 300, 1_000  # quicker than a person, so a refit is nearly always under way

# The second animation frame starts once the first, which holds the new pictures, has been painted. The canvas
# is drawn within the first.
_STOPWATCH = """() => {
  window.waits = [];
  let pressed = null;
  for (const kind of ["keydown", "pointerup"]) {
    document.addEventListener(kind, (event) => (pressed = event.timeStamp), true);
  }
  const stop = (start) => waits.push(performance.now() - start);
  const watch = (id, options, afterPaint) =>
    new MutationObserver(([{ oldValue, target, attributeName }]) => {
      if (pressed === null || (attributeName && oldValue === target.getAttribute(attributeName))) return;
      afterPaint(stop.bind(null, pressed));
      pressed = null;
    }).observe(document.getElementById(id), options);
  const twoFrames = (then) => requestAnimationFrame(() => requestAnimationFrame(then));
  watch("close-up", { childList: true }, twoFrames);
  watch("tiles", { childList: true }, twoFrames);
  watch("canvas", { attributeFilter: ["data-version"], attributeOldValue: true }, requestAnimationFrame);
  watch("canvas", { attributeFilter: ["data-frame"], attributeOldValue: true }, requestAnimationFrame);
}"""


def timed(page: Page, view: str, pause_ms: int, action: Callable[[int], None]) -> Array:
    page.keyboard.press(view)
    page.wait_for_timeout(2 * LOOK_MS)
    page.evaluate("waits.length = 0")
    for press in range(PRESSES):
        action(press)
        page.wait_for_function(f"waits.length > {press}", polling=100)
        page.wait_for_timeout(pause_ms)
    return np.array(page.evaluate("waits"))


def measure(page: Page, label_key: Callable[[int], str]) -> None:
    """`label_key` gives the key for a row."""
    page.evaluate(_STOPWATCH)

    def label(_: int) -> None:
        page.keyboard.press(label_key(int(page.get_attribute("#card", "data-row") or "")))

    def add(press: int) -> None:
        page.click("#canvas", position={"x": 200 + 60 * (press % 8), "y": 130 + 80 * (press // 8)})

    print("| Action | Median, ms | 95th percentile, ms |\n|---|---|---|")
    for name, view, pause_ms, action in (
        ("Label an object", "l", GLANCE_MS, label),
        ("Next frame", "f", LOOK_MS, lambda _: page.keyboard.press("ArrowRight")),
        ("Add an object to a frame", "2", GLANCE_MS, add),
        ("Complete a frame, and see the next", "f", LOOK_MS, lambda _: page.keyboard.press("Enter")),
        ("Next sheet of the grid", "g", LOOK_MS, lambda _: page.keyboard.press("ArrowRight")),
        ("Confirm a sheet, and see the next", "g", LOOK_MS, lambda _: page.keyboard.press("Enter")),
    ):
        waits = timed(page, view, pause_ms, action)
        print(f"| {name} | {np.median(waits):.0f} | {np.quantile(waits, 0.95):.0f} |", flush=True)


def main() -> None:
    truth = true_labels(OBJECTS)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_true_labels(folder, drawn_gallery(folder / "frames", OBJECTS, columns=9).objects, LABELS)
        with served(folder, OBJECTS, COLUMNS) as server, chromium() as browser:
            page = browser.new_page(viewport={"width": 1280, "height": 800}, bypass_csp=True)
            page.goto(server.address)
            page.wait_for_selector("#close-up img")
            measure(page, lambda row: str(CLASSES.index(truth[row]) + 1))


if __name__ == "__main__":
    main()
