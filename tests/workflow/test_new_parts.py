"""A new detector or classifier is one module and one line in a table."""

import cv2
import numpy as np

from tests.workflow.lab import checkout_copy

DETECTOR = """
from dataclasses import dataclass

from skimage.measure import label, regionprops

from lvqscope.core.detection import Mark
from lvqscope.detectors.interface import Detector


@dataclass(frozen=True)
class Threshold(Detector):
    level: float = 0.0

    @classmethod
    def fit(cls, examples):
        pixels = next(examples.frames()).pixels
        return cls(31, "dark", level=float(pixels.min() + pixels.max()) / 2)

    def detect(self, frame):
        regions = regionprops(label(frame.pixels < self.level))
        marks = [Mark(*one.centroid[::-1], one.image.shape[::-1]) for one in regions]
        return self.outline_at(frame.pixels, marks)
"""
CLASSIFIER = """
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax

from lvqscope.models.interface import Classifier, Evidence


@dataclass(frozen=True)
class NearestMean(Classifier):
    classes: np.ndarray
    means: np.ndarray

    @classmethod
    def fit(cls, data, settings, seed):
        classes = np.unique(data.labels[data.labels != ""])
        shapes = data.features["classic"][:, -13:]
        self = cls(classes, np.array([shapes[data.labels == name].mean(axis=0) for name in classes]))
        return self, self.classify(data.features).probabilities

    def classify(self, features):
        distances = 10 * cdist(features["classic"][:, -13:], self.means)
        nearest, none = np.indices(distances.shape)[1], np.zeros(len(distances))
        return Evidence(softmax(-distances, axis=1), distances, nearest, none, none > 0)

    @property
    def prototype_classes(self):
        return np.arange(len(self.classes))

    def to_arrays(self):
        return dict(vars(self))

    @classmethod
    def from_arrays(cls, arrays):
        return cls(**arrays)
"""


def add(package, source, table, line):
    (package / "toy.py").write_text(source)
    text = (package / "table.py").read_text()
    (package / "table.py").write_text(
        text.replace(f"{table}: Mapping[str, str] = {{", f"{table} = {{{line},")
    )


def test_a_toy_detector_and_a_toy_classifier_run_from_frames_to_the_report_and_a_stored_model(empty_lab):
    environment = checkout_copy(checkout := empty_lab.folder / "a checkout")
    add(
        checkout / "src/lvqscope/detectors",
        DETECTOR,
        "DETECTORS",
        '"toy": "lvqscope.detectors.toy:Threshold"',
    )
    add(
        checkout / "src/lvqscope/models",
        CLASSIFIER,
        "CLASSIFIERS",
        '"toy": "lvqscope.models.toy:NearestMean"',
    )
    labels = ["image,x,y,label"]
    for sample in range(3):
        frame = np.random.default_rng(sample).normal(200, 2, (100, 400)).astype(np.uint8)
        for place, name in enumerate(["small", "small", "large", "large", "large"]):
            cv2.circle(frame, (50 + 75 * place, 50), {"small": 12, "large": 20}[name] + sample, 60, -1)
            labels.append(f"{sample}/1.png,{50 + 75 * place},50,{name}")
        (empty_lab.folder / "frames" / str(sample)).mkdir(parents=True)
        cv2.imwrite(str(empty_lab.folder / "frames" / str(sample) / "1.png"), frame)
    (empty_lab.folder / "labels.csv").write_text("\n".join(labels))
    frames = {"preset": "pollen", "frames": "frames"}
    toy = {"labels": "labels.csv", "detector": "toy", "training": {"method": "toy"}, "compare": False}
    empty_lab.configure(
        {
            "toy": frames | toy | {"components": ["classic"]},
            "again": frames | {"model": "results/toy/model.npz"},
        }
    )
    empty_lab.run(env=environment)

    with np.load(empty_lab.folder / "results/toy/model.npz") as model:
        assert model["detector/name"] == model["method"] == "toy"
    for name in ("toy", "again"):
        assert empty_lab.table(f"{name}/samples.csv")["count"].tolist() == [3, 2, 0] * 3
    assert "about 31 pixels long" in (empty_lab.folder / "results/report.html").read_text()
