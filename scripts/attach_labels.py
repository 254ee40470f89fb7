from pathlib import Path

from lvqscope.stages.job import job
from lvqscope.stages.labels import attach_labels

with job(snakemake.log[0], snakemake.threads):
    attach_labels(Path(snakemake.output.problems).parent, **snakemake.params.settings)
