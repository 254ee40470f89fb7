# Raw frames, a few of them with a box around every object: a learned detector, its scores, and shares.
datasets:
  maize:
    preset: pollen
    frames: ../shared/data/maize/frames
    labels: ../shared/data/maize/marked
