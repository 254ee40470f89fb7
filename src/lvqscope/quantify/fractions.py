"""Each sample's class fractions, corrected for the classifier's confusions. See docs/fractions.md."""

from collections.abc import Iterator

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.quantify.count_intervals import count_intervals, shares
from lvqscope.quantify.error_model import ErrorModel

_EM_STEPS = 200
_REFINING_STEPS = 4
_PRIOR_OBJECTS = 0.5  # spread over the classes; keeps a weak classifier's estimate off the extremes
_BLOCK_VALUES = 250_000  # in the largest array of one block


def estimate_fractions(
    probabilities: Array,
    samples: Array,
    errors: ErrorModel,
    counted: Array,
    with_context: Array | None = None,
) -> tuple[Array, Array, Array]:
    """The fraction of each class among a sample's objects, and the ends of its 95% interval.

    `probabilities` are of the first stage, without context, and `samples` are codes from 0. If the model
    uses context, `with_context` is the class that it finally gave each object. Each result is (samples,
    classes). Fractions sum to 1 over the `counted` classes; for the others, all three are 0.
    """
    classes, answers = errors.confusions.shape
    tallies = np.zeros((samples.max(initial=-1) + 1, answers))
    np.add.at(tallies, (samples, errors.answers(probabilities)), 1)
    counts = _refined_counts(_class_counts(tallies, errors), probabilities, samples, errors)
    if with_context is not None:
        counts = _towards_context(counts, with_context, probabilities, samples, errors)

    results = np.zeros((3, len(tallies), classes))
    for rows in _blocks(len(tallies), answers**2):
        results[:, rows, counted] = _fractions(tallies[rows], counts[rows], errors, counted)
    fraction, low, high = results
    return fraction, low, high


def _blocks(rows: int, values_per_row: int) -> Iterator[slice]:
    step = max(_BLOCK_VALUES // values_per_row, 1)
    return (slice(start, start + step) for start in range(0, rows, step))


def _fractions(
    tallies: Array, counts: Array, errors: ErrorModel, counted: Array
) -> tuple[Array, Array, Array]:
    fraction = shares(counts[:, counted])
    # The number of counted objects is uncertain too, so bound each class and its rivals separately.
    own = np.eye(len(counted))[counted]
    fewest, most = count_intervals(tallies, counts, errors, np.vstack([own, counted - own]))
    (fewest_own, fewest_rivals), (most_own, most_rivals) = np.hsplit(fewest, 2), np.hsplit(most, 2)
    low = np.divide(fewest_own, fewest_own + most_rivals, out=np.zeros_like(fraction), where=fewest_own > 0)
    high = np.divide(most_own, most_own + fewest_rivals, out=np.ones_like(fraction), where=fewest_rivals > 0)
    return fraction, np.minimum(low, fraction), np.maximum(high, fraction)


def _class_counts(tallies: Array, errors: ErrorModel) -> Array:
    """How many objects each class is expected to have in each sample, by EM on the sample's own mix."""
    classes = len(errors.support)
    size = tallies.sum(axis=1, keepdims=True)
    # However large a sample is, it cannot say more than the confusions are known.
    prior = _PRIOR_OBJECTS / classes * (1 + size * (1 / errors.support.sum() + errors.variation.mean()))
    counts = np.repeat(size / classes, classes, axis=1)
    for _ in range(_EM_STEPS):
        mix = counts + prior
        counts = mix * ((tallies / (mix @ errors.confusions)) @ errors.confusions.T)
    return counts


def _refined_counts(counts: Array, probabilities: Array, samples: Array, errors: ErrorModel) -> Array:
    """A few more steps of EM, on each object's own probabilities instead of the tallies of answers."""
    classes = counts.shape[1]
    for _ in range(_REFINING_STEPS):
        previous, counts = counts, np.zeros_like(counts)
        for owners, joint in _joint_likelihoods(previous, probabilities, samples, errors):
            cells = owners[:, None] * classes + np.arange(classes)
            np.add.at(counts.reshape(-1), cells.ravel(), (joint / joint.sum(axis=1, keepdims=True)).ravel())
    return counts


def _towards_context(
    counts: Array, with_context: Array, probabilities: Array, samples: Array, errors: ErrorModel
) -> Array:
    """Adopt the counts made with context, as far as they explain the objects' looks equally well.

    Context tells look-alikes apart, but misleads in a sample whose mix is of a new kind.
    """
    suggested = np.zeros_like(counts)
    np.add.at(suggested, (samples, with_context), 1)
    log_ratio = np.zeros(len(counts))
    for sign, candidate in ((1, suggested), (-1, counts)):
        for owners, joint in _joint_likelihoods(candidate, probabilities, samples, errors):
            np.add.at(log_ratio, owners, sign * np.log(joint.sum(axis=1)))
    return counts + np.exp(np.minimum(log_ratio, 0))[:, None] * (suggested - counts)


def _joint_likelihoods(
    counts: Array, probabilities: Array, samples: Array, errors: ErrorModel
) -> Iterator[tuple[Array, Array]]:
    """For blocks of objects: their samples, and each class's likelihood times its weight in the sample."""
    mix = counts + _PRIOR_OBJECTS / counts.shape[1]
    for rows in _blocks(len(samples), counts.shape[1]):
        owners = samples[rows].astype(np.intp)
        yield owners, errors.likelihoods(probabilities[rows]) * mix[owners]
