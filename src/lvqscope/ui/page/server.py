"""The labelling page's web server: for one user, on this machine."""

import hashlib
import logging
import webbrowser
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args
from urllib.parse import urlsplit

import pandas as pd
import waitress
from flask import Blueprint, Flask, Response, abort, jsonify, request
from threadpoolctl import threadpool_limits
from werkzeug.exceptions import BadRequest, HTTPException

from lvqscope.core.errors import InputError
from lvqscope.core.names import NOT_AN_OBJECT
from lvqscope.io.spelling import tidy
from lvqscope.ui.page.gallery import Answer, Chosen, Gallery
from lvqscope.ui.page.pictures import Pictures
from lvqscope.ui.page.session import Session

_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
_LONGEST_REQUEST = 10_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def serve(
    gallery: Gallery,
    labels_file: Path,
    port: int,
    open_browser: bool,
    classes: Sequence[str] = (),
    checklist: Sequence[int] | None = None,
) -> None:
    """Serve the page until Ctrl-C. Port 0 takes any free one."""
    # A refit must leave a core to the requests, and a queue of a few pictures is no cause for a warning.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with threadpool_limits(1), closing(Session(gallery, labels_file, checklist)) as session:
        app = create_app(session, classes)
        try:
            server: Any = waitress.create_server(
                app, host="127.0.0.1", port=port, threads=8, max_request_body_size=_LONGEST_REQUEST
            )
        except OSError as error:
            raise InputError(
                f"Cannot use port {port} ({error.strerror}). Choose another with --port."
            ) from error
        address = f"http://127.0.0.1:{server.effective_port}/"
        print(
            f"Label {gallery.name} at {address}\nLabels are saved in {labels_file}. Stop with Ctrl-C.",
            flush=True,
        )
        if open_browser:
            webbrowser.open(address)
        server.run()


def create_app(session: Session, classes: Sequence[str] = ()) -> Flask:
    gallery = session.gallery
    key = _key(gallery)
    app = Flask(__name__)
    app.before_request(_refuse_other_sites)
    app.register_blueprint(_gallery_routes(session), url_prefix=f"/gallery/{key}")

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/gallery")
    def describe() -> Response:
        size, names = len(gallery.objects), [tidy(name) for name in classes if name.strip()]
        return jsonify(key=key, name=gallery.name, size=size, classes=names, not_an_object=NOT_AN_OBJECT)

    @app.route("/gallery/<path:_>", methods=["GET", "POST"])
    def other_gallery(_: str) -> Response:
        abort(409, "The objects have changed since this page was opened. Reload it.")

    @app.errorhandler(HTTPException)
    def refusal(error: HTTPException) -> Response:
        return Response(error.description, error.code, mimetype="text/plain")

    @app.errorhandler(InputError)
    def file_problem(error: InputError) -> Response:
        return Response(str(error), 500, mimetype="text/plain")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return app


def _gallery_routes(session: Session) -> Blueprint:
    routes = Blueprint("gallery", __name__)
    pictures = Pictures(session.gallery)
    draw = {
        "close-up": pictures.close_up,
        "surroundings": pictures.surroundings,
        "thumbnail": session.gallery.thumbnail,
    }

    def checked(row: object) -> int:
        if not (isinstance(row, int) and 0 <= row < len(session.gallery.objects)):
            abort(400, "There is no such object.")
        return row

    @routes.get("/status")
    def status() -> Response:
        return jsonify(session.status())

    @routes.post("/next")
    def next_question() -> Response:
        showing = _field("showing")
        return jsonify(session.next_question(_field("mode"), None if showing is None else checked(showing)))

    @routes.post("/answer")
    def answer() -> Response:
        previous = session.answer(checked(_field("row")), _answer([_field("label"), _field("chosen")]))
        return jsonify(previous=previous, status=asdict(session.status()))

    @routes.post("/undo")
    def undo() -> Response:
        previous = _field("previous")
        session.restore(checked(_field("row")), None if previous is None else _answer(previous))
        return jsonify(status=asdict(session.status()))

    @routes.get("/<any('close-up', surroundings, thumbnail):kind>/<int:row>.jpg")
    def picture(kind: str, row: int) -> Response:
        headers = {"Cache-Control": "private, max-age=3600"}
        return Response(draw[kind](checked(row)), mimetype="image/jpeg", headers=headers)

    return routes


def _refuse_other_sites() -> None:
    # A site that points its name at 127.0.0.1 still sends that name. Any port will do: tunnels change it.
    if urlsplit(f"//{request.host}").hostname not in _LOOPBACK_NAMES:
        abort(403, "Open this page as localhost or 127.0.0.1.")
    own = f"http://{request.host}"
    if request.headers.get("Origin", own) != own:
        abort(403, "Requests from other sites are refused.")
    # Browsers send no Origin for pictures and scripts. A link to the page itself is harmless.
    if request.path != "/" and request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
        abort(403, "Requests from other sites are refused.")


def _key(gallery: Gallery) -> str:
    """Changes whenever a row comes to mean another object."""
    places = pd.util.hash_pandas_object(gallery.objects[["image", "page", "x", "y"]]).to_numpy()
    return hashlib.sha256(bytes(gallery.folder.resolve()) + places.tobytes()).hexdigest()[:16]


def _field(name: str) -> Any:
    body = request.get_json()
    if not (isinstance(body, dict) and name in body):
        abort(400, f"The request lacks {name!r}.")
    return body[name]


def _answer(pair: object) -> Answer:
    match pair:
        case [str(label), str(chosen)] if chosen in get_args(Chosen):
            return Answer(tidy(label), chosen)
    raise BadRequest("An answer is a label, with the reason why its object was chosen.")
