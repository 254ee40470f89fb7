"""The server's processor time for each action on the labelling page, at two sizes. A busy machine will do."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.drawn_gallery import CLASSES, drawn_gallery, project_of, write_true_labels
from lvqscope.ui.page.desk import Desk
from lvqscope.ui.page.server import create_app

SIZES = (10_000, 100_000)
COLUMNS, REPEATS, TILES = 100, 15, 54
LABELLED = 0.03


def milliseconds(action: Callable[[int], object]) -> float:
    """The median, of this thread alone."""
    times = []
    for repeat in range(REPEATS):
        start = time.thread_time()
        action(repeat)
        times.append(time.thread_time() - start)
    return 1000 * float(np.median(times))


def actions(desk: Desk) -> Iterator[tuple[str, Callable[[int], object]]]:
    """Only the requests that the user waits for."""
    client = create_app(desk).test_client()
    address = f"/gallery/{client.get('/gallery').json['key']}"

    def ask(what: str, **body: Any) -> Any:
        reply = client.post(f"{address}/{what}", json=body) if body else client.get(f"{address}/{what}")
        if reply.status_code != 200:
            raise RuntimeError(reply.text)
        return reply.json

    def add(n: int) -> None:
        ask("frames/0/click", tool="put", x=128.0 * (1 + n % 8), y=128.0 * (1 + n // 8), label="oval")

    def complete(n: int) -> None:
        shown = [one["label"] or one["guess"] for one in frames[n]["objects"]]
        ask(f"frames/{frames[n]['number']}/complete", version=frames[n]["version"], shown=shown)

    def confirm(n: int) -> None:
        ask(
            "answers",
            answers=[{"row": one["row"], "label": one["guess"], "chosen": "grid"} for one in sheets[n]],
        )
        ask("grid", count=TILES)

    cards, frames = [ask("next", mode="label") for _ in range(REPEATS)], []
    yield "Label an object", lambda n: ask("answer", row=cards[n]["row"], label="oval", chosen="varied")
    yield "List the frames", lambda _: ask("frames")
    yield "Open a frame", lambda n: (frames.append(ask(f"frames/{n + 1}")), ask(f"frames/{n + 1}.jpg"))
    yield "Add an object to a frame", add
    yield "Complete a frame", complete
    sheets = []
    yield (
        "Next sheet of the grid",
        lambda n: sheets.append(ask("grid", count=TILES, start=n * TILES)["tiles"]),
    )
    yield "Confirm a sheet, and get the next", confirm


def measure(folder: Path, size: int) -> dict[str, float]:
    gallery = drawn_gallery(folder / "frames", size, COLUMNS)
    write_true_labels(folder, gallery.objects, round(LABELLED * size))
    start = time.thread_time()
    with closing(Desk(project_of(gallery, folder), False, CLASSES)) as desk:
        times = {"Start": 1000 * (time.thread_time() - start)}
        while not desk.tools.session.learner.confidence.all():
            time.sleep(0.1)
        desk.tools.session.close()  # refits have a thread of their own, so they would only take long
        return times | {name: milliseconds(action) for name, action in actions(desk)}


def main() -> None:
    columns: dict[str, dict[str, float]] = {}
    for size in SIZES:
        with tempfile.TemporaryDirectory() as name, threadpool_limits(1):
            columns[f"{size:,} objects"] = measure(Path(name), size)
    print(pd.DataFrame(columns).round().astype(int).to_string())


if __name__ == "__main__":
    main()
