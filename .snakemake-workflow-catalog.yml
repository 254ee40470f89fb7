usage:
  mandatory-flags:
    desc: Install lvqscope into Snakemake's environment first; see docs/install.md.
    flags: ""
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
