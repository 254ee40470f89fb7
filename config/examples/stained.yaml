# Unlabelled bright-field frames of stained heads.
datasets:
  stained:
    preset: sperm
    frames: ../shared/data/stained/frames
    object_length: 89
