from pathlib import Path

from lvqscope.stages.job import job
from lvqscope.stages.report import write_report

with job(snakemake.log[0], snakemake.threads):
    write_report(Path(snakemake.output[0]), list(map(Path, snakemake.input)))
