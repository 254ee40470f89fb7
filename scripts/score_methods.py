from pathlib import Path

from lvqscope.stages.job import job
from lvqscope.stages.score import score

with job(snakemake.log[0], snakemake.threads):
    score(
        Path(snakemake.output.metrics).parent,
        Path(snakemake.input.training),
        Path(snakemake.input.contexts),
        list(map(Path, snakemake.input.answers)),
    )
