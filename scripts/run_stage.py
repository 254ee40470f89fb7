"""Every rule's script. The rule's work is the function of its name in `lvqscope.stages`."""

from lvqscope.planning.jobs import Job
from lvqscope.stages.job import run_job

run_job(Job(**snakemake.params.job), dict(snakemake.output.items()), snakemake.log[0], snakemake.threads)
