"""Many objects at a time: those of a class or a sample, by doubt or by likeness."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array
from lvqscope.io.pictures import embedded
from lvqscope.ui.page.bodies import GridQuery
from lvqscope.ui.page.gallery import Gallery
from lvqscope.ui.page.session import Session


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


def sheet(session: Session, query: GridQuery, withheld: Collection[int] = ()) -> Sheet:
    gallery, learner = session.gallery, session.learner
    guesses, confidence = learner.guesses.copy(), learner.confidence.copy()
    labels = {row: answer.label for row, answer in session.answers().items() if answer.label}
    labelled, shown = np.fromiter(labels, int), guesses.copy()
    shown[labelled] = list(labels.values())

    wanted = (
        _clearest(gallery.objects["cell"], confidence) if session.has_tracks else np.ones(len(shown), bool)
    )
    wanted[list(session.sightings_of(labels))] = False
    wanted[labelled] = query.labelled_too
    wanted[[*withheld, *session.replaced]] = False
    if query.name is not None:
        wanted &= shown == query.name
    if query.sample is not None:
        wanted &= np.asarray(gallery.objects["sample"]) == query.sample
    rows = np.flatnonzero(wanted)

    if query.order == "alike" or not confidence.any():
        ranks = _unlikeness(learner.sketches, rows, query.like)
    else:
        belief = np.where(confidence > 0, confidence, np.nan)  # those without a guess yet come last
        belief[labelled[shown[labelled] != guesses[labelled]]] *= -1
        ranks = belief[rows] if query.order == "doubtful" else -belief[rows]
    page = rows[_lowest(ranks, query.start + query.count)[query.start :]].tolist()
    if query.order != "alike":
        page.sort(key=shown.__getitem__)  # a wrong object stands out among those of its supposed class
    return Sheet(
        [Tile(row, labels.get(row, ""), guesses[row], embedded(gallery.thumbnail(row))) for row in page],
        len(rows),
    )


def blind_sheet(gallery: Gallery, rows: Sequence[int], count: int) -> Sheet:
    """The first of the `rows`, without their guesses. Like objects lie together, to save clicks."""
    assert gallery.results
    answers = gallery.results.predictions.objects.iloc[list(rows[:count])]
    codes = pd.factorize(answers["predicted"], sort=True)[0]
    # Two classes meet at their doubtful ends, so that only the objects show where one stops.
    order = np.lexsort((answers["confidence"].to_numpy() * np.where(codes % 2, 1, -1), codes))
    return Sheet([Tile(rows[n], "", "", embedded(gallery.thumbnail(rows[n]))) for n in order], len(rows))


def _lowest(ranks: Array, count: int) -> Array:
    """The start of their stable order, without sorting the rest."""
    last = np.partition(ranks, count)[count] if count < len(ranks) else np.nan
    places = np.flatnonzero(~(ranks > last))
    return places[np.argsort(ranks[places], kind="stable")[:count]]


def _clearest(cells: pd.Series, confidence: Array) -> Array:
    """Which sighting stands for each cell of a video."""
    return ~cells.iloc[np.argsort(-confidence, kind="stable")].duplicated().sort_index().to_numpy()


def _unlikeness(sketches: Array, rows: Array, like: int | None) -> Array:
    """NaN, which is sorted last, for an object that the learner has yet to reach."""
    points = sketches[rows]
    known = points[~np.isnan(points[:, 0])]
    centre = known.sum(axis=0) / max(len(known), 1) if like is None else sketches[like]
    return np.square(points - centre).sum(axis=1)
