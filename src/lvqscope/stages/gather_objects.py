"""Gather the batches of a data set into one list of objects and one of frames."""

from collections.abc import Sequence
from pathlib import Path

from lvqscope.api.object_tables import object_tables
from lvqscope.api.series import series_notes
from lvqscope.core.names import Source
from lvqscope.core.progress import log
from lvqscope.core.reading import Reading
from lvqscope.io.copies import copy_notes
from lvqscope.io.folders import Places, pooling_notes
from lvqscope.workfiles.object_index import write_index, write_object_tables
from lvqscope.workfiles.segments import read_columns


def gather_objects(
    *,
    segments: Sequence[Path],
    to_objects: Path,
    to_images: Path,
    to_index: Path,
    batches: Sequence[str],
    source: Source,
    default_sample: str,
    class_folders: bool,
    pixel_size: float | None,
    places: Places,
    reading: Reading,
) -> None:
    objects, images = object_tables(
        map(read_columns, segments), source, default_sample, class_folders, pixel_size, places, reading.stacks
    )
    notes = pooling_notes(images["image"].unique(), source, class_folders, places)
    notes += copy_notes(images["image"].unique()) + series_notes(objects, images)
    for note in notes:
        log.warning("%s", note)
    write_object_tables(objects, images, to_objects, to_images)
    write_index(to_index, objects, images, batches, notes)
