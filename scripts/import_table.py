from pathlib import Path

from lvqscope.stages.job import job, optional
from lvqscope.stages.table import import_table

with job(snakemake.log[0], snakemake.threads):
    import_table(
        Path(snakemake.output.objects).parent,
        Path(snakemake.output.features),
        optional(snakemake.input.model),
        **snakemake.params.settings,
    )
