from contextlib import ExitStack, closing

import pytest

from benchmarks.drawn_pool import drawn_pool, true_labels
from lvqscope.formats.labels import read_labels
from lvqscope.labelling.session import Session

SIZE = 160


@pytest.fixture(scope="session")
def pool(tmp_path_factory):
    return drawn_pool(tmp_path_factory.mktemp("pool") / "frames", SIZE, columns=12)


@pytest.fixture(scope="session")
def truth():
    return true_labels(SIZE).tolist()


@pytest.fixture
def labels_file(tmp_path):
    return tmp_path / "labels.csv"


@pytest.fixture
def on_disk(pool, labels_file):
    return lambda: read_labels(labels_file, pool.folder)


@pytest.fixture
def start_session(pool, labels_file):
    with ExitStack() as sessions:
        yield lambda pool=pool: sessions.enter_context(closing(Session(pool, labels_file)))
