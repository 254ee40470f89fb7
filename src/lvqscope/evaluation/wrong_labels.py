"""Find the labels that deserve a second look."""

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.names import NOT_AN_OBJECT

_LEAST_ODDS = 3
_UNLIKE_DEBRIS = 0.1
_FEWEST_FORGOTTEN = 5
_FORGOTTEN_SHARE = 1 / 3
_DEBRIS_KEPT = 3


def likely_wrong(probabilities: Array, label_codes: Array) -> Array:
    """Rows whose label is probably wrong, most suspect first.

    `probabilities` (objects, classes) must come from models that did not see the row's own label.
    `label_codes` gives each row's column, or a negative number for a row without a label.

    A row is suspect when the model finds another class three times as likely, and is as sure of it as it
    is on average for that class's own members (the threshold of confident learning). Objects that merely
    lie near a border are thus left alone, even if most labelled objects do, as after active learning.
    """
    rows = np.flatnonzero(label_codes >= 0)
    if not rows.size:
        return rows
    given, probabilities = label_codes[rows], probabilities[rows]
    support = probabilities[np.arange(rows.size), given]
    preferred, preference = probabilities.argmax(axis=1), probabilities.max(axis=1)

    classes = probabilities.shape[1]
    members = np.maximum(np.bincount(given, minlength=classes), 1)
    usual_support = np.bincount(given, weights=support, minlength=classes) / members

    suspect = (preference >= _LEAST_ODDS * support) & (preference >= usual_support[preferred])
    return rows[suspect][np.argsort((support - preference)[suspect], kind="stable")]


def forgotten_marks(labels: Array, unbiased: Array, classes: Array, probabilities: Array) -> Array:
    """Which `not_an_object` labels lie on what held-out `probabilities` take for real objects, if many do.

    An object whose mark was forgotten is labelled so, and a class full of those blurs all others. Labels that
    were picked for being hard are left alone, and so are the few that look most like debris.
    """
    debris = np.flatnonzero((labels == NOT_AN_OBJECT) & unbiased)
    likeness = probabilities[debris][:, classes == NOT_AN_OBJECT].ravel()
    doubted = np.argsort(-likeness, kind="stable")[_DEBRIS_KEPT:]
    doubted = doubted[likeness[doubted] < _UNLIKE_DEBRIS]
    many = len(doubted) >= max(_FEWEST_FORGOTTEN, _FORGOTTEN_SHARE * len(debris))
    return np.isin(np.arange(len(labels)), debris[doubted]) & many
