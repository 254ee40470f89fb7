import logging
import threading
from contextlib import ExitStack, closing
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from werkzeug.serving import make_server

from benchmarks.drawn_gallery import SAMPLES, drawn_gallery, files_in, project_of, true_labels
from lvqscope.api.prediction import Predictions
from lvqscope.io.labels import read_labels
from lvqscope.ui.page.desk import Desk
from lvqscope.ui.page.gallery import Results
from lvqscope.ui.page.server import create_app

SIZE = 160
CLASSES = ["round", "oval", "long"]

logging.getLogger("werkzeug").setLevel(logging.WARNING)


@pytest.fixture(scope="session")
def gallery(tmp_path_factory):
    return drawn_gallery(tmp_path_factory.mktemp("gallery") / "frames", SIZE, columns=12)


@pytest.fixture(scope="session")
def truth():
    return true_labels(SIZE).tolist()


@pytest.fixture
def under_a_model(gallery, truth, tmp_path):
    """The changes to the gallery for a `model` that is right, and doubts only every tenth object."""
    confidence = np.where(np.arange(SIZE) % 10, 0.999, 0.6)
    objects = gallery.objects[["sample"]].assign(label="", predicted=truth, confidence=confidence)
    shares = pd.DataFrame(
        [(sample, name) for sample in SAMPLES for name in CLASSES], columns=["sample", "class"]
    )
    shares = shares.assign(fraction=1 / 3, low=0.25, high=0.4, estimate=27.0, basis="model", unfamiliar=False)
    results = Results(Predictions(objects, shares, np.empty(0, int)), tmp_path / "results.xlsx")
    return {"results": results, "model_classes": CLASSES}


@pytest.fixture
def files(tmp_path):
    return files_in(tmp_path)


@pytest.fixture
def labels_file(files):
    return files.labels


@pytest.fixture
def on_disk(gallery, labels_file):
    return lambda: read_labels(labels_file, gallery.folder)


@pytest.fixture
def open_desk(gallery, tmp_path):
    """`changes` are to the gallery."""
    with ExitStack() as desks:

        def open_desk(classes=(), run=lambda _: "", **changes):
            project = project_of(replace(gallery, **changes), tmp_path)._replace(run=run)
            desk = desks.enter_context(closing(Desk(project, False, classes)))
            desk.tools.session.learner.wait()
            return desk

        yield open_desk


@pytest.fixture
def start_tools(open_desk):
    return lambda classes=(), **changes: open_desk(classes, **changes).tools


@pytest.fixture
def start_server(open_desk):
    """Returns the page's address."""
    servers = []

    def start_server(classes=CLASSES, **changes):
        servers.append(make_server("127.0.0.1", 0, create_app(open_desk(classes, **changes)), threaded=True))
        threading.Thread(target=servers[-1].serve_forever, args=[0.01]).start()
        return f"http://127.0.0.1:{servers[-1].port}/"

    yield start_server
    for server in servers:
        server.shutdown()
