import shutil

import pytest

from lvqscope.simulation.simulate import simulate
from tests.workflow.lab import CONFIG, Lab


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """A lab after one whole run: labelled frames, and new frames for the model. Tests only read it."""
    lab = Lab(tmp_path_factory.mktemp("lab") / "my lab")
    simulate("sperm", lab.folder / "boar", seed=1, scale=0.3)
    simulate("sperm", lab.folder / "monday", seed=2, scale=0.1)
    lab.configure(CONFIG)
    lab.run("--cores", "2")
    return lab


@pytest.fixture
def lab(finished, tmp_path):
    """A copy of that lab to change."""
    return Lab(shutil.copytree(finished.folder, tmp_path / "lab"))


@pytest.fixture
def empty_lab(tmp_path):
    return Lab(tmp_path)
