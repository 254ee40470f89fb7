from pathlib import Path

from lvqscope.stages.job import job, optional
from lvqscope.stages.section import describe_dataset

with job(snakemake.log[0], snakemake.threads):
    describe_dataset(
        Path(snakemake.output[0]),
        optional(snakemake.input.calibration),
        optional(snakemake.input.model),
        optional(snakemake.input.scores),
        **snakemake.params.settings,
    )
