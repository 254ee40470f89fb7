from pathlib import Path

from lvqscope.stages.folds import split_into_folds
from lvqscope.stages.job import job

with job(snakemake.log[0], snakemake.threads):
    split_into_folds(Path(snakemake.output.table).parent, **snakemake.params.settings)
