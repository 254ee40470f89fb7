# Snakemake reads this on every run.
rerun-incomplete: true # carry on after a crash or a full disk
nolock: true # lvqscope locks the results folder itself, with a lock that dies with its process
scheduler: greedy # the default starts a solver for every round of jobs
