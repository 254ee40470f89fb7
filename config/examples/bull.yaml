# Unlabelled phase-contrast frames: objects, features and a report.
datasets:
  bull:
    preset: sperm
    frames: ../shared/data/bull/frames
    object_length: 28
