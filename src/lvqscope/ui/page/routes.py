"""What the server answers. Objects and frames are numbered within a gallery, which every address names."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from flask import Blueprint, Response, abort, current_app, g, jsonify, request, send_file

from lvqscope.core.frames import Region
from lvqscope.core.names import NOT_AN_OBJECT, UNKNOWN_CLASS
from lvqscope.core.wording import natural_key
from lvqscope.ui.page import bodies
from lvqscope.ui.page.desk import Desk, FrameTools, Tools
from lvqscope.ui.page.gallery import NO_ANSWER, Answer
from lvqscope.ui.page.grid import blind_sheet, sheet

routes = Blueprint("gallery", __name__, url_prefix="/gallery/<key>")


def describe(desk: Desk) -> dict[str, Any]:
    """What a tab needs to start."""
    tools = desk.tools
    gallery = tools.gallery
    return {
        "key": _key(tools),
        "sitting": desk.sitting,
        "name": gallery.name,
        "size": gallery.objects["cell"].nunique(),
        "samples": sorted(gallery.objects["sample"].unique(), key=natural_key),
        "has_frames": tools.frames is not None,
        "has_model": bool(gallery.model_classes),
        "has_results": gallery.results is not None,
        "not_an_object": NOT_AN_OBJECT,
        "unknown_class": UNKNOWN_CLASS,
    }


@routes.url_value_preprocessor
def _find_tools(_: str | None, values: dict[str, Any] | None) -> None:
    assert values is not None
    g.tools = _desk().tools
    if values.pop("key") != _key(g.tools):
        abort(410, "The objects have changed since this page was opened. Reload it.")


@routes.post("/status")
def status() -> Response:
    desk, tools = _desk(), _tools()
    answers, learner = tools.session.answers(), tools.session.learner
    return jsonify(
        classes=tools.classes.entries(),
        labelled=sum(bool(answer.label) for answer in answers.values()),
        suspects=len(tools.questions.suspects()),
        accuracy=learner.accuracy,
        gain=learner.gain,
        guessed=int(np.count_nonzero(learner.confidence)),
        taken=[
            one.row
            for one in bodies.Status.received().held
            if answers.get(one.row, NO_ANSWER).label != one.label
        ],
        outdated=tools.outdated,
        ready_to_check=tools.ready_to_check,
        teaching=tools.frames and tools.frames.views.teaching(),
        update=desk.update,
        sitting=desk.sitting,
    )


@routes.post("/next")
def next_question() -> Response:
    body, tools = bodies.Next.received(), _tools()
    if isinstance(body.mode, str):
        return jsonify(tools.questions.next(body.mode, body.showing))
    with _writing():
        waiting = tools.samples.waiting(body.mode.check())
    others = [row for row in waiting if row != body.showing]
    return jsonify(
        asdict(tools.questions.about(others[0], "check")) | {"left": len(others)} if others else None
    )


@routes.post("/answer")
def answer() -> Response:
    body = bodies.OneAnswer.received()
    with _writing() as tools:
        return jsonify(
            token=tools.questions.answer(_row(body.row), Answer(body.label, body.chosen), body.seen)
        )


@routes.post("/answers")
def answer_many() -> Response:
    given = bodies.ManyAnswers.received().answers
    answers = {_row(one.row): Answer(one.label, one.chosen) for one in given if one.label}
    with _writing() as tools:
        return jsonify(token=tools.session.answer(answers, {one.row: one.seen for one in given}))


@routes.post("/undo")
def undo() -> Response:
    token = bodies.Undo.received().token
    with _writing() as tools:
        tools.records.undo(token)
        tools.questions.forget(token)
    return jsonify({})


@routes.post("/classes")
def change_class() -> Response:
    body = bodies.ClassChange.received()
    with _writing() as tools:
        if body.old is None:
            return jsonify(token=tools.classes.add([body.new or ""]))
        if body.new is None:
            return jsonify(token=tools.classes.remove(body.old))
        return jsonify(token=tools.classes.rename(body.old, body.new))


@routes.post("/grid")
def grid() -> Response:
    body, tools = bodies.GridQuery.received(), _tools()
    _row(body.like or 0)
    return jsonify(sheet(tools.session, body, tools.samples.withheld()))


@routes.post("/check")
def check() -> Response:
    body = bodies.CheckQuery.received()
    with _writing() as tools:
        waiting = tools.samples.waiting(body.aim.check())
    return jsonify(blind_sheet(tools.gallery, waiting, body.count))


@routes.get("/samples")
def samples() -> Response:
    return jsonify(_tools().samples.results())


@routes.get("/results.xlsx")
def workbook() -> Response:
    gallery = _tools().gallery
    if not (gallery.results and gallery.results.workbook.exists()):
        abort(404, "There are no results yet.")
    return send_file(
        gallery.results.workbook.absolute(), as_attachment=True, download_name=f"{gallery.name}.xlsx"
    )


@routes.post("/update")
def update() -> Response:
    _desk().start_update()
    return jsonify({})


@routes.get("/<any('close-up', surroundings, nearby, thumbnail):kind>/<int:row>.jpg")
def picture(kind: str, row: int) -> Response:
    tools = _tools()
    draw = {
        "close-up": tools.pictures.close_up,
        "surroundings": tools.pictures.surroundings,
        "nearby": tools.pictures.nearby,
        "thumbnail": tools.gallery.thumbnail,
    }
    return _jpeg(draw[kind](_row(row)))


@routes.get("/frames")
def frames() -> Response:
    return jsonify(_frames(0).views.listed())


@routes.post("/frames/suggested")
def suggested_frame() -> Response:
    return jsonify(_frames(0).views.suggested(bodies.Suggestion.received().passed))


@routes.get("/frames/of/<int:row>")
def frame_of_object(row: int) -> Response:
    return jsonify(int(_frames(0).views.frame_of_row[_row(row)]))


@routes.get("/frames/<int:number>")
def frame(number: int) -> Response:
    return _shown(number)


@routes.get("/frames/<int:number>.jpg")
def frame_picture(number: int) -> Response:
    tools = _frames(number)
    edges = [request.args.get(edge, -1, int) for edge in Region._fields]
    region = Region(*edges) if min(edges) >= 0 else None
    return _jpeg(
        tools.pictures.picture(tools.objects.ref(number), region, request.args.get("plane", type=int))
    )


@routes.post("/frames/<int:number>/click")
def click(number: int) -> Response:
    body, editor = bodies.Click.received(), _frames(number).editor
    with _writing():
        if body.tool in ("put", "split"):
            token = editor.put(number, body.x, body.y, body.label, body.tool == "split", body.box())
        else:
            token = (editor.remove if body.tool == "remove" else editor.flip)(number, body.x, body.y)
    return _shown(number, token=token)


@routes.post("/frames/<int:number>/complete")
def complete(number: int) -> Response:
    body = bodies.Completion.received()
    with _writing():
        return jsonify(token=_frames(number).editor.complete(number, body.version, body.shown))


@routes.post("/frames/<int:number>/reopen")
def reopen(number: int) -> Response:
    with _writing():
        token = _frames(number).editor.reopen(number)
    return _shown(number, token=token)


def _desk() -> Desk:
    return current_app.config["DESK"]


def _tools() -> Tools:
    return g.tools


@contextmanager
def _writing() -> Iterator[Tools]:
    with _tools().records.lock:
        _desk().require_idle()
        yield _tools()


def _row(row: int) -> int:
    if row >= len(_tools().gallery.objects):
        abort(400, "There is no such object.")
    return row


def _frames(number: int) -> FrameTools:
    frames = _tools().frames
    if frames is None or number >= len(frames.views.names):
        abort(404, "There is no such frame.")
    return frames


def _shown(number: int, **more: str) -> Response:
    tools = _frames(number)
    scene = tools.objects.scene(number)
    return jsonify(
        vars(tools.views.shown(number, scene)) | {"planes": tools.pictures.planes(scene.frame)} | more
    )


def _jpeg(picture: bytes) -> Response:
    return Response(picture, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=3600"})


@lru_cache(maxsize=1)
def _key(tools: Tools) -> str:
    """Changes whenever a number comes to mean another object or frame, or a picture changes."""
    gallery = tools.gallery
    tables = [gallery.objects[["image", "page", "x", "y", "angle"]]]
    tables += [gallery.frames.images[["image", "page"]]] if gallery.frames else []
    hashes = (pd.util.hash_pandas_object(table).to_numpy().tobytes() for table in tables)
    return hashlib.sha256(bytes(gallery.folder.resolve()) + b"".join(hashes)).hexdigest()[:16]
