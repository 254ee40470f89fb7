"""Many objects at a time: those of a class or a sample, by doubt or by likeness."""

from base64 import b64encode
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array
from lvqscope.ui.page.gallery import Gallery
from lvqscope.ui.page.session import Session

Order = Literal["doubtful", "sure", "alike"]


@dataclass(frozen=True)
class Tile:
    row: int
    label: str
    guess: str
    picture: str
    """A data URL. One request for each picture would take longer than all else."""


@dataclass(frozen=True)
class Sheet:
    tiles: list[Tile]
    total: int


@dataclass(frozen=True, kw_only=True)
class Query:
    count: int
    start: int = 0
    name: str | None = None
    """A class, which an object belongs to by its label or else by the model's guess."""
    sample: str | None = None
    labelled_too: bool = False
    order: Order = "doubtful"
    like: int | None = None
    """The row for the order `alike`. Without one, the most typical objects come first."""


def sheet(session: Session, query: Query, withheld: Collection[int] = ()) -> Sheet:
    gallery, learner = session.gallery, session.learner
    guesses, labels = learner.guesses.copy(), np.full(len(gallery.objects), "", object)
    answers = session.answers()
    labels[list(answers)] = [answer.label for answer in answers.values()]
    shown = np.where(labels == "", guesses, labels)

    wanted = np.ones(len(labels), bool)
    wanted[list(session.sightings_of(np.flatnonzero(labels != "").tolist()))] = False
    wanted &= _clearest(gallery.objects["cell"], learner.confidence)
    wanted |= (labels != "") & query.labelled_too
    wanted[[*withheld, *session.replaced]] = False
    if query.name is not None:
        wanted &= shown == query.name
    if query.sample is not None:
        wanted &= (gallery.objects["sample"] == query.sample).to_numpy()
    rows = np.flatnonzero(wanted)

    if query.order == "alike" or not learner.confidence.any():
        ranks = _unlikeness(learner.sketches, rows, query.like)
    else:
        belief = np.where(shown[rows] == guesses[rows], learner.confidence[rows], -learner.confidence[rows])
        ranks = belief if query.order == "doubtful" else -belief
    page = rows[np.argsort(ranks, kind="stable")[query.start : query.start + query.count]].tolist()
    if query.order != "alike":
        page.sort(key=shown.__getitem__)  # a wrong object stands out among those of its supposed class
    return Sheet(
        [Tile(row, labels[row], guesses[row], _url(gallery.thumbnail(row))) for row in page], len(rows)
    )


def blind_sheet(gallery: Gallery, rows: Sequence[int], count: int) -> Sheet:
    """The first of the `rows`, with nothing that hints at their classes."""
    return Sheet([Tile(row, "", "", _url(gallery.thumbnail(row))) for row in rows[:count]], len(rows))


def _clearest(cells: pd.Series, confidence: Array) -> Array:
    """Which sighting stands for each cell of a video."""
    if cells.is_unique:
        return np.ones(len(cells), bool)
    return ~cells.iloc[np.argsort(-confidence, kind="stable")].duplicated().sort_index().to_numpy()


def _unlikeness(sketches: Array, rows: Array, like: int | None) -> Array:
    """NaN, which is sorted last, for an object that the learner has yet to reach."""
    points = sketches[rows]
    known = points[~np.isnan(points[:, 0])]
    centre = known.sum(axis=0) / max(len(known), 1) if like is None else sketches[like]
    return np.square(points - centre).sum(axis=1)


def _url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"
