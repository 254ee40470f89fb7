# The entry point. `snakemake --cores 8` runs the simulated demo; add `--configfile mine.yaml` for your data.


include: "workflow/Snakefile"


# An included file's default rule does not count.
rule default:
    default_target: True
    input:
        rules.all.input,
