"""Magnitudes of Zernike moments, which do not change when the picture turns."""

from functools import cache
from math import comb, factorial, pi

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.features.catalogue import ZERNIKE_DEGREE, ZERNIKE_ORDERS


def zernike(weights: Array) -> Array:
    """|A(n, m)| for `catalogue.ZERNIKE_ORDERS`, over the disk inscribed in each square of weights ≥ 0.

    A(n, m) = (n + 1)/π · Σ w R(n, m; ρ) exp(−imθ) / Σ w. Each Zernike function is a polynomial in x and y, so
    the sums Σ w xᵃ yᵇ, which two small matrix products give, hold all that is needed.
    """
    disk, powers = _grid(weights.shape[-1])
    sums = (powers.T @ (weights * disk).astype(float) @ powers).reshape(*weights.shape[:-2], -1)
    return np.abs(sums @ _polynomials().T) / np.where(sums[..., :1], sums[..., :1], 1)


@cache
def _grid(size: int) -> tuple[Array, Array]:
    position = (np.arange(size) - (size - 1) / 2) / (size / 2)
    disk = np.hypot(position, position[:, None]) <= 1
    return disk, position[:, None] ** np.arange(ZERNIKE_DEGREE + 1)


@cache
def _polynomials() -> Array:
    """For each order, the coefficients of yᵇ xᵃ, flattened from [b, a]."""
    coefficients = np.zeros((len(ZERNIKE_ORDERS), ZERNIKE_DEGREE + 1, ZERNIKE_DEGREE + 1), complex)
    for order, (n, m) in enumerate(ZERNIKE_ORDERS):
        for s in range((n - m) // 2 + 1):
            # The radial term ρ^(n − 2s) exp(−imθ) is (x² + y²)^k (x − iy)^m.
            k = (n - m) // 2 - s
            radial = (-1) ** s * factorial(n - s) / (factorial(s) * factorial(k) * factorial(k + m))
            for i in range(k + 1):
                for j in range(m + 1):
                    term = (n + 1) / pi * radial * comb(k, i) * comb(m, j) * (-1j) ** j
                    coefficients[order, 2 * i + j, 2 * (k - i) + m - j] += term
    return coefficients.reshape(len(ZERNIKE_ORDERS), -1)
