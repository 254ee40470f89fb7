"""The labelling page's web server: for one user, on this machine."""

import logging
import webbrowser
from collections.abc import Sequence
from contextlib import closing
from typing import Any
from urllib.parse import urlsplit

import waitress
from flask import Flask, Response, abort, jsonify, request
from pydantic import ValidationError
from threadpoolctl import threadpool_limits
from werkzeug.exceptions import HTTPException

from lvqscope.core.errors import InputError
from lvqscope.ui.page.desk import Desk, Project
from lvqscope.ui.page.routes import describe, routes
from lvqscope.ui.page.shared_table import ConflictError

_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
_LONGEST_REQUEST = 2_000_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def serve(
    project: Project,
    current: bool,
    port: int,
    open_browser: bool,
    classes: Sequence[str] = (),
    view: str = "",
) -> None:
    """Serve the page until Ctrl-C. Port 0 takes any free one. `view` is the address's part after the #."""
    # A refit must leave a core to the requests, and a queue of a few pictures is no cause for a warning.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with threadpool_limits(1), closing(Desk(project, current, classes)) as desk:
        try:
            server: Any = waitress.create_server(
                create_app(desk),
                host="127.0.0.1",
                port=port,
                threads=8,
                max_request_body_size=_LONGEST_REQUEST,
            )
        except OSError as error:
            raise InputError(
                f"Cannot use port {port} ({error.strerror}). Choose another with --port."
            ) from error
        address = f"http://127.0.0.1:{server.effective_port}/{view and '#'}{view}"
        print(f"Label {desk.tools.gallery.name} at {address}")
        print(f"Labels are saved in {project.files.labels}. Stop with Ctrl-C.", flush=True)
        if open_browser:
            webbrowser.open(address)
        server.run()


def create_app(desk: Desk) -> Flask:
    app = Flask(__name__)
    app.config["DESK"] = desk
    app.before_request(_refuse_other_sites)
    app.register_blueprint(routes)

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/gallery")
    def gallery() -> Response:
        return jsonify(describe(desk))

    @app.errorhandler(HTTPException)
    def refusal(error: HTTPException) -> Response:
        return Response(error.description, error.code, mimetype="text/plain")

    for kind, status in ((ValidationError, 400), (ConflictError, 409), (InputError, 500)):
        app.register_error_handler(
            kind, lambda error, status=status: Response(str(error), status, mimetype="text/plain")
        )

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return app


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
