rule predict:
    input:
        expand([f"{OUT}/predictions.csv", f"{OUT}/samples.csv"], dataset=PREDICTED),


rule classify_batch:
    """Compare the objects of a batch with the prototypes."""
    input:
        features=f"{WORK}/features/{{batch}}.npz",
        model=model_to_apply,
        folds=if_among(TRAINED, f"{WORK}/folds.npz"),
        fold_models=if_among(TRAINED, *FOLD_MODELS),
    output:
        f"{WORK}/evidence/{{batch}}.npz",
    log:
        f"{LOGS}/classify/{{batch}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(10),
    params:
        code=code_stamp("classify"),
    script:
        "../../scripts/classify_batch.py"


rule predict_samples:
    """Add each sample's context, and estimate its class fractions."""
    input:
        store=f"{WORK}/objects.npz",
        labels=f"{WORK}/labels.npz",
        evidence=batches("evidence"),
        model=model_to_apply,
        folds=if_among(TRAINED, f"{WORK}/folds.npz"),
        fold_models=if_among(TRAINED, *FOLD_MODELS),
    output:
        predictions=f"{OUT}/predictions.csv",
        samples=report(f"{OUT}/samples.csv", caption="../report/samples.rst", category="{dataset}"),
        store=f"{WORK}/predictions.npz",
    log:
        f"{LOGS}/predict.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(15),
    params:
        code=code_stamp("predict"),
    script:
        "../../scripts/predict_samples.py"
