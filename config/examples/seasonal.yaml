# A feature table in constructed samples whose class mix follows the seasons.
datasets:
  seasonal:
    preset: pollen
    table: ../shared/data/zooscan/seasonal.csv
