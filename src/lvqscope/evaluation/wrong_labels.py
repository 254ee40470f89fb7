"""Find the labels that deserve a second look."""

import numpy as np

from lvqscope.core.arrays import Array

_LEAST_ODDS = 3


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
