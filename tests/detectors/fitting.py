"""Detectors fitted to drawn frames."""

from lvqscope.core.frames import Frame
from lvqscope.detectors.interface import Examples


def fitted(kind, images, object_length=None, polarity=None):
    return kind.fit(Examples(lambda: map(Frame, images), kind, object_length, polarity))
