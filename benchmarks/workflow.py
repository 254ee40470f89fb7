"""Time whole runs of the simulated demo: the first one, its overheads, and ten times its size."""

import argparse
import os
import resource
import tempfile
from pathlib import Path

from benchmarks.pipeline import job_costs, run_pipeline
from lvqscope.planning.settings import DEMO


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tenfold", action="store_true", help="also run ten times the demo")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["NUMBA_CACHE_DIR"] = f"{scratch}/numba"  # empty, as after an install
        first = run_pipeline(Path(scratch, "first"), {"seed": 0})
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        demo = Path(scratch, "second")
        second = run_pipeline(demo, {"seed": 0})
        idle = min(run_pipeline(demo, {"seed": 0}) for _ in range(3))
        costs = job_costs(demo / "results")
        # The second run's jobs log their time without start-up, imports or compilation.
        overhead = 1 - costs["seconds"].sum() / (usage.ru_utime + usage.ru_stime)
        print(f"First run: {first:.0f} s, {overhead:.0%} of it start-up, imports and compilation")
        print(f"Later runs: {second:.0f} s, largest job {costs['megabytes'].max()} MB")
        print(f"Nothing to do: {idle:.1f} s")
        print(costs.groupby("stage").agg({"seconds": "sum", "megabytes": "max"}).round(1), flush=True)

        if options.tenfold:
            datasets = {name: one | {"simulate": 10} for name, one in DEMO.items()}
            seconds = run_pipeline(Path(scratch, "tenfold"), {"datasets": datasets})
            costs = job_costs(Path(scratch, "tenfold", "results"))
            print(f"Ten times the demo: {seconds:.0f} s, {seconds / second:.1f} times as long")
            print(costs.groupby("stage").agg({"seconds": "sum", "megabytes": "max"}).round(1))


if __name__ == "__main__":
    main()
