from dataclasses import dataclass, replace

import numpy as np
import pytest

from lvqscope.core.detection import Mark
from lvqscope.core.frames import Frame, MarkedFrame
from lvqscope.detectors.interface import Detector
from lvqscope.detectors.learned.detector import Candidate, LearnedDetector
from lvqscope.evaluation.detection import Tally
from lvqscope.evaluation.detector_choice import choose_detector, held_out_parts

IMAGE = np.zeros((60, 4100), np.float32)
PLACES = [Mark(20.0 * index + 30, 30, (10, 10)) for index in range(200)]
OBJECTS, DEBRIS = PLACES[:100], PLACES[100:]
DEFAULT = LearnedDetector.threshold


@dataclass(frozen=True)
class FixedRules(Detector):
    found: tuple = ()

    @classmethod
    def fit(cls, examples):
        raise NotImplementedError

    def detect(self, frame):
        return self.outline_at(frame.pixels, self.found)


class FixedScores(LearnedDetector):
    def candidates(self, image):
        return [Candidate(mark, score) for mark, score in zip(PLACES, self.weights, strict=True) if score]


def scoring(objects, debris, by_rules=()):
    scores = np.r_[np.resize(objects, 100), np.resize(debris, 100)]
    rules = FixedRules(10, "dark", found=by_rules)
    return FixedScores(10, "dark", rules=rules, widths=None, weights=scores, working_length=10, contrast=1)


def chosen(detector, auto=True, marks=(OBJECTS, OBJECTS)):
    return choose_detector(detector, [(detector, [MarkedFrame(lambda: IMAGE, own)]) for own in marks], auto)


def accepted_places(detector):
    return [round(found.x) for found in detector.detect(Frame(IMAGE)) if found.accepted]


@pytest.mark.parametrize(("objects", "debris"), [(0.9, 0.57), (0.27, 0.12)])
def test_the_threshold_moves_between_objects_and_debris(objects, debris):
    choice = chosen(scoring(objects, debris), auto=False)
    assert debris < choice.detector.threshold <= objects
    assert choice.tallies == {"learned": Tally(hits=200)}


def test_the_rules_win_only_by_more_than_noise_and_only_with_auto():
    slightly_worse = scoring([0.9] * 94 + [0] * 6, 0, by_rules=OBJECTS[:95])
    assert (chosen(slightly_worse).name, chosen(slightly_worse).detector.threshold) == ("learned", DEFAULT)
    useless = scoring(0.9, 0.9, by_rules=OBJECTS)
    choice = chosen(useless)
    assert (choice.name, choice.detector, choice.by_part) == ("rules", useless.rules, [useless.rules] * 2)
    assert choice.tallies["learned"] == Tally(hits=200, extras=200)
    assert chosen(useless, auto=False).name == "learned"


def test_both_are_combined_where_each_settles_the_other_s_doubts():
    detector = scoring([0.9, 0.42], [0.42, 0], by_rules=OBJECTS[1::2] + DEBRIS[1::2])
    choice = chosen(detector)
    assert choice.name == "combined"
    assert sorted(accepted_places(choice.detector)) == [mark.x for mark in OBJECTS]


def test_a_part_s_own_marks_do_not_set_its_detector():
    first, second = chosen(scoring(0.9, 0.57), auto=False, marks=(OBJECTS, PLACES)).by_part
    assert (len(accepted_places(first)), len(accepted_places(second))) == (200, 100)


@pytest.mark.parametrize("vote", [0.0, 1.0])
def test_with_nothing_held_out_the_detector_stays_as_it_is(vote):
    choice = choose_detector(replace(scoring(0.9, 0), rules_vote=vote), [], auto=True)
    assert (choice.detector.threshold, choice.detector.rules_vote) == (DEFAULT, vote)
    assert (choice.by_part, choice.tallies) == ([], {})


def test_samples_stay_whole_in_parts_of_equal_weight():
    samples, counts = list("aabbccdd"), [20, 20, 15, 15, 10, 10, 5, 5]
    parts = held_out_parts(samples, counts, seed=0)
    assert parts[::2] == parts[1::2]
    assert np.bincount(parts, counts).tolist() == [50, 50]


@pytest.mark.parametrize("samples", ["aaaaaa", "aaaabb"])
def test_a_sample_with_nearly_all_marks_is_split_and_so_are_empty_frames(samples):
    parts = held_out_parts(list(samples), [10, 10, 10, 10, 0, 0], seed=0)
    assert (sorted(parts[:4]), sorted(parts[4:])) == ([0, 0, 1, 1], [0, 1])


def test_one_frame_and_none():
    assert (held_out_parts(["a"], [5], seed=0), held_out_parts([], [], seed=0)) == ([0], [])
