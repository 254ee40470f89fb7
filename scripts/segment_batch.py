from pathlib import Path

from lvqscope.stages.job import job
from lvqscope.stages.segment import segment

with job(snakemake.log[0], snakemake.threads):
    segment(Path(snakemake.output[0]), Path(snakemake.input.calibration), **snakemake.params.settings)
