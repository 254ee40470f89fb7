from pathlib import Path

from lvqscope.stages.job import job, optional
from lvqscope.stages.predict import predict

with job(snakemake.log[0], snakemake.threads):
    predict(
        Path(snakemake.output.predictions).parent,
        Path(snakemake.input.model[0]),
        optional(snakemake.input.folds),
        list(map(Path, snakemake.input.fold_models)),
    )
