MEASURED = {
    "index": INDEX,
    "features": only(IMAGE_SETS, batches(FEATURES)),
    "segments": only(IMAGE_SETS, batches(SEGMENTS)),
}
TABULATION = {
    "source": "source",
    "sheet": "samples",
    "pixel_size": "pixel_size",
    "not_counted": "not_counted",
    "outlines": "outlines",
    "sources": sample_sheet,
}
TABULATED = {
    "totals": f"{OUT}/totals.csv",
    "morphometry": f"{OUT}/morphometry.csv",
    "measurements": f"{OUT}/measurements.csv",
    "workbook": f"{OUT}/{places.WORKBOOK}",
    "outlines": f"{OUT}/outlines/.contents.json",
    "findings": f"{WORK}/findings.npz",
}


rule tabulate_samples:
    """Write the results per sample and group, the sizes, the workbook and the outlines."""
    input:
        unpack(
            reads(
                "tabulate_samples",
                **MEASURED,
                predictions=rules.predict_samples.output.predictions,
                detection=only(MARKED, rules.score_detection.output.scores),
            )
        ),
    output:
        **TABULATED,
        samples=report(f"{OUT}/samples.csv", caption="../report/samples.rst", category="{dataset}"),
        groups=f"{OUT}/groups.csv",
        replicates=f"{OUT}/replicates.csv",
    log:
        f"{LOGS}/results.log",
    wildcard_constraints:
        dataset=one_of(PREDICTED),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(15),
    params:
        job=settings("tabulate_samples", **TABULATION, among=PREDICTED),
    script:
        "../../scripts/run_stage.py"


rule tabulate_objects:
    """Write those of them that need no classes."""
    input:
        unpack(reads("tabulate_objects", **MEASURED)),
    output:
        **TABULATED,
    log:
        f"{LOGS}/results.log",
    wildcard_constraints:
        dataset=one_of(UNCLASSIFIED),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(15),
    params:
        job=settings("tabulate_objects", **TABULATION, among=UNCLASSIFIED),
    script:
        "../../scripts/run_stage.py"


rule draw_objects:
    """Write overlays coloured by class, and crops sorted by class."""
    input:
        unpack(
            reads(
                "draw_objects",
                after=simulated_frames,
                index=INDEX,
                segments=batches(SEGMENTS),
                predictions=only(PREDICTED, rules.predict_samples.output.predictions),
            )
        ),
    output:
        contents=PICTURES,
    log:
        f"{LOGS}/pictures.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(2000),
        runtime=more_each_attempt(60),
    params:
        job=settings(
            "draw_objects",
            "source",
            "pictures",
            "reading",
            folder="path",
            sources=all_image_files,
            among=DRAWN,
        ),
    script:
        "../../scripts/run_stage.py"
