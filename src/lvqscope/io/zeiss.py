"""Zeiss's CZI files, through pylibCZIrw, which stitches the tiles of each scene."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

from pylibCZIrw.czi import CziReader, Rectangle, open_czi

from lvqscope.core.arrays import Array
from lvqscope.core.frames import Region
from lvqscope.io.stored_frames import CHANNEL, RGB, StoredFrame, at_positions, calibration, places

_AXES = {"R": "rotation"}  # the letter stands for a position elsewhere


@contextmanager
def open_scenes(path: Path) -> Iterator[list[StoredFrame]]:
    with open_czi(str(path)) as file:
        facts = ElementTree.fromstring(file.raw_metadata or "<none/>")
        channels = facts.iterfind("Metadata/Information/Image/Dimensions/Channels/Channel")
        names = dict(enumerate(channel.get("Name", "") for channel in channels))
        metres = (facts.findtext(f"Metadata/Scaling/Items/Distance[@Id='{axis}']/Value") for axis in "XY")
        pixel_size = calibration(*(1e6 * float(size or 0) for size in metres))
        sizes = {axis: end for axis, (_, end) in file.total_bounding_box.items() if axis not in "XY"}
        scenes = file.scenes_bounding_rectangle_no_pyramid or {None: file.total_bounding_rectangle_no_pyramid}

        def plane(scene: int | None, box: Rectangle, place: Mapping[str, int]) -> StoredFrame:
            channel, picture = place.get(CHANNEL, 0), partial(_picture, file, scene, box, place)
            return StoredFrame(
                box.w,
                box.h,
                picture,
                partial(picture, Region(0, 0, box.w, box.h)),
                RGB if file.get_channel_pixel_type(channel).startswith("Bgr") else (names.get(channel, ""),),
                {_AXES.get(axis, axis): step for axis, step in place.items()},
                pixel_size,
            )

        yield at_positions([[plane(scene, box, at) for at in places(sizes)] for scene, box in scenes.items()])


def _picture(
    file: CziReader, scene: int | None, box: Rectangle, place: Mapping[str, int], region: Region
) -> Array:
    roi = (box.x + region.left, box.y + region.top, region.width, region.height)
    pixels = file.read(roi, dict(place), scene)
    return pixels[..., 0] if pixels.shape[2] == 1 else pixels[..., ::-1]
