from pathlib import Path

from lvqscope.stages.compare import compare
from lvqscope.stages.job import job

with job(snakemake.log[0], snakemake.threads):
    compare(
        Path(snakemake.output[0]),
        Path(snakemake.input.training),
        Path(snakemake.input.contexts),
        family=snakemake.wildcards.family,
        **snakemake.params.settings,
    )
