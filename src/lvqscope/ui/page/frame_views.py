"""What the page shows of the frames: their list, each one's objects, and which to correct next."""

from dataclasses import dataclass
from typing import TypedDict

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array
from lvqscope.core.frames import FrameRef
from lvqscope.core.names import NOT_AN_OBJECT
from lvqscope.core.wording import natural_key
from lvqscope.detectors.rejection import AT_BORDER, SPLIT_BY_MARKS
from lvqscope.io.corrections import What
from lvqscope.io.marks import (
    FEWEST_COMPLETE_FRAMES,
    FEWEST_CORRECTIONS,
    completed_work,
    in_frames,
    worth_learning,
)
from lvqscope.ui.page.frame_editor import version_of
from lvqscope.ui.page.frame_objects import Scene
from lvqscope.ui.page.gallery import Frames
from lvqscope.ui.page.session import Session

_DOUBT_WITHOUT_A_GUESS = 0.5
_DOUBT_OF_A_REJECTION = 0.1
_USUAL_OBJECTS = 10
"""A frame's doubt is spread over its objects and so many more, lest a nearly empty one come first."""


class ShownObject(TypedDict):
    x: float
    y: float
    angle: float
    outline: list[float]
    """x and y in turn. Empty for a clump that its parts have replaced."""
    reason: str
    label: str
    guess: str
    row: int


@dataclass(frozen=True)
class ShownFrame:
    number: int
    name: str
    width: int
    height: int
    pixel_size: float | None
    complete: bool
    in_full: bool
    version: str
    objects: list[ShownObject]


class ListedFrame(TypedDict):
    number: int
    name: str
    sample: str
    done: bool


@dataclass(frozen=True)
class Teaching:
    """How far the complete frames are from teaching the detector."""

    frames: int
    corrections: int
    frames_needed: int
    corrections_needed: int
    worthwhile: bool
    possible: bool


class FrameViews:
    def __init__(self, session: Session, frames: Frames) -> None:
        self._session, self._frames = session, frames
        gallery, places = session.gallery, pd.MultiIndex.from_frame(frames.images[["image", "page"]])
        rejected = gallery.rejected[~gallery.rejected["reason"].isin([AT_BORDER, SPLIT_BY_MARKS])]
        self.frame_of_row, of_rejected = (
            places.get_indexer(pd.MultiIndex.from_frame(table[["image", "page"]]))
            for table in (gallery.objects, rejected)
        )
        self._rejections = np.bincount(of_rejected, minlength=len(places))
        self.names = [str(FrameRef(*row)) for row in frames.images[["image", "page", "axes"]].to_numpy()]
        self._samples = frames.images["sample"].tolist()
        self._order = sorted(
            range(len(places)), key=lambda n: (natural_key(self._samples[n]), natural_key(self.names[n]))
        )

    def shown(self, number: int, scene: Scene) -> ShownFrame:
        guesses = self._session.learner.guesses
        objects = [
            ShownObject(
                x=round(one.x, 1),
                y=round(one.y, 1),
                angle=round(one.angle),
                outline=[]
                if one.reason == SPLIT_BY_MARKS
                else one.outline[::2].astype(float).round(1).ravel().tolist(),
                reason=one.reason,
                label=label,
                guess=guesses[row] if row >= 0 else "",
                row=row,
            )
            for one, label, row in zip(scene.objects, scene.labels, scene.rows, strict=True)
        ]
        pixel_size = float(self._frames.images["pixel_size"].iat[number])
        width, height = (int(self._frames.images[side].iat[number]) for side in ("columns", "rows"))
        return ShownFrame(
            number,
            self.names[number],
            width,
            height,
            pixel_size if pixel_size > 0 else None,
            scene.complete,
            scene.in_full,
            version_of(scene),
            objects,
        )

    def listed(self) -> list[ListedFrame]:
        """In the order in which people count."""
        done = self.done().tolist()
        return [
            ListedFrame(number=n, name=self.names[n], sample=self._samples[n], done=done[n])
            for n in self._order
        ]

    def done(self) -> Array:
        """For each frame, whether every object in it is marked."""
        with self._session.records.lock:
            rows, own = self._session.records.corrections.lines(), self._frames.own_positions
        done = in_frames(self._frames.images, rows[rows["what"] == What.COMPLETE])
        return done if own is None else done | in_frames(self._frames.images, own[own["in_full"]])

    def suggested(self, passed: list[int]) -> int | None:
        """Of the samples with the fewest complete frames, the frame with the most doubt for its objects."""
        learner, done, samples = self._session.learner, self.done(), self._frames.images["sample"]
        has_class = (learner.confidence > 0) & (learner.guesses != NOT_AN_OBJECT)
        doubt = np.where(has_class, 1 - learner.confidence, _DOUBT_WITHOUT_A_GUESS)
        doubt[list(self._session.answers())] = 0
        sums, sizes = (np.bincount(self.frame_of_row, weights, len(done)) for weights in (doubt, None))
        merit = (sums + _DOUBT_OF_A_REJECTION * self._rejections) / (sizes + _USUAL_OBJECTS)
        covered = pd.Series(done).groupby(samples).transform("sum").to_numpy()
        order = np.lexsort((-merit, covered))
        return next((number for number in order.tolist() if not done[number] and number not in passed), None)

    def teaching(self) -> Teaching:
        records = self._session.records
        with records.lock:
            work = completed_work(records.labels.lines(), records.corrections.lines())
        return Teaching(
            *work, FEWEST_COMPLETE_FRAMES, FEWEST_CORRECTIONS, worth_learning(*work), self._frames.may_learn
        )
