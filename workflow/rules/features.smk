rule features:
    input:
        rules.segment.input,
        [FEATURES.format(dataset=name, batch=batch) for name in DATASETS for batch in RUN.batches(name)],


rule measure_batch:
    """Align and measure the accepted objects of a batch."""
    input:
        unpack(
            reads(
                "measure_batch",
                after=simulated_frames,
                segments=SEGMENTS,
                detectors=detectors,
                model=given_model,
            )
        ),
    output:
        features=FEATURES,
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
        job=settings(
            "measure_batch",
            "preset",
            "components",
            "reading",
            folder="path",
            sources=measured_files,
            among=IMAGE_SETS,
        ),
    script:
        "../../scripts/run_stage.py"


rule import_table:
    """Take objects and features from a user's table."""
    input:
        unpack(reads("import_table", model=given_model)),
    output:
        objects=f"{OUT}/objects.csv",
        images=f"{OUT}/images.csv",
        index=INDEX,
        features=FEATURES.replace("{batch}", places.TABLE_BATCH),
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
        job=settings(
            "import_table",
            "default_sample",
            "label_column",
            "sample_column",
            "ignore_columns",
            "use_columns",
            file="path",
            sources=table_file,
            among=TABLES,
        ),
    script:
        "../../scripts/run_stage.py"
