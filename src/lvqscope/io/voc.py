"""Pascal VOC's XML files, one per image, as LabelImg and CVAT write them."""

from pathlib import Path
from xml.etree import ElementTree

from lvqscope.core.errors import InputError
from lvqscope.io.annotations import MAX_MEGABYTES, Annotation, LabelledMark, box_mark, stated_size
from lvqscope.io.text_files import check_size


def read_voc(path: Path) -> list[Annotation]:
    """Each box, or nothing if this is some other XML file."""
    try:
        check_size(path, path.stat().st_size, MAX_MEGABYTES)
        root = ElementTree.parse(path).getroot()
        if root.tag != "annotation":
            return []
        marks = [_mark(element, number) for number, element in enumerate(root.findall("object"), 1)]
        size = stated_size(root.findtext("size/width"), root.findtext("size/height"))
    except InputError:
        raise
    except (ElementTree.ParseError, ValueError, LookupError, OverflowError, OSError) as error:
        raise InputError(f"{path}: cannot read this Pascal VOC file ({error}).") from error
    names = [root.findtext(tag, "").strip() for tag in ("path", "filename")]
    return [Annotation(marks, names, size)]


def _mark(element: ElementTree.Element, number: int) -> LabelledMark:
    def field(name: str) -> str:
        if not (text := element.findtext(name, "").strip()):
            raise ValueError(f"object {number} has no {name}")
        return text

    # VOC counts pixels from 1.
    corners = [[float(field(f"bndbox/{axis}{end}")) - 1 for axis in "xy"] for end in ("min", "max")]
    return LabelledMark(box_mark(corners), field("name"), f"object {number}")
