from contextlib import ExitStack, closing

import pytest

from benchmarks.drawn_gallery import drawn_gallery, true_labels
from lvqscope.io.labels import read_labels
from lvqscope.ui.page.session import Session

SIZE = 160


@pytest.fixture(scope="session")
def gallery(tmp_path_factory):
    return drawn_gallery(tmp_path_factory.mktemp("gallery") / "frames", SIZE, columns=12)


@pytest.fixture(scope="session")
def truth():
    return true_labels(SIZE).tolist()


@pytest.fixture
def labels_file(tmp_path):
    return tmp_path / "labels.csv"


@pytest.fixture
def on_disk(gallery, labels_file):
    return lambda: read_labels(labels_file, gallery.folder)


@pytest.fixture
def start_session(gallery, labels_file):
    with ExitStack() as sessions:
        yield lambda gallery=gallery: sessions.enter_context(closing(Session(gallery, labels_file)))
