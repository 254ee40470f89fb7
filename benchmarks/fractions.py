"""Per-sample fractions and their intervals on held-out real data, beside plain counting and QuaPy."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd
from numpy.random import Generator

from benchmarks import held_out_samples as held
from benchmarks.held_out_samples import Trial
from benchmarks.quapy_peer import METHODS, quapy_fractions
from lvqscope.core.names import NOT_AN_OBJECT, UNKNOWN_CLASS

EXAMPLES = ("seasonal", "hauls", "anuka", "smids", "mhsma")
SEED = 1
DRAWS_OF_MARKS = 12
TAXA_LEFT_OUT, SAMPLES_PER_TAXON, GRAINS = 3, 10, 150


def main() -> None:
    print("| Data | Samples | Error | Counting | QuaPy's best | Covered | Width | Flagged |")
    print("|---|---|---|---|---|---|---|---|")
    for name, samples, trials in scenarios():
        print(f"| {name} | {samples} | {' | '.join(scores(trials))} |", flush=True)
    print("\n| Strangers | Mean `unknown_class` | Samples with 10% or more | …with 3% or less |")
    print("|---|---|---|---|")
    for share, found in unknown_shares(np.random.default_rng(SEED)).items():
        shown, clean = (found >= 0.1).mean(), (found <= 0.03).mean()
        print(f"| {share:.0%} | {found.mean():.1%} | {shown:.0%} | {clean:.0%} |")


def scenarios() -> Iterator[tuple[str, str, list[Trial]]]:
    for name in EXAMPLES:
        data, rng = held.example(name), np.random.default_rng(SEED)
        tests = held.fold_masks(data)
        trials = [held.held_out(data, test) for test in tests]
        if data.unit == "sample":
            yield name, "its own", trials
        yield name, "random mixes", [held.remixed(trial, rng) for trial in trials]
        if data.unit != "sample":
            few = [held.held_out(held.actively_labelled(data, ~test, rng), test) for test in tests]
            yield name, "random mixes, active labels", [held.remixed(trial, rng) for trial in few]
    store, rng = held.alexander_grains(), np.random.default_rng(SEED)
    for plants in (6, 2):
        trials = list(islice(held.marked_plants(store, plants, rng), DRAWS_OF_MARKS))
        yield "alexander", f"its own, marks from {plants} plants", trials


def scores(trials: list[Trial]) -> list[str]:
    table = pd.concat({number: outcome(trial) for number, trial in enumerate(trials)})
    gaps = table[["fraction", "count", *METHODS]].sub(table["truth"], axis=0).abs()
    errors = gaps.groupby(level=[0, 1]).sum().mean() / 2
    peer, present = errors[list(METHODS)].idxmin(), table[table["truth"] > 0]
    return [
        f"{errors['fraction']:.4f}",
        f"{errors['count']:.4f}",
        f"{errors[peer]:.4f} {peer}",
        f"{present.eval('low - 1e-6 <= truth <= high + 1e-6').mean():.1%}",
        f"{present.eval('high - low').mean():.3f}",
        f"{table['unfamiliar'].groupby(level=[0, 1]).max().mean():.0%}",
    ]


def outcome(trial: Trial) -> pd.DataFrame:
    """By sample and class, each way's share. One that is not given counts as exactly 0."""
    objects, classes = trial.objects(), trial.trained.classifier.classes
    ours = trial.predictions(objects).samples.set_index(["sample", "class"])
    objects["truth"] = objects["truth"].where(objects["truth"].isin([*classes, NOT_AN_OBJECT]), UNKNOWN_CLASS)
    probabilities = [trial.evidence.probabilities[rows] for rows in trial.samples]
    peers = {
        name: pd.DataFrame(fractions, columns=classes).stack()
        for name, fractions in quapy_fractions(trial.held_out, trial.codes, probabilities).items()
    }
    numbers = pd.DataFrame(
        {"truth": objects.value_counts(["sample", "truth"]), "count": ours["count"], **peers}
    )
    numbers = numbers.rename_axis(ours.index.names).drop(NOT_AN_OBJECT, level="class", errors="ignore")
    shares = numbers / numbers.groupby("sample").transform("sum")
    return shares.join(ours[["fraction", "low", "high", "unfamiliar"]].astype(float)).fillna(0)


def unknown_shares(rng: Generator) -> dict[float, pd.Series]:
    """By the true share of one taxon that training never saw, the `unknown_class` of polen23e samples."""
    data, found = held.example("polen23e"), {0.0: [], 0.2: []}
    for test in held.fold_masks(data):
        taxa = rng.choice(len(data.classes), TAXA_LEFT_OUT, replace=False)
        known = ~np.isin(data.codes, taxa)
        trial = held.held_out(data, test & known, train=~test & known)
        for share, results in found.items():
            strangers = round(share * GRAINS)
            samples = [
                np.concatenate(
                    [
                        rng.permutation(np.concatenate(trial.samples))[: GRAINS - strangers],
                        rng.permutation(np.flatnonzero(data.codes == taxon))[:strangers],
                    ]
                )
                for taxon in np.repeat(taxa, SAMPLES_PER_TAXON)
            ]
            mixed = replace(trial, samples=samples)
            table = mixed.predictions(mixed.objects()).samples
            results.append(table.loc[table["class"] == UNKNOWN_CLASS, "fraction"])
    return {share: pd.concat(results) for share, results in found.items()}


if __name__ == "__main__":
    main()
