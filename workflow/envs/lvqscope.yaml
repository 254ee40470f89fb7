# The libraries that jobs use, for `--software-deployment-method conda`. lvqscope itself comes from
# Snakemake's environment.
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - pip
  - pip:
      - av>=14.1,<19
      - filelock>=3.15
      - imagecodecs>=2025.3
      - jinja2>=3.1,<4
      - jax>=0.7,<1
      - liffile>=2026.2
      - llvmlite>=0.45
      - matplotlib>=3.9,<4
      - nd2>=0.10.3,<1
      - numba>=0.62,<1
      - numpy>=2.1,<3
      - opencv-python-headless>=4.11,<6
      - optax>=0.2.4,<1
      - pandas>=2.2,<4
      - pillow>=11
      - psutil>=6
      - pydantic>=2.9,<3
      - python-calamine>=0.12,<1
      - pyyaml>=6,<7
      - roifile>=2025.2
      - scikit-image>=0.25,<1
      - scikit-learn>=1.7,<2
      - scipy>=1.14,<2
      - threadpoolctl>=3.5,<4
      - tifffile>=2025.3
      - xlsxwriter>=3.2,<4
