from pathlib import Path

from lvqscope.stages.classify import classify
from lvqscope.stages.job import job, optional

with job(snakemake.log[0], snakemake.threads):
    classify(
        Path(snakemake.output[0]),
        Path(snakemake.input.features),
        Path(snakemake.input.model[0]),
        optional(snakemake.input.folds),
        list(map(Path, snakemake.input.fold_models)),
    )
