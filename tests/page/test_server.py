import socket
import threading
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from benchmarks.drawn_gallery import project_of
from lvqscope.core.errors import InputError
from lvqscope.ui.page.server import create_app, serve

ANSWER = {"row": 3, "label": "round", "chosen": "varied"}


@pytest.fixture
def client(open_desk):
    return create_app(open_desk()).test_client()


def api(client):
    return f"/gallery/{client.get('/gallery').json['key']}"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example", "Origin": "http://localhost.other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_can_neither_label_nor_look(client, labels_file, headers):
    assert client.post(f"{api(client)}/answer", json=ANSWER, headers=headers).status_code == 403
    assert client.get(f"{api(client)}/close-up/0.jpg", headers=headers).status_code == 403
    assert not labels_file.exists()


@pytest.mark.parametrize("host", ["localhost:9999", "127.0.0.1:1234", "[::1]:1234"])
def test_a_tunnel_from_another_local_port_works(client, on_disk, host):
    client.post(f"{api(client)}/answer", json=ANSWER, headers={"Host": host, "Origin": f"http://{host}"})
    assert on_disk()["label"].tolist() == ["round"]


def test_the_page_may_not_be_framed(client):
    with client.get("/") as response:
        assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize("change", [{"row": -1}, {"row": 10**6}, {"row": "3"}, {"label": 5}, {"chosen": ""}])
def test_a_malformed_answer_is_refused(client, labels_file, change):
    assert client.post(f"{api(client)}/answer", json=ANSWER | change).status_code == 400
    assert not labels_file.exists()


def test_a_tab_from_before_the_objects_changed_is_told_to_reload(client, open_desk, gallery, labels_file):
    moved = open_desk(objects=gallery.objects[::-1].reset_index(drop=True))
    response = create_app(moved).test_client().post(f"{api(client)}/answer", json=ANSWER)
    assert response.status_code == 410
    assert "Reload" in response.text
    assert not labels_file.exists()


@pytest.mark.parametrize("row", [0, 34, 79])
def test_the_ring_is_centred_on_its_object_even_at_the_edge_of_the_frame(client, row):
    data = client.get(f"{api(client)}/surroundings/{row}.jpg").data
    picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR).astype(int)
    ring = np.argwhere(picture[..., 2] - picture[..., 0] > 60).mean(axis=0)
    dark = np.argwhere(picture.max(axis=2) < 80)
    inside = dark[np.hypot(*(dark - ring).T) < 36]
    assert len(inside) > 500
    assert inside.mean(axis=0) == pytest.approx(ring, abs=2)


def test_a_port_in_use_is_named(gallery, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InputError, match=f"port {port}"):
            serve(project_of(gallery, tmp_path), False, port, open_browser=False)


def test_an_update_shows_its_progress_holds_off_answers_and_says_why_it_failed(open_desk, labels_file):
    started, may_end = threading.Event(), threading.Event()

    def run(on_progress):
        on_progress(SimpleNamespace(done=1, total=4, step="Training", detail="5 of 9"))
        started.set()
        may_end.wait()
        return "Too few labels."

    desk = open_desk(run=run)
    client = create_app(desk).test_client()

    def update():
        return client.post(f"{api(client)}/status", json={"held": []}).json["update"]

    client.post(f"{api(client)}/update")
    started.wait()
    during, refused = update(), client.post(f"{api(client)}/answer", json=ANSWER)
    may_end.set()
    desk.wait()
    assert during == {"running": True, "share_done": 0.25, "step": "Training (5 of 9)", "problem": ""}
    assert refused.status_code == 409 and not labels_file.exists()
    assert update()["problem"] == "Too few labels."
    assert client.post(f"{api(client)}/answer", json=ANSWER).status_code == 200
