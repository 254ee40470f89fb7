"""Read a data set's objects and features from its results."""

from pathlib import Path

from lvqscope.workfiles.objects import StoredObjects
from lvqscope.workfiles.places import FEATURES, OBJECT_INDEX, SEGMENTS


class ObjectStore(StoredObjects):
    """The objects under `results/<dataset>`."""

    def __init__(self, results: Path | str) -> None:
        super().__init__(Path(results, OBJECT_INDEX))
        self._features = [Path(results, FEATURES.format(batch=batch)) for batch in self.batches]
        self._segments = [Path(results, SEGMENTS.format(batch=batch)) for batch in self.batches]
