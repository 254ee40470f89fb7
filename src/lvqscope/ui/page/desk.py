"""The parts of the page for one state of the results, and the run of the pipeline that renews them."""

import logging
import threading
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from lvqscope.core.errors import InputError
from lvqscope.ui.page.classes import Classes
from lvqscope.ui.page.frame_editor import FrameEditor
from lvqscope.ui.page.frame_objects import FrameObjects
from lvqscope.ui.page.frame_pictures import FramePictures
from lvqscope.ui.page.frame_views import FrameViews
from lvqscope.ui.page.gallery import Gallery
from lvqscope.ui.page.pictures import Pictures
from lvqscope.ui.page.questions import Questions
from lvqscope.ui.page.records import Files
from lvqscope.ui.page.samples import Samples
from lvqscope.ui.page.session import Session
from lvqscope.ui.page.shared_table import ConflictError

log = logging.getLogger(__name__)


class RunProgress(Protocol):
    @property
    def done(self) -> int: ...
    @property
    def total(self) -> int: ...
    @property
    def step(self) -> str: ...
    @property
    def detail(self) -> str: ...


class Project(NamedTuple):
    """What the page needs from the layers above it."""

    files: Files
    load: Callable[[bool], Gallery]
    """It is told whether the last run's results are current."""
    run: Callable[[Callable[[RunProgress], None]], str]
    """Runs the pipeline, and returns why it failed, if it did."""


@dataclass(frozen=True)
class Update:
    running: bool = False
    share_done: float = 0.0
    step: str = ""
    problem: str = ""


class FrameTools(NamedTuple):
    objects: FrameObjects
    editor: FrameEditor
    views: FrameViews
    pictures: FramePictures


class Tools:
    def __init__(self, gallery: Gallery, files: Files) -> None:
        self.gallery, self.session = gallery, Session(gallery, files)
        self.records = self.session.records
        self.questions, self.classes = Questions(self.session), Classes(self.session)
        self.samples, self.pictures = Samples(self.session), Pictures(gallery)
        self.frames: FrameTools | None = None
        if frames := gallery.frames:
            objects = FrameObjects(self.session, frames)
            self.frames = FrameTools(
                objects,
                FrameEditor(self.session, objects),
                FrameViews(self.session, frames),
                FramePictures(gallery),
            )
        self._contents, self._lessons = self.records.contents(), self._lessons_now()

    @property
    def ready_to_check(self) -> bool:
        """Whether the results lack nothing but other checks. A check lapses when its objects change."""
        return self._lessons_now() == self._lessons

    @property
    def outdated(self) -> bool:
        """Whether the results lack some of what has been said."""
        return self.gallery.results is None or self.records.contents() != self._contents

    def _lessons_now(self) -> tuple[object, ...]:
        with self.records.lock:
            self.records.corrections.lines()
            answers = self.session.in_file().items()
            return self.records.corrections.content, [one for one in answers if one[1].chosen != "check"]


class Desk:
    def __init__(self, project: Project, current: bool, classes: Sequence[str] = ()) -> None:
        """`current` is for `Project.load`. The `classes` are offered from the start."""
        self._project = project
        self.tools = Tools(project.load(current), project.files)
        self.tools.classes.add(classes)
        self.update = Update()
        self.sitting = uuid.uuid4().hex
        """Changes with `tools`, so that every tab knows when to start afresh."""
        self._runner: threading.Thread | None = None

    def close(self) -> None:
        self.tools.session.close()

    def require_idle(self) -> None:
        """A run must see one state of the files from its first job to its last."""
        if self.update.running:
            raise ConflictError("The results are being updated. Wait for that to end.")

    def start_update(self) -> None:
        with self.tools.records.lock:
            self.require_idle()
            self.update = Update(running=True)
        self._runner = threading.Thread(target=self._run, daemon=True)
        self._runner.start()

    def wait(self) -> None:
        """Until the update has ended."""
        if self._runner:
            self._runner.join()

    def _run(self) -> None:
        problem = ""
        self.tools.session.close()  # its features are about to be replaced
        try:
            problem = self._project.run(self._follow)
            self.tools = Tools(self._project.load(not problem), self._project.files)
            self.sitting = uuid.uuid4().hex
        except Exception as error:  # the page must not wait for ever
            if not isinstance(error, InputError | OSError):
                log.exception("The new results could not be loaded.")
            problem = problem or str(error)
        self.update = Update(problem=problem)

    def _follow(self, progress: RunProgress) -> None:
        step = f"{progress.step} ({progress.detail})" if progress.detail else progress.step
        self.update = replace(self.update, share_done=progress.done / max(progress.total, 1), step=step)
