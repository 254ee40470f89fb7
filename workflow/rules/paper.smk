rule paper:
    input:
        f"{RESULTS}/{places.PAPER}",


rule run_experiments:
    """Repeat both papers' experiments on a data set."""
    input:
        unpack(reads("run_experiments", training_set=rules.make_folds.output.training_set)),
    output:
        contents=f"{OUT}/paper/.contents.json",
    log:
        f"{LOGS}/paper.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(120),
    params:
        job=settings(
            "run_experiments",
            "name",
            "simulated",
            "reliability",
            "repeats",
            "seed",
            source="path",
            component="paper_component",
            among=TRAINED,
        ),
    script:
        "../../scripts/run_stage.py"


rule write_paper:
    """Put the experiments' figures and tables on one page."""
    input:
        unpack(reads("write_paper", experiments=expand(rules.run_experiments.output, dataset=TRAINED))),
    output:
        page=f"{RESULTS}/{places.PAPER}",
    log:
        f"{RUN_LOGS}/paper.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(1000),
        runtime=more_each_attempt(5),
    params:
        job=settings("write_paper", **PAGE),
    script:
        "../../scripts/run_stage.py"
