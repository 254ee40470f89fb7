import pytest
from hypothesis import settings

from benchmarks.real_data import DATA

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_data():
    if not DATA.is_dir():
        pytest.skip("the real data sets are absent; see docs/data.md")
    return DATA
