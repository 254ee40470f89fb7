from pathlib import Path

from lvqscope.stages.job import job
from lvqscope.stages.objects import gather_objects

with job(snakemake.log[0], snakemake.threads):
    gather_objects(
        Path(snakemake.output.objects).parent, list(map(Path, snakemake.input)), **snakemake.params.settings
    )
