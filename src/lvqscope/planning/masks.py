"""Each frame's mask, and which of its values are objects."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from lvqscope.core.arrays import spread
from lvqscope.core.errors import InputError
from lvqscope.io.mask_names import export_of, pair_masks
from lvqscope.io.mask_values import Mask, ValueCensus, background_of
from lvqscope.planning.config import Dataset
from lvqscope.planning.digests import Digests

_SURVEYED = 24


def plan_masks(dataset: Dataset, images: Sequence[str], digests: Digests) -> dict[str, Mask]:
    """By image. The masks of one kind of export are all read alike."""
    if dataset.masks is None:
        return {}
    pairs, values = pair_masks(images, dataset.path, dataset.masks), list(dataset.mask_values)
    by_export = defaultdict(list)
    for file in pairs.values():
        by_export[export_of(file)].append(dataset.masks / file)
    backgrounds = dict.fromkeys(by_export, 0)
    for export, files in by_export.items():
        if values or export.holds == "objects":
            continue
        census = [counts for file in spread(files, _SURVEYED) for counts in digests.derived(file, _census)]
        try:
            backgrounds[export] = background_of(census, export.holds == "classes")
        except InputError as error:
            raise InputError(f"Masks such as {files[0]}: {error}") from None
    return {
        image: Mask(file=file, background=backgrounds[export_of(file)], values=values)
        for image, file in pairs.items()
    }


def _census(mask: Path) -> list[ValueCensus]:
    from lvqscope.io.masks import take_census  # slow to load, and needed once for each file

    return take_census(mask)
