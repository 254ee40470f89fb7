from pathlib import Path

from lvqscope.stages.job import job
from lvqscope.stages.simulate import simulate_frames

with job(snakemake.log[0], snakemake.threads):
    simulate_frames(Path(snakemake.output[0]), **snakemake.params.settings)
