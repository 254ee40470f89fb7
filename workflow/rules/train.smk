rule train:
    input:
        expand([f"{OUT}/model.npz", f"{OUT}/metrics.csv"], dataset=TRAINED),


rule train_model:
    """Train the model that users get on all labels."""
    input:
        training=f"{WORK}/training.npz",
        store=f"{WORK}/objects.npz",
        features=batches("features"),
        calibration=if_among(IMAGE_SETS, f"{WORK}/calibration.json"),
    output:
        f"{OUT}/model.npz",
    log:
        f"{LOGS}/train.log",
    wildcard_constraints:
        dataset=one_of(TRAINED),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(20),
    params:
        code=code_stamp("train"),
        settings=settings(
            "name", "source", "pixel_size", "simulated", "training", "seed", component="paper_component"
        ),
    script:
        "../../scripts/train_model.py"


rule train_folds:
    """Choose and train that model again without each of a share of the folds."""
    input:
        training=f"{WORK}/training.npz",
    output:
        models=directory(f"{WORK}/models/{{share}}"),
        answers=f"{WORK}/answers/selected{{share}}.npz",
    log:
        f"{LOGS}/train_folds/{{share}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(60),
    params:
        code=code_stamp("held_out"),
        settings=settings("training", "seed", share=lambda wildcards: (int(wildcards.share), FOLD_SHARES)),
    script:
        "../../scripts/train_folds.py"


rule compare_methods:
    """Test one family of other methods on the same folds."""
    input:
        training=f"{WORK}/training.npz",
        contexts=f"{WORK}/context.npz",
    output:
        f"{WORK}/answers/{{family}}.npz",
    log:
        f"{LOGS}/compare/{{family}}.log",
    wildcard_constraints:
        family="context|prototype|peer",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(60),
    params:
        code=code_stamp("compare"),
        settings=settings("reliability", "seed", component="paper_component", settings=estimator_settings),
    script:
        "../../scripts/compare_methods.py"


rule score_methods:
    """Score every method's answers."""
    input:
        training=f"{WORK}/training.npz",
        contexts=f"{WORK}/context.npz",
        answers=answer_files,
    output:
        metrics=f"{OUT}/metrics.csv",
        scores=f"{WORK}/scores.npz",
    log:
        f"{LOGS}/score.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(10),
    params:
        code=code_stamp("score"),
    script:
        "../../scripts/score_methods.py"
