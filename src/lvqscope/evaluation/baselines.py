"""The methods that need no context: the prototype estimators as they come, and two strong peers."""

from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from lvqscope.core.arrays import Array
from lvqscope.models.lvq.active_lvq import ActiveLVQ
from lvqscope.models.lvq.glvq import GLVQ
from lvqscope.models.lvq.gmlvq import GMLVQ
from lvqscope.models.lvq.lvq1 import LVQ1

MOST_PEER_OBJECTS = 5_000
"""An SVM's time and memory grow with the square of this."""

_SMALL_POOL = 256


def prototype_methods(
    train: Array, codes: Array, test: Array, seed: int, **settings: Any
) -> dict[str, Array]:
    models = {"lvq1": LVQ1(), "active_lvq": ActiveLVQ(), "glvq": GLVQ(), "gmlvq": GMLVQ()}
    if len(train) > ActiveLVQ().pool_size:
        # Several pools lose their cached distances every epoch. Small ones cost a tenth, and serve the
        # threshold rule as well, since it takes examples in random order.
        models["active_lvq"] = ActiveLVQ(pool_size=_SMALL_POOL)
    return {
        name: model.set_params(random_state=seed, **settings).fit(train, codes).predict(test)
        for name, model in models.items()
    }


def peer_methods(train: Array, codes: Array, test: Array, seed: int) -> dict[str, Array]:
    majority = np.full(len(test), np.bincount(codes).argmax())
    if len(train) > MOST_PEER_OBJECTS:
        drawn = np.random.default_rng(seed).choice(len(train), MOST_PEER_OBJECTS, replace=False)
        rows = np.union1d(drawn, np.unique(codes, return_index=True)[1])
        train, codes = train[rows], codes[rows]
    # BLAS computes the kernel many times faster than libsvm does.
    svm = SVC(kernel="precomputed", C=10).fit(rbf_kernel(train), codes)
    return {
        "svm": svm.predict(rbf_kernel(test, train)),
        "random_forest": RandomForestClassifier(random_state=seed).fit(train, codes).predict(test),
        "majority": majority,
    }
