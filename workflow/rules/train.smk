rule train:
    input:
        expand([MODEL, f"{OUT}/metrics.csv"], dataset=TRAINED),


rule train_model:
    """Train the model that users get on all labels."""
    input:
        unpack(
            reads(
                "train_model",
                training_set=rules.make_folds.output.training_set,
                index=INDEX,
                features=batches(FEATURES),
                detectors=detectors,
                outcomes=only(MARKED, rules.amend_objects.output.outcomes),
                labels=only(MARKED, rules.attach_labels.output.labels),
            )
        ),
    output:
        model=MODEL,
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
        job=settings(
            "train_model",
            "name",
            "preset",
            "source",
            "pixel_size",
            "simulated",
            "seed",
            training=training,
            component="paper_component",
            among=TRAINED,
        ),
    script:
        "../../scripts/run_stage.py"


rule train_folds:
    """Choose and train that model again without each of a share of the folds."""
    input:
        unpack(reads("train_folds", training_set=rules.make_folds.output.training_set)),
    output:
        models=f"{WORK}/models/{{share}}.npz",
        answers=f"{WORK}/answers/selected{{share}}.npz",
    log:
        f"{LOGS}/train_folds/{{share}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(60),
    params:
        job=settings(
            "train_folds",
            "seed",
            training=training,
            share=lambda wildcards: (int(wildcards.share), FOLD_SHARES),
            among=TRAINED,
        ),
    script:
        "../../scripts/run_stage.py"


rule compare_methods:
    """Test one family of other methods on the same folds."""
    input:
        unpack(
            reads(
                "compare_methods",
                training_set=rules.make_folds.output.training_set,
                base_answers=rules.fit_context.output.answers,
            )
        ),
    output:
        answers=f"{WORK}/answers/{{family}}.npz",
    log:
        f"{LOGS}/compare/{{family}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(60),
    params:
        job=settings(
            "compare_methods",
            "reliability",
            "seed",
            family=lambda wildcards: wildcards.family,
            component="paper_component",
            settings=estimator_settings,
            among=COMPARED,
        ),
    script:
        "../../scripts/run_stage.py"


rule score_methods:
    """Score every method's answers."""
    input:
        unpack(
            reads(
                "score_methods",
                training_set=rules.make_folds.output.training_set,
                base_answers=rules.fit_context.output.answers,
                answers=[
                    only(COMPARED, each(rules.compare_methods.output.answers, family=FAMILIES)),
                    each(rules.train_folds.output.answers, share=range(FOLD_SHARES)),
                ],
            )
        ),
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
        job=settings("score_methods", among=TRAINED),
    script:
        "../../scripts/run_stage.py"
