# The libraries that jobs use, for `--software-deployment-method conda`. lvqscope itself comes from
# Snakemake's environment.
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - pip
  - pip:
      - filelock>=3.15
      - imagecodecs>=2025.3
      - jinja2>=3.1,<4
      - jsonschema>=4.20,<5
      - matplotlib>=3.9,<4
      - numba>=0.68,<0.69
      - numpy>=2.1,<3
      - opencv-python-headless>=4.11,<6
      - pandas>=2.2,<4
      - pillow>=11
      - python-calamine>=0.12,<1
      - pyyaml>=6,<7
      - scikit-learn>=1.7,<2
      - scipy>=1.14,<2
      - threadpoolctl>=3.5,<4
      - tifffile>=2025.3
