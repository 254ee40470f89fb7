rule fit_context:
    """In each fold, fit the base classifier and count each sample's reliable objects."""
    input:
        unpack(reads("fit_context", training_set=rules.make_folds.output.training_set)),
    output:
        answers=f"{WORK}/base_answers.npz",
    log:
        f"{LOGS}/context.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(20),
    params:
        job=settings("fit_context", "reliability", "precision", "seed", among=TRAINED),
    script:
        "../../scripts/run_stage.py"


rule context:
    input:
        expand(rules.fit_context.output, dataset=TRAINED),
