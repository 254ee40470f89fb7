# snakemake --profile profiles/slurm      or      lvqscope run --slurm
executor: slurm
jobs: 100
retries: 2 # each attempt asks for more memory and time; see the rules
latency-wait: 60
# With sacct, the executor (2.8) takes "CANCELLED by <user>" for a running job and waits for ever.
slurm-status-command: squeue
# A dozen jobs wait for one another, and each would wait 40 seconds more. While none ends, the pauses grow.
slurm-init-seconds-before-status-checks: 10

# Small jobs share a Slurm job, two at a time.
cores: 2
groups:
  segment_batch: batches
  measure_batch: batches
  amend_objects: objects
  gather_objects: objects
  attach_labels: objects
  make_folds: folds
  fit_context: folds
  classify_batch: classify
  predict_samples: results
  tabulate_samples: results
  tabulate_objects: results
  score_methods: results
  score_detection: results
  describe_dataset: results
group-components:
  # Not for `batches`: one Slurm job could then hold a model's training frames and the frames that wait for it.
  classify: 20
