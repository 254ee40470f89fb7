# Simulated fuchsin-stained probes from a pollen trap in central Europe, under bright field.
# Lengths are in pixels; [a, b] is a mean and a standard deviation.
sample_name: probe
samples: 191
objects: 4856 # grains; the non-pollen objects come on top
sample_size_spread: 0.4 # of the logarithm
wrong_labels: 0.01
frame: { width: 576, height: 432, objects: 36, touching: 0.04, specks: 22 }

season: { first_day: 35, last_day: 262 }
weather: 0.5 # day-to-day spread of the logarithm of a taxon's abundance
non_pollen_per_grain: 0.09
defocus: [0.85, 0.35]

# flowering  day of the year on which it peaks, and its spread
# abundance  at that peak, relative to the other taxa
# aspect     width over length
# stain      optical density of the interior
# wall       thickness of the exine, over the radius
# apertures  how many lie around the outline; each is a pore or, with `furrow`, a slit of that depth
# corners    how far the outline bulges at the apertures; negative if it is notched there
# oncus      radius of the pale swelling under each pore, over the grain's radius
# ornament   contrast and grain size of the surface pattern
# spines     their height, over the radius
# sacs       length of the two air sacs, over the grain's length
#
# Look-alikes that flower months apart: Corylus and Betula, Taxus and Plantago, Fraxinus and Artemisia.
classes:
  Corylus:
    { flowering: [48, 13], abundance: 1.0, length: [38, 2.4], aspect: 0.95, stain: 0.62, wall: 0.11,
      apertures: 3, corners: 0.055, oncus: 0.36, ornament: [0.06, 1.0] }
  Alnus:
    { flowering: [64, 12], abundance: 1.1, length: [36, 2.4], aspect: 0.94, stain: 0.68, wall: 0.13,
      apertures: 5, corners: 0.05, oncus: 0.27, ornament: [0.07, 1.0] }
  Taxus:
    { flowering: [80, 11], abundance: 0.9, length: [39, 3.0], aspect: 0.93, stain: 0.5, wall: 0.08,
      ornament: [0.13, 1.7] }
  Fraxinus:
    { flowering: [98, 10], abundance: 0.9, length: [34, 2.3], aspect: 0.93, stain: 0.74, wall: 0.15,
      apertures: 3, furrow: 0.4, corners: -0.035, ornament: [0.14, 0.9] }
  Betula:
    { flowering: [112, 11], abundance: 1.8, length: [36.5, 2.4], aspect: 0.95, stain: 0.64, wall: 0.12,
      apertures: 3, corners: 0.045, oncus: 0.32, ornament: [0.06, 1.0] }
  Quercus:
    { flowering: [128, 11], abundance: 1.0, length: [45, 3.0], aspect: 0.88, stain: 0.7, wall: 0.11,
      apertures: 3, furrow: 0.55, corners: -0.06, ornament: [0.15, 1.4] }
  Pinus:
    { flowering: [141, 12], abundance: 0.9, length: [66, 3.5], aspect: 0.6, stain: 0.62, wall: 0.1,
      sacs: 0.44, ornament: [0.12, 1.1] }
  Poaceae:
    { flowering: [166, 23], abundance: 1.2, length: [48, 5.0], aspect: 0.9, stain: 0.54, wall: 0.07,
      apertures: 1, corners: 0.0, oncus: 0.24, ornament: [0.09, 1.1] }
  Plantago:
    { flowering: [190, 24], abundance: 0.55, length: [38, 3.0], aspect: 0.95, stain: 0.53, wall: 0.085,
      ornament: [0.15, 1.6] }
  Urtica:
    { flowering: [205, 22], abundance: 1.0, length: [27, 1.8], aspect: 0.94, stain: 0.46, wall: 0.1,
      apertures: 3, corners: 0.015, oncus: 0.36, ornament: [0.05, 1.0] }
  Artemisia:
    { flowering: [225, 11], abundance: 1.0, length: [33, 2.3], aspect: 0.94, stain: 0.78, wall: 0.18,
      apertures: 3, furrow: 0.42, corners: -0.05, ornament: [0.12, 0.9] }
  Ambrosia:
    { flowering: [247, 11], abundance: 0.8, length: [31, 2.0], aspect: 0.96, stain: 0.8, wall: 0.17,
      apertures: 3, furrow: 0.2, corners: -0.015, spines: 0.08, ornament: [0.24, 1.0] }
