import socket
from dataclasses import replace

import cv2
import numpy as np
import pytest

from lvqscope.core.errors import InputError
from lvqscope.ui.page.server import create_app, serve

ANSWER = {"row": 3, "label": "round", "chosen": "varied"}


@pytest.fixture
def client(start_session):
    return create_app(start_session()).test_client()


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


def test_a_tab_from_before_the_objects_changed_is_told_to_reload(client, start_session, gallery, labels_file):
    moved = replace(gallery, objects=gallery.objects[::-1].reset_index(drop=True))
    response = create_app(start_session(moved)).test_client().post(f"{api(client)}/answer", json=ANSWER)
    assert response.status_code == 409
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


def test_a_port_in_use_is_named(gallery, labels_file):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InputError, match=f"port {port}"):
            serve(gallery, labels_file, port, open_browser=False)
