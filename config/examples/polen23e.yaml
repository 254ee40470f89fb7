# Pollen grains in one folder for each of 23 taxa.
datasets:
  polen23e:
    preset: pollen
    crops: ../shared/data/polen23e/crops
