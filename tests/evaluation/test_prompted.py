import numpy as np
import pandas as pd

from lvqscope.api.series import stills
from lvqscope.api.training import fit_selected
from lvqscope.evaluation.splitting import split_objects
from lvqscope.models.settings import ClassifierSettings


def test_guesses_confirmed_on_the_page_neither_test_the_model_nor_vouch_for_it():
    rows = np.arange(300)
    points = np.random.default_rng(0).normal(size=(300, 3)).astype(np.float32)
    objects = pd.DataFrame(
        {"sample": "s", "image": rows.astype(str), "page": 1, "x": 0, "y": 0, **stills(300)}
    )
    objects = objects.assign(frame=rows, content=rows)

    def support(chosen):
        labels = pd.DataFrame({"label": np.where(points[:, 0] > 0, "a", "b"), "chosen": chosen})
        labels.loc[:19, "chosen"] = "random"
        _, data = split_objects(objects, labels, lambda rows: {"points": points[rows]}, 3, seed=0)
        assert data.scored.sum() == 20
        return fit_selected(data, rows >= 0, ClassifierSettings(method="lvq1"), 0).errors.support.sum()

    assert support("grid") == support("frame") < 30 < support("uncertain")
