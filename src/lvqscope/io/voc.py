"""Pascal VOC's XML files, one per image, as LabelImg and CVAT write them."""

from pathlib import Path
from xml.etree import ElementTree

from lvqscope.core.errors import InputError
from lvqscope.io.annotations import Annotation, LabelledMark, box_mark


def read_voc(path: Path) -> Annotation | None:
    """Each box, or None if this is some other XML file."""
    try:
        root = ElementTree.parse(path).getroot()
        if root.tag != "annotation":
            return None
        marks = [_mark(element, number) for number, element in enumerate(root.findall("object"), 1)]
        width, height = (int(float(root.findtext(f"size/{side}") or 0)) for side in ("width", "height"))
    except (ElementTree.ParseError, ValueError, LookupError, OverflowError, OSError) as error:
        raise InputError(f"{path}: cannot read this Pascal VOC file ({error}).") from error
    names = [root.findtext(tag, "").strip() for tag in ("path", "filename")]
    return Annotation(marks, names, (width, height) if width and height else None)


def _mark(element: ElementTree.Element, number: int) -> LabelledMark:
    def field(name: str) -> str:
        if not (text := element.findtext(name, "").strip()):
            raise ValueError(f"object {number} has no {name}")
        return text

    # VOC counts pixels from 1.
    corners = [[float(field(f"bndbox/{axis}{end}")) - 1 for axis in "xy"] for end in ("min", "max")]
    return LabelledMark(box_mark(corners), field("name"), f"object {number}")
