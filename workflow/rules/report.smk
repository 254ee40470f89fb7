rule report:
    input:
        rules.all.input,


rule describe_dataset:
    """Write one data set's part of the report."""
    input:
        store=f"{WORK}/objects.npz",
        features=batches("features"),
        calibration=if_among(IMAGE_SETS, f"{WORK}/calibration.json"),
        predictions=if_among(PREDICTED, f"{WORK}/predictions.npz", f"{WORK}/labels.npz"),
        model=lambda wildcards: model_to_apply(wildcards) if wildcards.dataset in PREDICTED else [],
        scores=if_among(TRAINED, f"{WORK}/scores.npz"),
    output:
        f"{WORK}/section.json",
    log:
        f"{LOGS}/report.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(15),
    params:
        code=code_stamp("section"),
        settings=settings(
            "name",
            "source",
            "simulated",
            folder="path",
            sections=lambda wildcards: len(DATASETS),
        ),
    script:
        "../../scripts/describe_dataset.py"


rule write_report:
    """Put the parts together into one page that opens offline."""
    input:
        expand(f"{WORK}/section.json", dataset=DATASETS),
    output:
        report(f"{RESULTS}/report.html", caption="../report/report.rst", category="Report"),
    log:
        f"{RESULTS}/report.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(1000),
        runtime=more_each_attempt(5),
    params:
        code=code_stamp("report"),
    script:
        "../../scripts/write_report.py"
