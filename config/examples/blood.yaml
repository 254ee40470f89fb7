# Raw frames, a few of them with a box around every object: a learned detector, its scores, and shares.
datasets:
  blood:
    preset: pollen
    frames: ../shared/data/blood/frames
    labels: ../shared/data/blood/marked
