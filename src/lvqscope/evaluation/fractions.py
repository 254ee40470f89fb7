"""Each sample's class fractions, corrected for the classifier's confusions. See docs/fractions.md.

Arrays are indexed by sample (s), set of classes (g), class (c) and answer (a).
"""

from collections.abc import Callable, Iterator

import numpy as np

from lvqscope.arrays import Array
from lvqscope.evaluation.error_model import ErrorModel

_Z = 1.96
_EM_STEPS = 200
_REFINING_STEPS = 4
_BISECTIONS = 24
_BLOCK_VALUES = 250_000  # in the largest array of one block
_PRIOR_OBJECTS = 0.5  # spread over the classes; keeps a weak classifier's estimate off the extremes
_SURPRISE = 0.2  # share of a sample that may belong to classes that the estimate does not suggest
_SLACK = 0.25  # objects; a continuity correction, for classes with one or two members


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
    fraction = _shares(counts[:, counted])
    # The number of counted objects is uncertain too, so bound each class and its rivals separately.
    own = np.eye(len(counted))[counted]
    fewest, most = _count_intervals(tallies, counts, errors, np.vstack([own, counted - own]))
    (fewest_own, fewest_rivals), (most_own, most_rivals) = np.hsplit(fewest, 2), np.hsplit(most, 2)
    low = np.divide(fewest_own, fewest_own + most_rivals, out=np.zeros_like(fraction), where=fewest_own > 0)
    high = np.divide(most_own, most_own + fewest_rivals, out=np.ones_like(fraction), where=fewest_rivals > 0)
    return fraction, np.minimum(low, fraction), np.maximum(high, fraction)


def _shares(weights: Array) -> Array:
    """Weights over their sum along the last axis; equal shares where all are 0."""
    weights = weights + 1e-12
    return weights / weights.sum(axis=-1, keepdims=True)


def _class_counts(tallies: Array, errors: ErrorModel) -> Array:
    """(s, c): how many objects each class is expected to have, by EM on the sample's own mix."""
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


def _count_intervals(tallies: Array, counts: Array, errors: ErrorModel, sets: Array) -> tuple[Array, Array]:
    """(s, g) twice: the fewest and the most objects in each set of classes that a score test accepts.

    A set's score is a sum over the objects' answers. Suppose that the set has m objects: that fixes the
    score's mean and variance, and m is accepted if the observed score is within _Z deviations.
    """
    size = tallies.sum(axis=1, keepdims=True)
    mix = (1 - _SURPRISE) * _shares(counts) + _SURPRISE / counts.shape[1]
    weights = sets @ _answer_weights(size, mix, errors)
    means = weights @ errors.confusions.T
    variances = np.maximum(weights**2 @ errors.confusions.T - means**2, 0)

    def moments(members: Array) -> tuple[Array, ...]:
        """Per object of these classes: the score's mean, its own variance, and two that all share."""
        likely, possible = (
            _shares(members * counts[:, None] + 1e-6 * members),
            _shares(members * mix[:, None]),
        )
        mean = (likely * means).sum(axis=2)
        unknown_mix = (possible * (means - mean[..., None]) ** 2).sum(axis=2) / 2
        shared = likely**2 * variances
        own = (likely * variances).sum(axis=2)
        return mean, own, shared @ (1 / errors.support) + unknown_mix, shared @ errors.variation

    (mean_in, own_in, unknown_in, drift_in), (mean_out, own_out, unknown_out, drift_out) = map(
        moments, (sets, 1 - sets)
    )
    slope = np.maximum(mean_in - mean_out, 1e-12)
    score = np.einsum("sga,sa->sg", weights, tallies)
    centre = np.clip((score - size * mean_out) / slope, 0, size)

    def accepts(inside: Array) -> Array:
        outside = size - inside
        variance = inside * own_in + outside * own_out + inside**2 * unknown_in + outside**2 * unknown_out
        # A sample's quirk, such as weak stain, may push both sides' scores the same way.
        variance += (inside * np.sqrt(drift_in) + outside * np.sqrt(drift_out)) ** 2
        return slope * (np.abs(inside - centre) - _SLACK) <= _Z * np.sqrt(variance)

    fewest = np.ceil(_furthest(accepts, centre, np.zeros_like(centre)))
    most = np.floor(_furthest(accepts, centre, size + np.zeros_like(centre)))
    return np.where(sets.all(axis=1), size, fewest * sets.any(axis=1)), np.where(sets.any(axis=1), most, 0)


def _answer_weights(size: Array, mix: Array, errors: ErrorModel) -> Array:
    """(s, c, a): the best linear predictor of the class counts from the tallies, for mixes around `mix`."""
    confusions = errors.confusions
    size = np.maximum(size, 1)
    noise = mix / size + mix**2 * (1 / errors.support + errors.variation)
    # The covariances of a Dirichlet distribution of mixes, and of the answers' shares.
    between = mix[:, :, None] * (np.eye(len(confusions)) - mix[:, None]) / 2
    with_answers = between @ confusions
    covariance = confusions.T @ (with_answers - noise[:, :, None] * confusions)
    diagonal = np.arange(confusions.shape[1])
    covariance[:, diagonal, diagonal] += noise @ confusions
    # Shares sum to 1, which makes their covariance singular; a constant mends that and changes no weight.
    return np.linalg.solve(covariance + 1, with_answers.mT).mT


def _furthest(accepts: Callable[[Array], Array], start: Array, end: Array) -> Array:
    """The accepted value nearest to `end`, by bisection from an accepted `start`."""
    start = np.where(accepts(end), end, start)
    for _ in range(_BISECTIONS):
        middle = (start + end) / 2
        accepted = accepts(middle)
        start, end = np.where(accepted, middle, start), np.where(accepted, end, middle)
    return start
