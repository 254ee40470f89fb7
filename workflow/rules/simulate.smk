rule simulate_frames:
    """Draw a simulated data set's frames and labels."""
    input:
        unpack(reads("simulate_frames")),
    output:
        contents=f"{OUT}/{places.SIMULATED}/.contents.json",
    log:
        f"{LOGS}/simulate.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(1000),
        runtime=more_each_attempt(30),
    params:
        job=settings("simulate_frames", "preset", "seed", scale="simulate", among=SIMULATED),
    script:
        "../../scripts/run_stage.py"
