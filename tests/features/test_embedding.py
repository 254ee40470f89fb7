import sys

import numpy as np
import pytest

from lvqscope.core.errors import InputError
from lvqscope.core.pixels import to_grey
from lvqscope.features.embedding import MODEL_VARIABLE
from lvqscope.features.extract import extract
from tests.features.drawn import GRAINS, grain


def embed(image):
    return extract(image, [GRAINS.locate(image)], GRAINS.object_length, ["embedding"])["embedding"][0]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(MODEL_VARIABLE, str(tmp_path))
    return tmp_path


@pytest.fixture
def save_model(folder):
    """Writes a one-layer network with random weights, so that no test needs a download."""
    transformers = pytest.importorskip("transformers", reason="the `embedding` extra is not installed")

    def save(hidden_size):
        transformers.set_seed(0)
        config = transformers.Dinov2Config(
            hidden_size=hidden_size, num_hidden_layers=1, num_attention_heads=6
        )
        transformers.Dinov2Model(config).save_pretrained(folder)

    return save


def test_a_missing_extra_is_named(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r"lvqscope\[embedding\]"):
        embed(grain())


def test_a_folder_without_a_model_is_named(folder, save_model):
    with pytest.raises(InputError, match=folder.name):
        embed(grain())


def test_another_model_is_refused(save_model):
    save_model(48)
    with pytest.raises(InputError, match="another model"):
        embed(grain())


def test_the_embedding_follows_the_object_and_not_its_pose(save_model):
    save_model(384)
    original, moved = embed(grain()), embed(grain(angle=130, shift=(5, -7)) * 900)
    assert np.abs(moved - original).mean() < 0.2 * np.abs(embed(to_grey(grain(seed=4))) - original).mean()
