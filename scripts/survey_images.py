from pathlib import Path

from lvqscope.stages.job import job, optional
from lvqscope.stages.survey import survey

with job(snakemake.log[0], snakemake.threads):
    survey(Path(snakemake.output[0]), optional(snakemake.input.model), **snakemake.params.settings)
