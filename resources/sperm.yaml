# Simulated boar semen under phase contrast. Lengths are in pixels; [a, b] is a mean and a standard deviation.
sample_name: ejaculate
samples: 12
objects: 1368
sample_size_spread: 0.15 # of the logarithm
wrong_labels: 0.02
frame: { width: 640, height: 480, objects: 20, touching: 0.06, specks: 16 }

damaged_share: { lowest: 0.08, highest: 0.72 }
length: [35, 1.8]
width: [18, 1.2]
defocus: [0.8, 0.35]

# Damage runs from 0 (a crisp apical ridge on a smooth cap) to 1 (no ridge, a mottled and frayed cap).
# The two classes overlap, as they do under the microscope.
classes:
  intact: { damage: [0.18, 0.16] }
  damaged: { damage: [0.76, 0.19] }
