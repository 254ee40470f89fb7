from pathlib import Path

from lvqscope.stages.held_out import train_folds
from lvqscope.stages.job import job

with job(snakemake.log[0], snakemake.threads):
    train_folds(
        Path(snakemake.output.models),
        Path(snakemake.output.answers),
        Path(snakemake.input.training),
        **snakemake.params.settings,
    )
