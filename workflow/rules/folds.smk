rule folds:
    input:
        expand(f"{OUT}/folds.csv", dataset=TRAINED),


rule attach_labels:
    """Match labels to objects, and list those that fit none."""
    input:
        store=f"{WORK}/objects.npz",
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
        code=code_stamp("labels"),
        settings=settings(folder="path", files=label_files, keep="keep_labels"),
        files=label_stamp,
    script:
        "../../scripts/attach_labels.py"


rule make_folds:
    """Split the labelled objects into folds that hold out whole samples."""
    input:
        store=f"{WORK}/objects.npz",
        labels=f"{WORK}/labels.npz",
        features=batches("features"),
    output:
        table=f"{OUT}/folds.csv",
        folds=f"{WORK}/folds.npz",
        training=f"{WORK}/training.npz",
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
        code=code_stamp("folds"),
        settings=settings("seed", count="folds"),
    script:
        "../../scripts/make_folds.py"
