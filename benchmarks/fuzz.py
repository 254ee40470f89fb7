"""Feed damaged files to the project's own parsers, under a cap on memory and on processor time.

Each file must end in a result or an `InputError`. `python -m benchmarks.fuzz 2000` tries that many for
each kind of file. A file that fails is kept, and the same seed makes it again.
"""

import argparse
import io
import json
import logging
import re
import resource
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, NoReturn
from zipfile import ZipFile, ZipInfo

import numpy as np
import tifffile
from roifile import ROI_TYPE, ImagejRoi

from lvqscope.core.arrays import Array
from lvqscope.core.errors import InputError
from lvqscope.io.feature_table import read_feature_table
from lvqscope.io.images import FrameReader
from lvqscope.io.labels import read_labels
from lvqscope.io.mask_values import Mask, background_of
from lvqscope.io.masks import objects_in, read_masks, take_census
from lvqscope.io.sample_sheet import read_sample_sheet
from lvqscope.planning.config_file import read_settings
from lvqscope.planning.settings import checked

MOST_GIGABYTES = 1.0
"""Beyond what the loaded libraries take."""
MOST_SECONDS = 5.0

_TOKENS = [re.compile(token) for token in (rb"[\d.]+", rb'"[^"]*"|[\w.+-]+', rb"\[[^][]*]|\{[^{}]*}")]
_WORDS = [
    *b'0 -1 1 2 0.5 1,5 1e999 -1e308 1e-320 99999999999 NaN Infinity null true [] {} [[]] "" " \' NA'.split(),
    *b'[1] {"a":1} "x" 20240230 1/2/3 ../.. &a *a &amp; <a> label sample image [t] # : ; , \\u0000'.split(),
    *(b"", b"\0", b"\t", b"\n", b"\r", b"\xff", "²٣µ\u2028".encode(), b'"\\ud800"'),
    *(piece * 30_000 for piece in (b"9", b"[", b",", b"a", b"1 ", b"a_", b"<a>", b"\n")),
]
_NUMBERS = [
    b"\0\0\0\0",
    b"\xff\xff\xff\xff",
    b"\x7f\xff\xff\xff",
    b"\xff\xff\xff\x7f",
    b"\x7f\xc0\0\0",
    b"\0\1",
]


class Target(NamedTuple):
    file: str
    content: bytes
    read: Callable[[Path], object]
    is_text: bool = True
    pack: Callable[[bytes], bytes] = bytes
    """Wraps the damaged content, so that it gets past a checksum."""


class TooSlow(BaseException):
    """No `Exception`, which a reader could mistake for damage."""


def targets() -> dict[str, Target]:
    rows = "".join(f"s{n % 3},{'ab'[n % 2]},{n * 7 % 31}.5,{n * n}\n" for n in range(24))
    ecotaxa = "sample_id,object_annotation_category,object_area,object_x\n[t],[t],[f],[f]\n"
    box = "<bndbox><xmin>1</xmin><ymin>2</ymin><xmax>9</xmax><ymax>8</ymax></bndbox>"
    size = "<size><width>40</width><height>30</height></size>"
    shapes = [
        {"label": "a", "shape_type": kind, "points": points}
        for kind, points in (("polygon", [[1, 1], [9, 2], [5, 8]]), ("circle", [[9, 9], [12, 9]]))
    ]
    ids = {"image_id": 1, "category_id": 2}
    coco = {
        "images": [{"id": 1, "file_name": "a.tif", "width": 40, "height": 30}],
        "categories": [{"id": 2, "name": "a"}],
        "annotations": [
            ids | {"bbox": [1, 2, 3, 4], "iscrowd": 0},
            ids | {"segmentation": [[1, 1, 9, 2, 5, 8]]},
            ids | {"keypoints": [3, 4, 2]},
        ],
    }
    config = "seed: 1\ndatasets:\n  d:\n    preset: sperm\n    frames: frames\n    not_counted: [a, b]\n"
    texts = {
        "feature table": ("t.csv", "sample,label,area,grey\n" + rows, read_feature_table),
        "semicolons": ("t.csv", ("sample,label,a,b\n" + rows).replace(",", ";"), read_feature_table),
        "EcoTaxa": ("t.tsv", (ecotaxa + rows).replace(",", "\t"), read_feature_table),
        "CellProfiler": ("t.csv", "Image,C,C,N\nImageNumber,label,A,A\n" + rows, read_feature_table),
        "sample sheet": (
            "s.csv",
            "sample,date,volume\na,2024-03-01,1.5\nb,2024-03-14,2\n",
            read_sample_sheet,
        ),
        "label table": ("l.csv", "image,x,y,label,page\na.tif,1.5,2,a,1\na,3,4,b,2\n", _read_label_file),
        "YOLO": ("labels/a.txt", "0 .5 .5 .2 .2\n0 .1 .1 .3 .1 .2 .4 0.9\n", _read_label_folder),
        "YOLO's classes": ("labels/set.yaml", "kpt_shape: [2, 3]\nnames:\n  0: a\n", _read_label_folder),
        "VOC": (
            "a.xml",
            f"<annotation>{size}<object><name>a</name>{box}</object></annotation>",
            _read_label_file,
        ),
        "LabelMe": ("a.json", json.dumps({"shapes": shapes, "imageWidth": 40}), _read_label_file),
        "COCO": ("c.json", json.dumps(coco), _read_label_file),
        "config": ("config.yaml", config, lambda path: checked(read_settings(path))),
    }
    outline = ImagejRoi.frompoints([[1.5, 1], [9, 2], [5, 8]], name="a-1", t=1)
    points = ImagejRoi.frompoints([[1, 1], [9, 2]], name="0002-0001-0001")
    points.roitype, points.counters, points.counter_positions = ROI_TYPE.POINT, *np.ones((2, 2), np.uint32)
    mask = _tiff(np.pad(np.uint8([[1, 1, 2]]), 3, constant_values=3))
    stack, axes = np.arange(2 * 2 * 8 * 8, dtype=np.uint8).reshape(2, 2, 8, 8), {"axes": "ZCYX"}
    tiled = _tiff(stack, tile=(16, 16), compression="zlib", metadata=None)
    ome = _tiff(stack, ome=True, metadata=axes | {"UUID": "urn:uuid:1", "PhysicalSizeX": 0.5})
    return {name: Target(file, text.encode(), read) for name, (file, text, read) in texts.items()} | {
        "ROI": Target("a.roi", outline.tobytes(), _read_label_file, False),
        "ROI in a set": Target("a.zip", points.tobytes(), _read_label_file, False, _zipped),
        "set of ROIs": Target("a.zip", _zipped(outline.tobytes()), _read_label_file, False),
        "mask": Target("mask.tif", mask, _read_mask, False),
        "ImageJ TIFF": Target("b.tif", _tiff(stack, imagej=True, metadata=axes), _read_image, False),
        "tiled TIFF": Target("b.tif", tiled, _read_image, False),
        "OME-TIFF": Target("b.ome.tif", ome, _read_image, False),
    }


def damaged(target: Target, rng: Random) -> bytes:
    data = bytearray(target.content)
    for _ in range(rng.choice([1, 1, 2, 4])):
        start, how = rng.randrange(len(data) + 1), rng.random()
        end = start + rng.choice([1, 2, 8, 64])
        if (
            how < 0.6
            and target.is_text
            and (tokens := list(rng.choice(_TOKENS).finditer(bytes(data[:2000]))))
        ):
            data[slice(*rng.choice(tokens).span())] = rng.choice(_WORDS)
        elif how < 0.6:
            number = rng.choice([*_NUMBERS, rng.randbytes(1), bytes([rng.randrange(12)])])
            data[start : start + len(number)] = number
        else:
            data[start:end] = rng.choice([b"", data[start:end] * rng.choice([2, 500]), rng.choice(_WORDS)])
    return target.pack(bytes(data[: rng.randrange(len(data) + 1)] if rng.random() < 0.05 else data))


def fuzz(name: str, target: Target, count: int, seed: int, lab: Path) -> Counter[str]:
    """How many files were read, refused, and failed."""
    outcomes, path = Counter[str](), _prepare(lab, target.file)
    path.write_bytes(target.pack(target.content))
    target.read(path)  # damage to a file that is refused anyway would show nothing
    for number in range(count):
        path.write_bytes(damaged(target, Random(f"{seed} {name} {number}")))
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
        try:
            target.read(path)
            outcomes["read"] += 1
        except InputError:
            outcomes["refused"] += 1
        except (Exception, TooSlow):
            outcomes["failed"] += 1
            kept = shutil.copy(path, tempfile.mkdtemp(prefix="fuzz-"))
            print(f"{name}, {kept}:\n{traceback.format_exc(limit=-3)[-1500:]}", file=sys.stderr)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, help="files of each kind")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    logging.disable()
    _set_caps()
    failures = 0
    for name, target in targets().items():
        start = time.process_time()
        with tempfile.TemporaryDirectory() as lab, chdir(lab):
            outcomes = fuzz(name, target, arguments.count, arguments.seed, Path(lab))
        failures += outcomes["failed"]
        counts = ", ".join(f"{outcomes[outcome]} {outcome}" for outcome in ("read", "refused", "failed"))
        print(f"{name}: {counts} in {time.process_time() - start:.1f} s")
    sys.exit(bool(failures))


def _set_caps() -> None:
    def too_slow(*_: object) -> NoReturn:
        raise TooSlow

    signal.signal(signal.SIGPROF, too_slow)
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + int(MOST_GIGABYTES * 1e9),) * 2)


def _prepare(lab: Path, file: str) -> Path:
    for folder in ("frames", "labels"):
        (lab / folder).mkdir()
    tifffile.imwrite(
        lab / "frames/a.tif", np.zeros((2, 30, 40), np.uint8), imagej=True, metadata={"axes": "TYX"}
    )
    (lab / "labels/a.txt").write_text("0 .5 .5 .2 .2")
    return lab / file


def _read_label_file(path: Path) -> object:
    return read_labels(path, Path("frames")).to_csv().encode()  # as label_problems.csv must be written


def _read_label_folder(path: Path) -> object:
    return _read_label_file(path.parent)


def _read_mask(path: Path) -> object:
    mask = Mask(file=path.name, background=background_of(take_census(path), are_classes=False), values=[])
    return [objects_in(page, mask, path) for page in read_masks(path, [1])]


def _read_image(path: Path) -> object:
    with FrameReader(path.parent) as reader:
        return [reader.read(ref) for ref in reader.refs(path.name)]


def _tiff(pixels: Array, **options: Any) -> bytes:
    content = io.BytesIO()
    tifffile.imwrite(content, pixels, **options)
    return content.getvalue()


def _zipped(roi: bytes) -> bytes:
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        archive.writestr(ZipInfo("1.roi"), roi)
    return content.getvalue()


if __name__ == "__main__":
    main()
