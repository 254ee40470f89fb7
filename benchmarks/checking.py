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
HIDDEN_ERRORS = 0.1


def main() -> None:
    print("| Data | Model | Labels | Half-width | Covered | Bias |\n|---|---|---|---|---|---|")
    for name in EXAMPLES:
        rng = np.random.default_rng(0)
        right = held_out_answers(name)
        wrong = with_hidden_errors(right, rng)
        for model, objects, trusted in (
            ("its own", right, True),
            ("right, but borrowed", right, False),
            ("wrong and borrowed", wrong, False),
            ("wrong, though its own", wrong, True),
        ):
            samples = [objects.sample(OBJECTS, replace=True, random_state=rng) for _ in range(SAMPLES)]
            results = pd.concat([checked(sample.reset_index(drop=True), trusted) for sample in samples])
            covered = results.eval("low - 1e-9 <= truth <= high + 1e-9").mean()
            bias = results.eval("fraction - truth").groupby("class").mean().abs().max()
            cells = f"{results['labels'].mean():.0f} | {results.eval('high - low').mean() / 2:.3f}"
            print(f"| {name} | {model} | {cells} | {covered:.1%} | {bias:.3f} |", flush=True)


def held_out_answers(name: str) -> pd.DataFrame:
    data, folds = held.example(name), []
    for test in held.fold_masks(data):
        trial = held.held_out(data, test)
        answers = answer_columns(trial.evidence.probabilities[test], trial.trained.classifier.classes)
        folds.append(pd.DataFrame(answers | {"truth": trial.truth[test]}))
    return pd.concat(folds, ignore_index=True)


def with_hidden_errors(objects: pd.DataFrame, rng: Generator) -> pd.DataFrame:
    """A tenth of the objects are really of the first class, whatever the model says and however surely."""
    hidden = rng.random(len(objects)) < HIDDEN_ERRORS
    return objects.assign(truth=objects["truth"].mask(hidden, objects["truth"].min()))


def checked(objects: pd.DataFrame, trusted: bool) -> pd.DataFrame:
    """Label what is asked for, until the plan asks for no more."""
    plan = plan_check(objects, WITHIN, trusted=trusted, most=ROUND)
    while (plan["ask"] & (plan["label"] == "")).any():
        plan = plan_check(
            plan.assign(label=plan["truth"].where(plan["ask"], "")), WITHIN, trusted=trusted, most=ROUND
        )
    truth = objects["truth"].value_counts(normalize=True)
    return checked_shares(plan).assign(truth=truth, labels=plan["ask"].sum())


if __name__ == "__main__":
    main()
