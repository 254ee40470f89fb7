import pandas as pd
import pytest

import lvqscope
from lvqscope.io.csv_out import write_csv
from lvqscope.runner.notebook import Results


@pytest.mark.parametrize("names", [["007", "1.10"], ["NA", "=A1"]])
def test_names_come_back_as_the_user_wrote_them(tmp_path, names):
    write_csv(pd.DataFrame({"sample": names, "fraction": [0.5, None]}), tmp_path / "samples.csv")
    table = Results(tmp_path).table("samples")
    assert table["sample"].tolist() == names
    assert table["fraction"].fillna(-1).tolist() == [0.5, -1]
    with pytest.raises(ValueError, match=r"no groups\.csv, but samples"):
        Results(tmp_path).table("groups")


def test_a_wrong_key_is_named(tmp_path):
    with pytest.raises(ValueError, match="unknown key `frame`"):
        lvqscope.run({"datasets": {"boar": {"preset": "sperm", "frame": tmp_path}}})
