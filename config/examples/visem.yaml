# Raw frames, a few of them with a box around every object: a learned detector, its scores, and counts.
datasets:
  visem:
    preset: sperm
    frames: ../shared/data/visem/frames
    labels: ../shared/data/visem/marked
