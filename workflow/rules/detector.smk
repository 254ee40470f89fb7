rule survey_images:
    """Fit the rules to a few images, or take the model's detector."""
    input:
        unpack(reads("survey_images", after=simulated_frames, model=given_model)),
    output:
        detectors=f"{OUT}/{places.SURVEYED_DETECTORS}",
    log:
        f"{LOGS}/survey.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(10),
    params:
        job=settings(
            "survey_images",
            "source",
            "preset",
            "detector",
            "object_length",
            "polarity",
            "seed",
            pixel_size=pixel_size_for_model,
            **image_settings(survey_images),
            among=SURVEYED,
        ),
    script:
        "../../scripts/run_stage.py"


rule train_detector:
    """Teach a detector with the marked frames: all of them, or all but one part."""
    input:
        unpack(reads("train_detector", model=given_model)),
    output:
        detectors=f"{WORK}/detectors/without_{{part}}.npz",
    log:
        f"{LOGS}/detector/without_{{part}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(30),
    params:
        job=settings(
            "train_detector",
            "preset",
            "detector",
            "object_length",
            "polarity",
            pixel_size=pixel_size_for_model,
            without=part_left_out,
            **MARKS,
        ),
    script:
        "../../scripts/run_stage.py"


rule choose_detector:
    """Let held-out marked frames choose between that detector, the rules, or both."""
    input:
        unpack(
            reads(
                "choose_detector",
                final=without_part("none"),
                stand_ins=[without_part(part) for part in range(HELD_OUT_PARTS)],
            )
        ),
    output:
        detectors=f"{OUT}/{places.CHOSEN_DETECTORS}",
    log:
        f"{LOGS}/detector/choice.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(20),
    params:
        job=settings("choose_detector", "detector", **MARKS),
    script:
        "../../scripts/run_stage.py"
