# Jobs run in the environment that lvqscope is installed in.
channels:
  - conda-forge
dependencies:
  - python>=3.11
