"""From an image to its named objects: the pipeline's stages, one after another and in memory."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from lvqscope.api.applying import image_detector, length_in_new_images
from lvqscope.api.measuring import features_of
from lvqscope.api.model import Model
from lvqscope.api.model_file import read_model
from lvqscope.api.objects import ImageLike, check_positive, listed_objects, opened
from lvqscope.api.prediction import answer_columns
from lvqscope.api.scans import segment_in_blocks
from lvqscope.core.reading import Stacks
from lvqscope.quantify.tracks import pooled


class LoadedModel(Model):
    def analyse(
        self,
        image: ImageLike,
        *,
        pixel_size: float | None = None,
        object_length: float | None = None,
        stacks: Stacks = "auto",
        channels: Sequence[int | str] = (),
    ) -> pd.DataFrame:
        """The objects in an image: the columns of objects.csv, and `predicted`, `confidence` and `far`.

        The image is one sample, of the kind that the model was trained on: a frame, or a crop. At another
        magnification, give `pixel_size` unless the file states it, or the `object_length` that the training
        objects would have in it. Rejected objects have no answer.
        """
        check_positive(object_length=object_length, pixel_size=pixel_size)
        with opened(image, stacks, channels) as (lazy_frames, _):
            scale = pixel_size or next(iter(lazy_frames)).pixel_size
            detector = image_detector(self).at_length(object_length or length_in_new_images(self, scale))
            frames = [
                segment_in_blocks(ref, one, detector, self.origin.source) for ref, one in lazy_frames.items()
            ]
            features = features_of(frames, lazy_frames, detector.object_length, list(self.origin.columns))
        evidence = self.classifier.classify(features)
        objects = listed_objects(image, frames, self.origin.source, pixel_size, stacks)
        cells = pd.factorize(objects.loc[objects["accepted"], "track"])[0]
        first = pooled(evidence.probabilities, evidence.novelty, cells)
        probabilities = self.classifier.apply_context(first, np.zeros(len(first), int))
        answers = answer_columns(probabilities, self.classifier.classes) | {
            "far": pd.array(evidence.far, "boolean")
        }
        return objects.join(pd.DataFrame(answers, index=objects.index[objects["accepted"]]))


def load_model(path: str | os.PathLike[str]) -> LoadedModel:
    """The model in a model.npz of this or any earlier release.

    >>> heads = load_model("results/boar/model.npz").analyse("frame.png")  # doctest: +SKIP
    """
    return LoadedModel(**vars(read_model(Path(path))))
