import numpy as np
import pandas as pd

from lvqscope.api.repeated_fields import repeated_field_notes


def notes(places, moments=1):
    objects = pd.DataFrame(np.vstack(places), columns=["x", "y"])
    objects = objects.assign(frame=objects.index // 4, length=40, accepted=True, moments=moments)
    return repeated_field_notes(objects, pd.DataFrame({"image": ["a10", "a8", "a9"], "sample": "s"}))


def test_objects_that_recur_outside_a_series_are_named():
    one, other, third = np.random.default_rng(0).uniform(0, 1000, (3, 4, 2))
    assert "In 1 frame, such as a10," in notes([one + 2, other, one])[0]
    assert notes([one + 2, other, one], moments=3) == notes([one, other, third]) == []
