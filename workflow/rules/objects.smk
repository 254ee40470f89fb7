rule segment:
    input:
        expand(f"{OUT}/objects.csv", dataset=DATASETS),


rule segment_share:
    """Find the objects in a share of one scan or long video."""
    input:
        unpack(reads("segment_share", detectors=detectors)),
    output:
        blocks=f"{WORK}/shares/{{batch}}/{{share}}.npz",
    log:
        f"{LOGS}/segment/{{batch}}.{{share}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(15),
    params:
        job=settings(
            "segment_share",
            "reading",
            folder="path",
            images=batch_images,
            share=lambda wildcards: int(wildcards.share),
            shares=share_count,
            sources=measured_files,
            among=IMAGE_SETS,
        ),
    script:
        "../../scripts/run_stage.py"


rule segment_batch:
    """Find the objects in a batch of images."""
    input:
        unpack(reads("segment_batch", after=simulated_frames, detectors=detectors, shares=segment_shares)),
    output:
        segments=SEGMENTS,
    log:
        f"{LOGS}/segment/{{batch}}.log",
    wildcard_constraints:
        batch=f"(?!{places.LABELLED_BATCH}\\b)[^/]+",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(15),
    params:
        job=settings("segment_batch", "source", **image_settings(batch_images), among=IMAGE_SETS),
    script:
        "../../scripts/run_stage.py"


rule amend_objects:
    """Bring in the objects that are labelled but were rejected, missed or merged."""
    input:
        unpack(reads("amend_objects", after=simulated_frames, segments=image_batches, detectors=detectors)),
    output:
        segments=SEGMENTS.replace("{batch}", places.LABELLED_BATCH),
        outcomes=f"{WORK}/outcomes.npz",
    log:
        f"{LOGS}/amend.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(60),
    params:
        job=settings(
            "amend_objects",
            **LABELS,
            classified=lambda wildcards: wildcards.dataset in PREDICTED,
            sources=label_and_image_files,
            among=AMENDED,
        ),
    script:
        "../../scripts/run_stage.py"


rule gather_objects:
    """List all objects and frames of a data set."""
    input:
        unpack(reads("gather_objects", segments=batches(SEGMENTS))),
    output:
        objects=f"{OUT}/objects.csv",
        images=f"{OUT}/images.csv",
        index=INDEX,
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
        job=settings(
            "gather_objects",
            "source",
            "default_sample",
            "class_folders",
            "reading",
            "pixel_size",
            places=sample_places,
            batches=batch_names,
            among=IMAGE_SETS,
        ),
    script:
        "../../scripts/run_stage.py"
