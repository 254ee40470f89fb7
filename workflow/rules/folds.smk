rule folds:
    input:
        expand(f"{OUT}/folds.csv", dataset=TRAINED),


rule attach_labels:
    """Match labels to objects, and list those that fit none."""
    input:
        unpack(
            reads(
                "attach_labels",
                after=simulated_frames,
                index=INDEX,
                outcomes=only(MARKED, rules.amend_objects.output.outcomes),
            )
        ),
    output:
        labels=f"{WORK}/labels.npz",
        problems=f"{OUT}/label_problems.csv",
    log:
        f"{LOGS}/labels.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(10),
    params:
        job=settings(
            "attach_labels", **LABELS, checks="saved_checks", sources=label_and_checks_files, among=PREDICTED
        ),
    script:
        "../../scripts/run_stage.py"


rule make_folds:
    """Split the labelled objects into folds that hold out whole samples."""
    input:
        unpack(
            reads(
                "make_folds",
                index=INDEX,
                labels=rules.attach_labels.output.labels,
                features=batches(FEATURES),
            )
        ),
    output:
        table=f"{OUT}/folds.csv",
        folds=f"{WORK}/folds.npz",
        training_set=f"{WORK}/training.npz",
    log:
        f"{LOGS}/folds.log",
    wildcard_constraints:
        dataset=one_of(TRAINED),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(15),
    params:
        job=settings(
            "make_folds", "name", "seed", count="folds", one_class_will_do=marks_one_class, among=TRAINED
        ),
    script:
        "../../scripts/run_stage.py"
