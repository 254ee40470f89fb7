"""Pair points with others nearby, one to one."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching
from scipy.spatial import KDTree

from lvqscope.core.arrays import Array

# Costs are made whole numbers, since rounding errors can keep the solver going round in circles.
_STEPS_IN_A_COST = 10**4


def cheapest_pairs(
    points: Array, others: Array, radii: Array, miss_costs: Array | float, power: int = 1
) -> Array:
    """For each point the index of its partner among the `others` within its radius, or −1.

    A pair costs its distance, in radii, to this `power`. A point that stays alone has its miss cost.
    """
    if not len(points) or not len(others):
        return np.full(len(points), -1)
    near = KDTree(others).query_ball_point(points, radii)
    own = np.arange(len(points))
    rows, columns = np.repeat(own, [len(found) for found in near]), np.concatenate(near).astype(int)
    costs = (np.hypot(*(points[rows] - others[columns]).T) / radii[rows]) ** power
    # Each point has a column of its own that stands for a miss, so that a full matching exists.
    weights = 1 + np.rint(_STEPS_IN_A_COST * np.r_[costs, np.broadcast_to(miss_costs, len(points))])
    graph = csr_array((weights, (np.r_[rows, own], np.r_[columns, len(others) + own])))
    partners = min_weight_full_bipartite_matching(graph)[1]
    return np.where(partners < len(others), partners, -1)
