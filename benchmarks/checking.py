"""How many labels a check takes, and whether its interval holds, under right and wrong models."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from benchmarks import held_out_samples as held
from lvqscope import checked_shares, plan_check
from lvqscope.api.prediction import answer_columns

EXAMPLES = ("anuka", "hushem", "smids")
OBJECTS, SAMPLES, WITHIN = 400, 100, 0.03
ROUND = 50  # as on the page
HIDDEN_ERRORS = (0, 0.04, 0.1)


def main() -> None:
    print("| Data | Hidden errors | Labels | Half-width | Covered | Worst class covered | Bias |")
    print("|---|---|---|---|---|---|---|")
    for name in EXAMPLES:
        rng, objects = np.random.default_rng(0), held_out_answers(name)
        for hidden in HIDDEN_ERRORS:
            samples = [objects.sample(OBJECTS, replace=True, random_state=rng) for _ in range(SAMPLES)]
            results = pd.concat([checked(with_hidden_errors(sample, hidden, rng)) for sample in samples])
            covered = results.eval("low - 1e-9 <= truth <= high + 1e-9").groupby("class").mean()
            bias = results.eval("fraction - truth").groupby("class").mean().abs().max()
            cost = f"{results['labels'].mean():.0f} | {results.eval('high - low').mean() / 2:.3f}"
            coverage = f"{covered.mean():.0%} | {covered.min():.0%}"
            print(f"| {name} | {hidden:.0%} | {cost} | {coverage} | {bias:.3f} |", flush=True)


def held_out_answers(name: str) -> pd.DataFrame:
    data, folds = held.example(name), []
    for test in held.fold_masks(data):
        trial = held.held_out(data, test)
        answers = answer_columns(trial.evidence.probabilities[test], trial.trained.classifier.classes)
        folds.append(pd.DataFrame(answers | {"truth": trial.truth[test]}))
    return pd.concat(folds, ignore_index=True)


def with_hidden_errors(objects: pd.DataFrame, share: float, rng: Generator) -> pd.DataFrame:
    """A `share` of the objects are really of the first class, whatever the model says and however surely."""
    hidden = rng.random(len(objects)) < share
    return objects.assign(truth=objects["truth"].mask(hidden, objects["truth"].min())).reset_index(drop=True)


def checked(objects: pd.DataFrame) -> pd.DataFrame:
    """Label what is asked for, until the plan asks for no more."""
    plan = plan_check(objects, WITHIN, most=ROUND)
    while (plan["ask"] & (plan["label"] == "")).any():
        plan = plan_check(plan.assign(label=plan["truth"].where(plan["ask"], "")), WITHIN, most=ROUND)
    truth = objects["truth"].value_counts(normalize=True)
    return checked_shares(plan).assign(truth=truth, labels=plan["ask"].sum())


if __name__ == "__main__":
    main()
