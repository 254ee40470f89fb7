"""The page's file of labels, which other tabs, other servers and the user's editor may change at any time."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd
from filelock import FileLock

from lvqscope.core.errors import InputError
from lvqscope.evaluation.matching import locate_labels
from lvqscope.io.labels import read_labels, write_labels
from lvqscope.ui.page.gallery import Answer, Answers, Gallery

_PLACE = ["image", "page", "x", "y"]
_LOCK_SECONDS = 5


class LabelFile:
    """The answers in a file, by row of a gallery. For one thread at a time."""

    def __init__(self, path: Path, gallery: Gallery) -> None:
        self._path = path
        self._gallery = gallery
        self._all_objects = pd.concat([gallery.objects, gallery.rejected], ignore_index=True)
        # The system lets go of this lock when its holder dies, so a killed server blocks nobody.
        self._lock = FileLock(path.with_name(f".{path.name}.lock"), timeout=_LOCK_SECONDS)
        self._content: bytes | None = None
        self._lines = pd.DataFrame(columns=[*_PLACE, "label", "chosen", "row"])
        self._answers: Answers = {}

    def read(self) -> Answers:
        """The answers now in the file. The same mapping is returned for as long as nothing changes."""
        # Times and sizes can miss a change, on a network drive above all; the bytes cannot.
        try:
            content = self._path.read_bytes()
        except FileNotFoundError:
            content = None
        except OSError as error:
            raise InputError(f"{self._path}: cannot read the labels ({error}).") from error
        if content != self._content:
            lines = self._lines.iloc[:0] if content is None else read_labels(self._path, self._gallery.folder)
            self._keep(lines.assign(row=locate_labels(self._all_objects, lines)), content)
        return self._answers

    def write(self, row: int, change: Callable[[Answer | None], Answer | None]) -> Answer | None:
        """Change one object's answer on disk, and return the one it had. All other lines stay."""
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._lock:
                previous = self.read().get(row)
                answer = change(previous)
                lines = self._lines[self._lines["row"] != row]
                if answer is not None:
                    line = self._gallery.objects.loc[[row], _PLACE].assign(**answer._asdict(), row=row)
                    lines = pd.concat([lines, line], ignore_index=True) if len(lines) else line
                write_labels(self._path, lines)
                self._keep(lines, self._path.read_bytes())
        except OSError as error:  # the lock's timeout is one too
            raise InputError(f"{self._path}: cannot save the label ({error}).") from error
        return previous

    def _keep(self, lines: pd.DataFrame, content: bytes | None) -> None:
        answers: dict[int, Answer] = {}
        disputed = set()
        for row, label, chosen in zip(
            *(lines[name].tolist() for name in ("row", "label", "chosen")), strict=True
        ):
            if not 0 <= row < len(self._gallery.objects):
                continue
            # A new segmentation can bring several lines to one object. If they disagree, ask again.
            if row not in answers or not answers[row].label:
                answers[row] = Answer(label, chosen)
            elif label not in ("", answers[row].label):
                disputed.add(row)
        self._answers = {row: answer for row, answer in answers.items() if row not in disputed}
        self._lines, self._content = lines, content
