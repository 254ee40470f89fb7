import importlib.metadata

PAGE = {
    "results": lambda wildcards: RUN.config.results,
    "version": lambda wildcards: importlib.metadata.version("lvqscope"),
}


rule report:
    input:
        rules.all.input,


rule describe_dataset:
    """Write one data set's part of the report."""
    input:
        unpack(
            reads(
                "describe_dataset",
                after=simulated_frames,
                index=INDEX,
                features=batches(FEATURES),
                segments=only(IMAGE_SETS, batches(SEGMENTS)),
                detectors=detectors,
                findings=TABULATED["findings"],
                model=only(PREDICTED, model_to_apply),
                predictions=only(PREDICTED, rules.predict_samples.output.predictions),
                labels=only(PREDICTED, rules.attach_labels.output.labels),
                scores=only(TRAINED, rules.score_methods.output.scores),
                folds=only(TRAINED, rules.make_folds.output.folds),
                fold_models=only(TRAINED, each(rules.train_folds.output.models, share=range(FOLD_SHARES))),
                detection=only(MARKED, rules.score_detection.output.scores),
            )
        ),
    output:
        section=f"{WORK}/section.json",
    log:
        f"{LOGS}/report.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(15),
    params:
        job=settings(
            "describe_dataset",
            "name",
            "source",
            "preset",
            "simulated",
            "seed",
            "reading",
            folder="path",
            chooses_method=chooses_method,
            sections=lambda wildcards: len(DATASETS),
            among=DATASETS,
        ),
    script:
        "../../scripts/run_stage.py"


rule write_report:
    """Put the parts together into one page that opens offline, and their summaries into one text."""
    input:
        unpack(reads("write_report", sections=expand(rules.describe_dataset.output, dataset=DATASETS))),
    output:
        page=report(f"{RESULTS}/{places.REPORT}", caption="../report/report.rst", category="Report"),
        summary=f"{RESULTS}/{places.SUMMARY}",
    log:
        f"{RUN_LOGS}/report.log",
    localrule: True  # it takes a second, which is not worth a wait in a cluster's queue
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(1000),
        runtime=more_each_attempt(5),
    params:
        job=settings("write_report", **PAGE),
    script:
        "../../scripts/run_stage.py"
