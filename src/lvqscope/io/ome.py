"""What the XML of an OME-TIFF file says about the planes in that one file."""

import math
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from tifffile import tiffcomment

from lvqscope.io.listing import TIFF_SUFFIXES
from lvqscope.io.stored_frames import MOST_PAGES, TOO_MANY_PAGES, calibration

MICROMETRES = {"nm": 1e-3, "µm": 1.0, "um": 1.0, "mm": 1e3, "cm": 1e4, "m": 1e6}
_PIXELS = "{*}Image/{*}Pixels"


@dataclass(frozen=True)
class OmeImage:
    channels: list[str]
    pixel_size: float | None
    is_spread: bool
    """Whether other files hold some of its planes."""


def own_part(description: str, path: Path) -> tuple[str, list[OmeImage]]:
    """The XML without the planes of other files, and the images that are left in it.

    Each file of a set is listed by itself, so following their links would count frames twice.
    """
    root = ElementTree.fromstring(description)
    own = root.get("UUID")
    if (link := root.find("{*}BinaryOnly")) is not None:
        root = _companion(path.with_name(PurePosixPath(link.attrib["MetadataFile"]).name))
    files = {
        uuid.text: uuid.get("FileName", "") for uuid in root.iterfind(f"{_PIXELS}/{{*}}TiffData/{{*}}UUID")
    }
    if files and own not in files:
        own = _own_uuid(files, path.name)
    images = []
    for pixels in root.findall(_PIXELS):
        if math.prod(int(pixels.attrib[f"Size{axis}"]) for axis in "ZCT") > MOST_PAGES:
            raise ValueError(TOO_MANY_PAGES)
        planes = pixels.findall("{*}TiffData")
        for plane in planes:
            if (uuid := plane.find("{*}UUID")) is None:
                continue
            if uuid.text == own:
                plane.remove(uuid)
            else:
                pixels.remove(plane)
        if left := pixels.findall("{*}TiffData"):
            channels = [channel.get("Name", "") for channel in pixels.iterfind("{*}Channel")]
            size = calibration(*(_physical_size(pixels, axis) for axis in "XY"))
            images.append(OmeImage(channels, size, len(left) < len(planes)))
    return ElementTree.tostring(root, "unicode"), images


def _own_uuid(files: dict[str | None, str], name: str) -> str | None:
    named = [uuid for uuid, file in files.items() if len(files) == 1 or file.lower() == name.lower()]
    if not named:
        raise ValueError(
            f"it is one of a set of OME files, such as {min(files.values())}, and must have its first name"
        )
    return named[0]


def _companion(path: Path) -> Element:
    if not path.is_file():
        raise ValueError(f"{path.name}, which says what its pages are, must lie beside it")
    is_tiff = path.suffix.lower() in TIFF_SUFFIXES
    return ElementTree.fromstring((tiffcomment(path) or "") if is_tiff else path.read_bytes())


def _physical_size(pixels: Element, axis: str) -> float:
    unit = pixels.get(f"PhysicalSize{axis}Unit", "µm")
    return float(pixels.get(f"PhysicalSize{axis}", 0)) * MICROMETRES.get(unit, 0)
