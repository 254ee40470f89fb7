rule context:
    input:
        expand(f"{WORK}/context.npz", dataset=TRAINED),


rule fit_context:
    """In each fold, fit the base classifier and count each sample's reliable objects."""
    input:
        training=f"{WORK}/training.npz",
    output:
        f"{WORK}/context.npz",
    log:
        f"{LOGS}/context.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(20),
    params:
        code=code_stamp("context"),
        settings=settings("reliability", "precision", "seed", component="paper_component"),
    script:
        "../../scripts/fit_context.py"
