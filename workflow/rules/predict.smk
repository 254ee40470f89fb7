rule predict:
    input:
        expand([f"{OUT}/predictions.csv", f"{OUT}/samples.csv"], dataset=PREDICTED),
        expand(f"{OUT}/detection.csv", dataset=MARKED),


rule classify_batch:
    """Compare the objects of a batch with the prototypes."""
    input:
        unpack(
            reads(
                "classify_batch",
                features=FEATURES,
                model=model_to_apply,
                folds=only(TRAINED, rules.make_folds.output.folds),
                fold_models=only(TRAINED, each(rules.train_folds.output.models, share=range(FOLD_SHARES))),
            )
        ),
    output:
        evidence=f"{WORK}/evidence/{{batch}}.npz",
    log:
        f"{LOGS}/classify/{{batch}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(10),
    params:
        job=settings("classify_batch", among=PREDICTED),
    script:
        "../../scripts/run_stage.py"


rule predict_samples:
    """Add each sample's context, and estimate its class fractions."""
    input:
        unpack(
            reads(
                "predict_samples",
                index=INDEX,
                labels=rules.attach_labels.output.labels,
                outcomes=only(MARKED, rules.amend_objects.output.outcomes),
                detectors=detectors,
                evidence=batches(rules.classify_batch.output.evidence),
                model=model_to_apply,
                folds=only(TRAINED, rules.make_folds.output.folds),
                fold_models=only(TRAINED, each(rules.train_folds.output.models, share=range(FOLD_SHARES))),
            )
        ),
    output:
        objects=f"{OUT}/predictions.csv",
        predictions=f"{OUT}/{places.PREDICTIONS}",
    log:
        f"{LOGS}/predict.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(15),
    params:
        job=settings(
            "predict_samples",
            "source",
            "not_counted",
            checks="saved_checks",
            sources=checks_file,
            among=PREDICTED,
        ),
    script:
        "../../scripts/run_stage.py"


rule score_detection:
    """On the marked frames, count what is found and rightly named."""
    input:
        unpack(
            reads(
                "score_detection",
                index=INDEX,
                outcomes=rules.amend_objects.output.outcomes,
                predictions=rules.predict_samples.output.predictions,
                detectors=detectors,
            )
        ),
    output:
        table=f"{OUT}/detection.csv",
        scores=f"{WORK}/detection.npz",
    log:
        f"{LOGS}/detection.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(10),
    params:
        job=settings("score_detection", among=MARKED),
    script:
        "../../scripts/run_stage.py"
