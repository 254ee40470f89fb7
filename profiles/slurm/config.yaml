# snakemake --profile profiles/slurm      or      lvqscope run --slurm
executor: slurm
jobs: 100
retries: 2 # each attempt asks for more memory and time; see the rules
latency-wait: 60
# With sacct, the executor (2.8) takes "CANCELLED by <user>" for a running job and waits for ever.
slurm-status-command: squeue

# Small jobs share a Slurm job, two at a time.
cores: 2
groups:
  segment_batch: batches
  measure_batch: batches
  classify_batch: classify
  attach_labels: folds
  make_folds: folds
  fit_context: folds
  predict_samples: results
  tabulate_samples: results
  score_methods: results
  score_detection: results
  describe_dataset: results
group-components:
  # Not for `batches`: one Slurm job could then hold a model's training frames and the frames that wait for it.
  classify: 20
