# Fluorescence frames, measured in micrometres.
datasets:
  ram:
    preset: sperm
    frames: ../shared/data/ram/frames
    pixel_size: 0.081
