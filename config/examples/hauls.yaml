# A feature table in real hauls, some of which hold a class alone.
datasets:
  hauls:
    preset: pollen
    table: ../shared/data/zooscan/hauls.csv
