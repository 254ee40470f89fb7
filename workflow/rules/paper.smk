rule paper:
    input:
        f"{RESULTS}/paper.html",


rule run_experiments:
    """Repeat both papers' experiments on a data set."""
    input:
        training=f"{WORK}/training.npz",
    output:
        directory(f"{OUT}/paper"),
    log:
        f"{LOGS}/paper.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(120),
    params:
        code=code_stamp("paper"),
        settings=settings("name", "simulated", "reliability", "repeats", "seed", component="paper_component"),
    script:
        "../../scripts/run_experiments.py"


rule write_paper:
    """Put the experiments' figures and tables on one page."""
    input:
        expand(f"{OUT}/paper", dataset=TRAINED),
    output:
        f"{RESULTS}/paper.html",
    log:
        f"{RESULTS}/paper.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(1000),
        runtime=more_each_attempt(5),
    params:
        code=code_stamp("paper_page"),
    script:
        "../../scripts/write_paper.py"
