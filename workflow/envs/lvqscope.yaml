# For `--software-deployment-method conda`. Jobs import lvqscope itself from Snakemake's environment.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r requirements.txt
