"""How often the whole sample's interval holds its share, from a few real frames that are labelled in full."""

import numpy as np
import pandas as pd

from benchmarks.real_data import DATA
from lvqscope.quantify.class_counts import ClassCounts
from lvqscope.quantify.clustering import design_effects
from lvqscope.quantify.fractions import fractions_of

_DRAWS, _FRAMES = 2000, 10
_SAMPLES = {"maize": "index >= 0", "blood": "index >= 0", "alexander": "sample == '6-6-H'"}


def main() -> None:
    rng, rows = np.random.default_rng(0), []
    for name, chosen in _SAMPLES.items():
        truth = pd.read_csv(DATA / name / "truth.csv").query(chosen)
        codes, members = pd.factorize(truth["label"])[0], list(truth.groupby("image").indices.values())
        shares = np.bincount(codes) / len(codes)
        counted = np.ones(len(shares), bool)
        for drawn in rng.integers(len(members), size=(_DRAWS, _FRAMES)):
            seen = [codes[members[frame]] for frame in drawn]
            frames, labels = np.repeat(range(_FRAMES), [*map(len, seen)]), np.concatenate(seen)
            counts = ClassCounts.exactly(np.bincount(labels, minlength=len(shares)).astype(float))
            for method, effects in {
                "independent": 1.0,
                "ours": design_effects(frames, labels, counted),
            }.items():
                *_, low, high = fractions_of(counts, counted, clustering=effects)
                rows.append((name, method, np.mean((low <= shares) & (shares <= high)), np.mean(high - low)))
    table = pd.DataFrame(rows, columns=["data", "method", "covered", "width"])
    print(table.groupby(["data", "method"]).mean().round(3))


if __name__ == "__main__":
    main()
