rule simulate_frames:
    """Draw a simulated data set's frames and labels."""
    input:
        records=RECORDS_BEGIN,
    output:
        directory(f"{OUT}/simulated"),
    log:
        f"{LOGS}/simulate.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=more_each_attempt(1000),
        runtime=more_each_attempt(30),
    params:
        code=code_stamp("simulate"),
        settings=settings("preset", "seed", scale="simulate"),
    script:
        "../../scripts/simulate_frames.py"
