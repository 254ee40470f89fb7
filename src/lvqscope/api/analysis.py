"""From an image to its named objects: the pipeline's stages, one after another and in memory."""

import os
from pathlib import Path

import numpy as np
import pandas as pd

from lvqscope.api.applying import image_detector, length_in_new_images
from lvqscope.api.model import Model
from lvqscope.api.model_file import read_model
from lvqscope.api.objects import ImageLike, check_positive, frames_of, listed_objects
from lvqscope.api.prediction import answer_columns
from lvqscope.api.segmenting import segment_frame
from lvqscope.core.frames import Frame
from lvqscope.features.extract import extract


class LoadedModel(Model):
    def analyse(
        self, image: ImageLike, *, pixel_size: float | None = None, object_length: float | None = None
    ) -> pd.DataFrame:
        """The objects in an image: the columns of objects.csv, and `predicted`, `confidence` and `far`.

        The image is one sample, of the kind that the model was trained on: a frame, or a crop. At another
        magnification, give `pixel_size`, or the `object_length` that the training objects would have in it.
        Rejected objects have no answer.
        """
        check_positive(object_length=object_length, pixel_size=pixel_size)
        detector = image_detector(self).at_length(object_length or length_in_new_images(self, pixel_size))
        frames, pages = [], []
        for ref, pixels in frames_of(image):
            frames.append(segment_frame(ref, Frame(pixels), detector, self.origin.source))
            pages.append(
                extract(pixels, frames[-1].accepted, detector.object_length, list(self.origin.columns))
            )
        evidence = self.classifier.classify(
            {name: np.vstack([page[name] for page in pages]) for name in pages[0]}
        )
        probabilities = self.classifier.apply_context(
            evidence.probabilities, np.zeros(len(evidence.far), int)
        )

        objects = listed_objects(image, frames, self.origin.source, pixel_size)
        answers = answer_columns(probabilities, self.classifier.classes) | {
            "far": pd.array(evidence.far, "boolean")
        }
        return objects.join(pd.DataFrame(answers, index=objects.index[objects["accepted"]]))


def load_model(path: str | os.PathLike[str]) -> LoadedModel:
    """The model in a model.npz of this or any earlier release.

    >>> heads = load_model("results/boar/model.npz").analyse("frame.png")  # doctest: +SKIP
    """
    return LoadedModel(**vars(read_model(Path(path))))
