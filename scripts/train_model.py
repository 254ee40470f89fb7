from pathlib import Path

from lvqscope.stages.job import job, optional
from lvqscope.stages.train import train_model

with job(snakemake.log[0], snakemake.threads):
    train_model(
        Path(snakemake.output[0]),
        Path(snakemake.input.training),
        optional(snakemake.input.calibration),
        **snakemake.params.settings,
    )
