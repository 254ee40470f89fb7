# Snakemake reads this on every run.
rerun-incomplete: true # carry on after a crash or a full disk
rerun-triggers: mtime # lvqscope's receipts decide what is current; Snakemake's other records would only add reruns
nolock: true # lvqscope locks the results folder itself, with a lock that dies with its process
scheduler: greedy # the default starts a solver for every round of jobs
