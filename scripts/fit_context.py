from pathlib import Path

from lvqscope.stages.context import fit_context
from lvqscope.stages.job import job

with job(snakemake.log[0], snakemake.threads):
    fit_context(Path(snakemake.output[0]), Path(snakemake.input.training), **snakemake.params.settings)
