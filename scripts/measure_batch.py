from pathlib import Path

from lvqscope.stages.features import measure
from lvqscope.stages.job import job, optional

with job(snakemake.log[0], snakemake.threads):
    measure(
        Path(snakemake.output[0]),
        Path(snakemake.input.segments),
        Path(snakemake.input.calibration),
        optional(snakemake.input.model),
        **snakemake.params.settings,
    )
