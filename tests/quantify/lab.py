"""From simulated features and labels to the table of samples, through the library."""

import numpy as np
import pandas as pd

from lvqscope.api.prediction import predict
from lvqscope.api.sample_shares import Counting
from lvqscope.api.series import stills
from lvqscope.api.training import fit_selected
from lvqscope.evaluation.splitting import split_objects
from lvqscope.models.settings import ClassifierSettings

CLASSES = ["ash", "elm", "not_an_object", "oak", "yew"]


def slides(contents, labelled=True, separation=7.0, seed=0):
    """Objects and their features. `contents` has each sample's true counts by class."""
    objects = pd.DataFrame(
        [
            (sample, name)
            for sample, counts in contents.items()
            for name in counts
            for _ in range(counts[name])
        ],
        columns=["sample", "truth"],
    )
    centres = np.eye(len(CLASSES), 8)[objects["truth"].map(CLASSES.index)] * separation / np.sqrt(2)
    features = (centres + np.random.default_rng(seed).normal(size=centres.shape)).astype(np.float32)
    objects = objects.assign(
        label=objects["truth"] if labelled else "", fold=-1, frame=0, **stills(len(objects))
    )
    return objects, features


def train(objects, features):
    each = objects.index
    places = objects.assign(image=each.astype(str), page=1, frame=each, content=each, x=0, y=0)
    _, data = split_objects(places, objects.assign(chosen=""), lambda rows: {"table": features[rows]}, 5, 0)
    return fit_selected(data, data.folds >= 0, ClassifierSettings(), seed=0)


def apply(trained, objects, features, **options):
    evidence = trained.classifier.classify({"table": features})
    return predict(
        objects, [], lambda field, _: getattr(evidence, field).copy(), trained, [], Counting(**options)
    )


def shares(trained, objects, features, **options):
    return apply(trained, objects, features, **options).samples.set_index(["sample", "class"])
