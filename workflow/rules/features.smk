rule features:
    input:
        rules.segment.input,
        each_batch("features", DATASETS),


rule measure_batch:
    """Align and measure the accepted objects of a batch."""
    input:
        segments=f"{WORK}/segments/{{batch}}.npz",
        calibration=f"{WORK}/calibration.json",
        model=given_model,
    output:
        f"{WORK}/features/{{batch}}.npz",
    log:
        f"{LOGS}/features/{{batch}}.log",
    wildcard_constraints:
        dataset=one_of(IMAGE_SETS),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(60),  # the embedding is slow
    params:
        code=code_stamp("features"),
        settings=settings("components", folder="path"),
    script:
        "../../scripts/measure_batch.py"


rule import_table:
    """Take objects and features from a user's table."""
    input:
        records=RECORDS_BEGIN,
        model=given_model,
    output:
        objects=f"{OUT}/objects.csv",
        images=f"{OUT}/images.csv",
        store=f"{WORK}/objects.npz",
        features=f"{WORK}/features/table.npz",
    log:
        f"{LOGS}/table.log",
    wildcard_constraints:
        dataset=one_of(TABLES),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(10),
    params:
        code=code_stamp("table"),
        files=source_stamp,
        settings=settings(file="path", label="label_column", sample="sample_column", ignore="ignore_columns"),
    script:
        "../../scripts/import_table.py"
