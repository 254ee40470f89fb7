"""From raw frames to shares on the labelling page, with the publishers' marks in place of a user.

Every step is a request to the page's server, and every update a run of the pipeline with default settings.
A click and a key press count one each.
"""

import argparse
import shutil
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import chdir, closing, contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from benchmarks.end_to_end import true_shares
from benchmarks.pipeline import FOLDER, run_pipeline
from benchmarks.real_data import DATA, PUBLISHED_DEAD
from lvqscope.core.detection import Detection, Mark
from lvqscope.core.names import NOT_AN_OBJECT
from lvqscope.evaluation.detection import match_marks
from lvqscope.io.images import read_image
from lvqscope.planning.config import load_config
from lvqscope.runner.labelling import page_project
from lvqscope.ui.page.desk import Desk
from lvqscope.ui.page.server import create_app

MARKED_OBJECTS = 100
"""As the page advises."""
LABELLED_HEADS = 40
TILES = 54
"""What a window of 1280 × 800 pixels shows."""
WITHIN = (5, 3)
CENTRED = 0.6
"""An outline is a mark's own if its centre lies within a circle of this share of the mark's length."""
TRIES = 2

Shown: TypeAlias = dict[str, Any]


class User:
    """Works the page, and counts the clicks."""

    def __init__(self, desk: Desk) -> None:
        self.desk, self.clicks, self.judged, self.waited = desk, 0, 0, 0.0
        self._client, self._chosen = create_app(desk).test_client(), ""

    def ask(self, what: str, clicks: int = 0, **body: Any) -> Any:
        self.clicks += clicks
        address = f"/gallery/{self._client.get('/gallery').json['key']}/{what}"
        reply = self._client.post(address, json=body) if clicks or body else self._client.get(address)
        if reply.status_code not in (200, 409):
            raise RuntimeError(reply.text)
        return reply.json  # None for a click that was refused

    def name_classes(self, names: Sequence[str]) -> None:
        for name in names:
            self.ask("classes", 1, new=name)

    def update(self) -> None:
        start = time.perf_counter()
        self.ask("update", 1)
        self.desk.wait()
        self.waited += time.perf_counter() - start
        if self.desk.update.problem:
            raise RuntimeError(self.desk.update.problem)

    def label(self, class_of: Callable[[int], str], count: int) -> None:
        self.clicks += 1
        for _ in range(count):
            question = self.ask("next", mode="label")
            self.ask(
                "answer", 1, row=question["row"], label=class_of(question["row"]), chosen=question["chosen"]
            )
            self.judged += 1
            self.desk.tools.session.learner.wait()

    def check(self, samples: Iterable[str], within: float, class_of: Callable[[int], str]) -> None:
        """As "Check all samples" does, whose one click also starts the update."""
        for sample in samples:
            while tiles := self.ask("check", aim={"sample": sample, "within": within}, count=TILES)["tiles"]:
                answers = [
                    {"row": one["row"], "label": class_of(one["row"]), "chosen": "check"} for one in tiles
                ]
                self.ask("answers", _sheet_clicks([answer["label"] for answer in answers]), answers=answers)
                self.judged += len(tiles)
        self.update()

    def correct(self, number: int, truth: pd.DataFrame) -> None:
        """Makes the frame agree with the marks, by fixing its faults or, if quicker, by labelling all."""
        self.desk.tools.session.learner.wait()
        self.judged += len(truth)
        frame = self.ask(f"frames/{number}")
        guesses = {one["row"]: one["guess"] for one in frame["objects"] if one["row"] >= 0}
        wrong, extras = _faults(frame["objects"], truth, guesses)
        if len(extras) > len(truth) - len(wrong):
            guesses = {}

        def click(**body: Any) -> Any:
            return self.ask(f"frames/{number}/click", 1, **body) or frame

        tries = Counter[int]()
        while True:
            wrong, extras = _faults(frame["objects"], truth, guesses)
            if not (waiting := [index for index in wrong if tries[index] < TRIES]):
                break
            index = min(waiting, key=lambda index: truth["label"].iloc[index] != self._chosen)
            mark, found = truth.iloc[index], wrong[index]
            tries[index] += 1
            self.clicks += mark.label != self._chosen
            self._chosen, where = mark.label, found or mark
            frame = click(tool="put" if found else "split", x=where["x"], y=where["y"], label=mark.label)
        for one in extras:
            frame = click(tool="remove", x=one["x"], y=one["y"])
        shown = [_shown(one, guesses) for one in frame["objects"]]
        self.ask(f"frames/{number}/complete", 1, version=frame["version"], shown=shown)

    def report(self, step: str, truth: pd.Series, by_hand: int) -> None:
        """`truth` has one class's share in each sample."""
        rows = {one["name"]: pd.DataFrame(one["shares"]).set_index("name") for one in self.ask("samples")}
        shares = 100 * pd.DataFrame({sample: rows[sample].loc[truth.name] for sample in truth.index}).T
        cells = ", ".join(
            "{:.1f} ({:.0f}–{:.0f})".format(*row) for row in shares[["fraction", "low", "high"]].values
        )
        error = (shares["fraction"] - 100 * truth).abs().mean()
        effort = f"{self.clicks} | {self.clicks / by_hand:.0%} | {self.judged}"
        print(f"| {step} | {effort} | {error:.1f} | {cells} | {self.waited:.0f} |", flush=True)


def _sheet_clicks(labels: Sequence[str]) -> int:
    """A run of one class takes a click and a Shift-click. Each class takes its key, and one Ctrl+A."""
    selecting = Counter[str]()
    for label, run in groupby(labels):
        selecting[label] += min(len(list(run)), 2)
    return selecting.total() - max(selecting.values()) + 1 + len(selecting)


def _shown(one: Shown, guesses: Mapping[int, str]) -> str:
    """Without guesses, the frame will be completed with only the labelled objects."""
    return one["label"] or guesses.get(one["row"], "" if guesses else NOT_AN_OBJECT)


def _faults(
    objects: Sequence[Shown], truth: pd.DataFrame, guesses: Mapping[int, str]
) -> tuple[dict[int, Shown | None], list[Shown]]:
    """The marks that are not shown rightly, each with its object if any; and counted objects without one."""
    accepted = [one for one in objects if not one["reason"]]
    found = [Detection(one["x"], one["y"], 0, 0, 0, np.empty(0)) for one in accepted]
    marks = [Mark(x, y, (CENTRED * length,) * 2) for x, y, length in truth[["x", "y", "length"]].to_numpy()]
    matches = match_marks(marks, found, 0).tolist()
    wrong = {
        index: accepted[match] if match >= 0 else None
        for index, (match, label) in enumerate(zip(matches, truth["label"], strict=True))
        if match < 0 or _shown(accepted[match], guesses) != label
    }
    others = (one for place, one in enumerate(accepted) if place not in matches)
    return wrong, [one for one in others if _shown(one, guesses) != NOT_AN_OBJECT]


def true_classes(objects: pd.DataFrame, truth: pd.DataFrame) -> list[str]:
    """What the publisher would call each object."""
    classes = [NOT_AN_OBJECT] * len(objects)
    for image, rows in objects.groupby("image").indices.items():
        own = truth[truth["image"] == Path(image).name]
        marks = [Mark(x, y, (length, length)) for x, y, length in own[["x", "y", "length"]].to_numpy()]
        found = [Detection(x, y, 0, 0, 0, np.empty(0)) for x, y in objects[["x", "y"]].to_numpy()[rows]]
        for match, label in zip(match_marks(marks, found, 0), own["label"], strict=True):
            if match >= 0:
                classes[rows[match]] = label
    return classes


@contextmanager
def new_user(name: str, preset: str, seed: int) -> Iterator[User]:
    folder = FOLDER / f"{name}_replay"
    shutil.rmtree(folder / "labels", ignore_errors=True)
    config = {"seed": seed, "datasets": {name: {"preset": preset, "frames": str(DATA / name / "frames")}}}
    run_pipeline(folder, config, "features")
    with chdir(folder):
        file = Path("config.yaml")
        project = page_project(file, load_config(file).datasets[name])
        with closing(Desk(project, current=False)) as desk:
            yield User(desk)


def heading(name: str, truth: pd.Series, by_hand: int) -> None:
    shares = ", ".join(f"{100 * share:.1f}" for share in truth)
    print(f"\n{name}: {by_hand} objects. Share of {truth.name} in {', '.join(truth.index)}: {shares}")
    print("| After | Clicks | Of those by hand | Objects judged | Mean error | Shares, % | Seconds waited |")
    print("|---|---|---|---|---|---|---|")


def replay_marks(name: str, reported: str, seed: int) -> None:
    marks = pd.read_csv(DATA / name / "truth.csv")
    truth = true_shares(name).unstack(fill_value=0)[reported]
    heading(name, truth, len(marks))
    with new_user(name, "pollen", seed) as user:
        user.name_classes(sorted(marks["label"].unique()))
        names, marked = {frame["number"]: frame["name"] for frame in user.ask("frames")}, Counter[int]()
        while marked.total() < MARKED_OBJECTS or len(marked) < len(truth):
            number = user.ask("frames/suggested", passed=[])
            own = marks[marks["image"] == Path(names[number]).name]
            user.correct(number, own)
            marked[number] = len(own)
        user.update()
        user.report(f"{len(marked)} frames with {marked.total()} objects", truth, len(marks))
        for within in WITHIN:
            classes = true_classes(user.desk.tools.gallery.objects, marks)
            user.check(truth.index, within, classes.__getitem__)
            user.report(f"a check to ±{within}", truth, len(marks))


def replay_livedead(seed: int) -> None:
    """The publisher gives only shares, so a head is model-labelled: dead if it is more red than green."""
    truth = pd.Series(PUBLISHED_DEAD, name="dead")
    with new_user("livedead", "sperm", seed) as user:

        def class_of(row: int) -> str:
            gallery = user.desk.tools.gallery
            image, x, y = gallery.objects.loc[row, ["image", "x", "y"]]
            pixels = read_image(gallery.folder / image)
            red, green, _ = pixels[
                max(round(y) - 2, 0) : round(y) + 3, max(round(x) - 2, 0) : round(x) + 3
            ].mean((0, 1))
            return "dead" if red > green else "live"

        by_hand = len(user.desk.tools.gallery.objects)
        heading("livedead", truth, by_hand)
        user.name_classes(["live", "dead"])
        user.label(class_of, LABELLED_HEADS)
        user.update()
        user.report(f"{LABELLED_HEADS} labels", truth, by_hand)
        user.check(truth.index, WITHIN[-1], class_of)
        user.report(f"a check to ±{WITHIN[-1]}", truth, by_hand)


def main() -> None:
    reported = {"maize": "germinated", "alexander": "non_viable"}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=["livedead", *reported])
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for name in options.sets:
        replay_livedead(options.seed) if name == "livedead" else replay_marks(
            name, reported[name], options.seed
        )


if __name__ == "__main__":
    main()
