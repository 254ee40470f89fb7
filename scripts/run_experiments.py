from pathlib import Path

from lvqscope.stages.job import job
from lvqscope.stages.paper import run_paper

with job(snakemake.log[0], snakemake.threads):
    run_paper(Path(snakemake.output[0]), Path(snakemake.input.training), **snakemake.params.settings)
