import os

import pytest
from hypothesis import settings

from benchmarks.real_data import DATA

# As in the pipeline's jobs. BLAS reads this when it loads; its threads only slow such small matrices down.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_data():
    if not DATA.is_dir():
        pytest.skip("the real data sets are absent; see docs/data.md")
    return DATA
