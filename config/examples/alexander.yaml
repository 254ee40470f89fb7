# Raw frames, a few of them with a box around every object: a learned detector, its scores, and shares.
datasets:
  alexander:
    preset: pollen
    frames: ../shared/data/alexander/frames
    labels: ../shared/data/alexander/marked
