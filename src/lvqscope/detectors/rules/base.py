"""Finding objects by rules, which judge each against the typical object that a survey has measured."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Generic, Self, TypeVar

import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection, Mark
from lvqscope.core.frames import Frame, Region
from lvqscope.core.outlines import measure, moved, outline_of_mark
from lvqscope.core.tiles import tiles
from lvqscope.detectors.interface import Detector, Examples
from lvqscope.detectors.rejection import AT_BORDER
from lvqscope.detectors.rules.scene import Scene
from lvqscope.detectors.rules.survey import surveyed_rules

# In object lengths. Larger frames are segmented tile by tile, which bounds the memory.
_TILE = 100
_MARGIN = 6

AnyScene = TypeVar("AnyScene", bound=Scene)


@dataclass(frozen=True)
class Rules(Detector, Generic[AnyScene]):
    strength: float = 0.0
    """How far a typical object stands out, as a share of the frame's brightness. 0: let each frame decide."""

    SIZES_TRIED: ClassVar[int] = 1
    """Where blobs come in several sizes, the survey takes the most plausible of this many."""
    OTHER_SCALES: ClassVar[tuple[float, ...]] = ()
    """It also tries these multiples of the commonest size."""

    @abstractmethod
    def scene(self, image: Image) -> AnyScene:
        """The image made ready for the other steps."""

    @abstractmethod
    def surveyed(self, scenes: Sequence[AnyScene]) -> Self:
        """With what the typical object of these scenes looks like. Without any, `strength` stays 0."""

    @abstractmethod
    def find(self, scene: AnyScene) -> list[Detection]:
        """Objects that point forwards, and rejected ones, in the scene's pixels."""

    @abstractmethod
    def face(self, scene: AnyScene, shape: Detection) -> Detection:
        """A shape in the scene's pixels, pointing forwards."""

    @property
    def outlined_share(self) -> float:
        """How much of an object's length its outline covers."""
        return 1.0

    @classmethod
    def fit(cls, examples: Examples) -> Self:
        return surveyed_rules(cls, examples)

    def trial(self, scenes: Sequence[AnyScene]) -> tuple[Self, list[list[Detection]]]:
        """The rules `surveyed` on these scenes, and the objects of each that may be taken for typical."""
        rules = self.surveyed(scenes)
        return rules, [[found for found in rules.objects_in(scene) if found.accepted] for scene in scenes]

    def plausibility(self, objects: Sequence[Detection], blob_evidence: float) -> float:
        """How likely it is that a trial's objects are the ones sought. Specks and other cells are round."""
        return blob_evidence * float(np.median([found.length / found.width - 1 for found in objects] or 0))

    def detect(self, frame: Frame) -> list[Detection]:
        objects = []
        for tile, own in self._tiles(frame.pixels):
            scene = self.scene(tile.of(frame.pixels))
            rules = self if self.strength else self.surveyed([scene])
            in_frame = (moved(found, tile.left, tile.top) for found in rules.objects_in(scene))
            objects += [found for found in in_frame if own.holds(found.x, found.y)]
        return sorted(objects, key=lambda found: (found.y, found.x))

    def objects_in(self, scene: AnyScene) -> list[Detection]:
        """The objects of a prepared image, in the image's pixels."""
        return [_in_image(scene, found) for found in self.find(scene)] if self.strength else []

    def orient(self, image: Image, shapes: Sequence[Detection]) -> list[Detection]:
        oriented = [
            replace(shape, reason=AT_BORDER) for shape in shapes
        ]  # stays so for one outside the frame
        for tile, own in self._tiles(image):
            if inside := [index for index, shape in enumerate(shapes) if own.holds(shape.x, shape.y)]:
                scene = self.scene(tile.of(image))
                for index in inside:
                    shape = scene.from_frame(moved(shapes[index], -tile.left, -tile.top))
                    oriented[index] = moved(_in_image(scene, self.face(scene, shape)), tile.left, tile.top)
        return oriented

    def at_marks(
        self,
        image: Image,
        marks: Sequence[Mark],
        outlined: Callable[[AnyScene, Sequence[Mark]], list[Detection]],
    ) -> list[Detection]:
        """`outline_at` tile by tile, given what makes a shape of each mark in a scene's pixels."""
        objects = [
            replace(measure(outline_of_mark(mark, self.object_length)), reason=AT_BORDER) for mark in marks
        ]  # stays so for one outside the frame
        for tile, own in self._tiles(image):
            near = [index for index, mark in enumerate(marks) if tile.holds(mark.x, mark.y)]
            if inside := {index for index in near if own.holds(marks[index].x, marks[index].y)}:
                scene = self.scene(tile.of(image))
                shapes = outlined(scene, [_in_scene(marks[index], tile, scene.zoom) for index in near])
                for index, shape in zip(near, shapes, strict=True):
                    if index in inside:
                        objects[index] = moved(_in_image(scene, self.face(scene, shape)), tile.left, tile.top)
        return objects

    def _tiles(self, image: Image) -> Iterator[tuple[Region, Region]]:
        return tiles(image.shape, _TILE * self.object_length, round(_MARGIN * self.object_length))


def _in_image(scene: Scene, found: Detection) -> Detection:
    return scene.to_frame(replace(found, reason=AT_BORDER) if scene.cuts(found) else found)


def _in_scene(mark: Mark, tile: Region, zoom: float) -> Mark:
    def placed(points: Array) -> Array:
        return (points - (tile.left, tile.top) + 0.5) * zoom - 0.5

    x, y = placed(np.array([mark.x, mark.y])).tolist()
    box = mark.box and (mark.box[0] * zoom, mark.box[1] * zoom)
    return Mark(x, y, box, None if mark.outline is None else placed(mark.outline))
