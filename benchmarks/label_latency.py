"""Time from a key press until the next object is on screen, in Chromium, in a large simulated gallery."""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.browser import chromium
from benchmarks.drawn_gallery import drawn_gallery, served, true_labels
from lvqscope.core.arrays import Array
from lvqscope.io.labels import write_labels

OBJECTS, COLUMNS = 100_000, 1_500
PRESSES = 100
LOOKING_MS = 300  # quicker than a person, so a refit is nearly always under way

# The second animation frame starts once the first, which holds the new pictures, has been painted.
_STOPWATCH = """() => {
  window.waits = [];
  let pressed;
  document.addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  const stop = () => waits.push(performance.now() - pressed);
  new MutationObserver(() => requestAnimationFrame(() => requestAnimationFrame(stop)))
    .observe(document.getElementById("close-up"), { childList: true });
}"""


def main() -> None:
    print("| Labels so far | Median, ms | 95th percentile, ms | Slowest, ms |\n|---|---|---|---|")
    for labels in (0, 3_000):
        with tempfile.TemporaryDirectory() as folder:
            waits = measure(Path(folder), labels)
        print(f"| {labels:,} | {np.median(waits):.0f} | {np.quantile(waits, 0.95):.0f} | {waits.max():.0f} |")


def measure(folder: Path, labels: int) -> Array:
    truth = true_labels(OBJECTS)
    objects = drawn_gallery(folder / "frames", OBJECTS, columns=9).objects
    write_labels(
        folder / "labels.csv", objects.assign(label=truth, chosen="uncertain").sample(labels, random_state=0)
    )

    with served(folder, OBJECTS, COLUMNS) as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 800}, bypass_csp=True)
        names = sorted(set(truth.tolist()))
        page.add_init_script(f"localStorage.setItem('classes of drawn', JSON.stringify({names}))")
        page.goto(server.address)
        page.wait_for_selector("#close-up img")
        page.evaluate(_STOPWATCH)
        for press in range(PRESSES):
            row = int(page.get_attribute("#question", "data-row") or "")
            page.wait_for_timeout(LOOKING_MS)
            page.keyboard.press(str(names.index(truth[row]) + 1))
            page.wait_for_function(f"waits.length > {press}", polling=50)
        return np.array(page.evaluate("waits"))


if __name__ == "__main__":
    main()
