rule segment:
    input:
        expand(f"{OUT}/objects.csv", dataset=DATASETS),


rule survey_images:
    """Find the objects' typical length and polarity, or take them from the model."""
    input:
        frames=simulated_frames,
        model=given_model,
        records=RECORDS_BEGIN,
    output:
        f"{WORK}/calibration.json",
    log:
        f"{LOGS}/survey.log",
    wildcard_constraints:
        dataset=one_of(IMAGE_SETS),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(10),
    params:
        code=code_stamp("survey"),
        settings=settings(
            "source",
            "preset",
            "object_length",
            "polarity",
            "pixel_size",
            folder="path",
            images=survey_images,
            masks=masks_of(survey_images),
        ),
        files=source_stamp,
    script:
        "../../scripts/survey_images.py"


rule segment_batch:
    """Find the objects in a batch of images."""
    input:
        frames=simulated_frames,
        calibration=f"{WORK}/calibration.json",
    output:
        f"{WORK}/segments/{{batch}}.npz",
    log:
        f"{LOGS}/segment/{{batch}}.log",
    wildcard_constraints:
        dataset=one_of(IMAGE_SETS),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(15),
    params:
        code=code_stamp("segment"),
        settings=settings("source", folder="path", images=batch_images, masks=masks_of(batch_images)),
    script:
        "../../scripts/segment_batch.py"


rule gather_objects:
    """List all objects and frames of a data set."""
    input:
        batches("segments"),
    output:
        objects=f"{OUT}/objects.csv",
        images=f"{OUT}/images.csv",
        store=f"{WORK}/objects.npz",
    log:
        f"{LOGS}/objects.log",
    wildcard_constraints:
        dataset=one_of(IMAGE_SETS),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(10),
    params:
        code=code_stamp("objects"),
        settings=settings("source", "class_folders", "pixel_size", folder="path"),
    script:
        "../../scripts/gather_objects.py"
