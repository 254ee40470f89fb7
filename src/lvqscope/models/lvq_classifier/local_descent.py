"""Stochastic gradient descent on the prototypes and the local metrics of GMLVQ.

An object costs −log p(its class), where each prototype has a probability in proportion to d^−β. With only the
two winners, that is log(1 + (d₊/d₋)^β), a rising function of GLVQ's μ = (d₊ − d₋)/(d₊ + d₋).
"""

from typing import NamedTuple

import numpy as np

from lvqscope.core.arrays import Array

# β over the root of the number of axes. With more axes, distances differ less, by that root.
_SHARPNESS = 0.75

# Steps and the objects in each, by the number of objects. The page refits a few dozen after every answer.
_OBJECTS, _STEPS, _BATCHES = (20, 200, 800, 5000, 20_000), (35, 100, 100, 250, 500), (24, 96, 128, 128, 128)
# A step's root mean square size at the start: in coordinates, in a matrix's row, and in a log factor.
_CENTRE_RATE, _METRIC_RATE, _FACTOR_RATE = 0.03, 0.025, 0.002
_MOMENTUM, _ENERGY_MEMORY = 0.8, 0.95
_NOISE_BATCHES = 8
_LEAST_DISTANCE = 1e-3
_LEAST_LOG_CHANCE = -40  # keeps float32 clear of subnormal numbers, which are slow


class Parameters(NamedTuple):
    centres: Array
    """(classes, places, axes): the prototypes' coordinates. A class need not fill its places."""
    local_metrics: Array
    log_factors: Array


def descend(
    parameters: Parameters, filled: Array, points: Array, codes: Array, noise: Array, rng: np.random.Generator
) -> None:
    """Move `parameters` in place. Gaussian `noise` on each axis, and an early end, prevent overfitting."""
    steps, batch_size = (int(np.interp(len(codes), _OBJECTS, each)) for each in (_STEPS, _BATCHES))
    rates = _CENTRE_RATE, _METRIC_RATE / parameters.local_metrics.shape[1] ** 0.5, _FACTOR_RATE
    velocities, energies = [np.zeros_like(values) for values in parameters], np.zeros(len(parameters))
    # Drawing fresh noise would take as long as the rest of a step, so one stock is read from random places.
    size = batch_size * points.shape[1]
    stock = rng.standard_normal(_NOISE_BATCHES * size, np.float32)
    order = np.concatenate([rng.permutation(len(codes)) for _ in range(1 + steps * batch_size // len(codes))])
    for step, first in enumerate(rng.integers(len(stock) - size, size=steps)):
        rows = order[step * batch_size : (step + 1) * batch_size]
        batch = points[rows] + noise * stock[first : first + size].reshape(batch_size, -1)
        for place, gradient in enumerate(cost_and_gradients(parameters, filled, batch, codes[rows])[1]):
            # Adam with one step size for a whole array, so a direction without a gradient stays as it is.
            energy = np.vdot(gradient, gradient) / gradient.size
            energies[place] += max(1 - _ENERGY_MEMORY, 1 / (step + 1)) * (energy - energies[place])
            velocities[place] += (1 - _MOMENTUM) * (gradient - velocities[place])
            size_now = rates[place] * (1 - step / steps) / (np.sqrt(energies[place]) + 1e-12)
            parameters[place][...] -= float(size_now) * velocities[place]


def cost_and_gradients(
    parameters: Parameters, filled: Array, points: Array, codes: Array
) -> tuple[float, Parameters]:
    """The summed cost of these points. Arrays below are (classes, places or points, ...)."""
    centres, matrices, log_factors = parameters
    local, exponent = matrices.shape[1], _SHARPNESS * points.shape[1] ** 0.5
    head, tail = points[:, :local], points[:, local:]
    centre_head, centre_tail = centres[..., :local], centres[..., local:]
    turned, turned_centres = head @ matrices, centre_head @ matrices
    distances = (np.vecdot(turned, turned) + np.vecdot(tail, tail))[:, None]
    distances = (
        distances
        + (np.vecdot(turned_centres, turned_centres) + np.vecdot(centre_tail, centre_tail))[..., None]
    )
    distances -= 2 * (turned_centres @ turned.mT + _product(centre_tail, tail.T))
    np.maximum(distances, _LEAST_DISTANCE, out=distances)

    scores = np.where(
        filled[..., None], -exponent * (np.log(distances) + log_factors[:, None, None]), -np.inf
    )
    chances = np.exp(np.maximum(scores - scores.max(axis=(0, 1)), _LEAST_LOG_CHANCE)) * filled[..., None]
    by_class, own = chances.sum(axis=1), codes == np.arange(len(centres))[:, None]
    probabilities = by_class / by_class.sum(axis=0)
    by_log_distance = exponent * ((own - probabilities) / by_class)[:, None] * chances

    pulls = 2 * by_log_distance / distances
    on_centres = pulls.sum(axis=2, keepdims=True)
    by_turned = pulls.sum(axis=1)[..., None] * turned - pulls.mT @ turned_centres
    by_turned_centres = on_centres * turned_centres - pulls @ turned
    gradients = Parameters(
        np.concatenate(
            [by_turned_centres @ matrices.mT, on_centres * centre_tail - _product(pulls, tail)], axis=2
        ),
        head.T @ by_turned + centre_head.mT @ by_turned_centres,
        by_log_distance.sum(axis=(1, 2)),
    )
    return float(-np.log(probabilities[own]).sum()), gradients


def _product(stack: Array, matrix: Array) -> Array:
    """`stack @ matrix` as one product, since a small one for each class takes four times as long."""
    classes, places, length = stack.shape
    return (stack.reshape(classes * places, length) @ matrix).reshape(classes, places, matrix.shape[1])
