from pathlib import Path

from lvqscope.stages.job import job
from lvqscope.stages.paper_page import write_paper

with job(snakemake.log[0], snakemake.threads):
    write_paper(Path(snakemake.output[0]), list(map(Path, snakemake.input)))
