# Dark-field grains of two look-alike genera.
datasets:
  anuka:
    preset: pollen
    crops: ../shared/data/anuka/crops
