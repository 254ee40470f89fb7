"""What a pretrained vision transformer sees in the object. Needs the optional `embedding` extra."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.errors import InputError
from lvqscope.core.windows import aligned_window
from lvqscope.features.catalogue import EMBEDDING_SIZE
from lvqscope.features.view import ObjectView

MODEL = "facebook/dinov2-small"
MODEL_VARIABLE = "LVQSCOPE_EMBEDDING_MODEL"
"""Names a folder with a copy of the model, for machines without a network."""

_SIDE = 168  # 12 × 12 of the model's 14-pixel tiles.
_LOOKS = ((0, 1.0), (90, 1.0), (225, 0.8), (315, 0.8))
"""A turn in degrees and a share of the square. The network is invariant to neither, so they are averaged."""
_IMAGENET_MEAN, _IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def embedding(view: ObjectView) -> Array:
    """The class token and the mean of the tile tokens, averaged over four looks at the object."""
    batch = np.stack([_picture(view, turn, share) for turn, share in _LOOKS])
    tokens = _network(os.environ.get(MODEL_VARIABLE) or MODEL)(batch).mean(axis=0)
    return np.concatenate([tokens[0], tokens[1:].mean(axis=0)])


def _picture(view: ObjectView, turn: float, share: float) -> Array:
    """Channels first, on the scale that the network was trained with."""
    turned = replace(view.detection, angle=view.detection.angle + turn)
    span = share * view.square_span
    window = np.atleast_3d(aligned_window(view.image, turned, (_SIDE, _SIDE), (span, span)))
    white = max(float(np.percentile(window, 99.5)), 0.0) or 1.0
    picture = (np.clip(window / white, 0, 1) - _IMAGENET_MEAN) / _IMAGENET_DEVIATION
    return picture.transpose(2, 0, 1).astype(np.float32)


@cache
def _network(source: str) -> Callable[[Array], Array]:
    """A function from (pictures, 3, rows, columns) to (pictures, tokens, values)."""
    try:
        import torch
        from transformers import Dinov2Model
    except ImportError as error:
        raise InputError(
            f"The `embedding` component needs {error.name}, which is not installed. "
            "Install lvqscope with its extra, as lvqscope[embedding], or leave the component out."
        ) from error

    try:
        model = Dinov2Model.from_pretrained(source, use_safetensors=True)
    except OSError as error:
        raise InputError(
            f"{source}: the model for the `embedding` component cannot be loaded. "
            f"Without a network, set {MODEL_VARIABLE} to a folder with a copy of {MODEL}. ({error})"
        ) from error
    if 2 * model.config.hidden_size != EMBEDDING_SIZE:
        raise InputError(
            f"{source}: {MODEL_VARIABLE} must name a copy of {MODEL}, and this is another model."
        )
    torch.set_num_threads(1)  # Jobs run side by side, and the sums' order must not depend on the cores.

    def run(batch: Array) -> Array:
        with torch.inference_mode():
            return model(torch.from_numpy(batch)).last_hidden_state.numpy()

    return run
