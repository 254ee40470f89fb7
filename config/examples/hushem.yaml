# Stained heads in one folder for each of four shapes.
datasets:
  hushem:
    preset: sperm
    crops: ../shared/data/hushem/crops
