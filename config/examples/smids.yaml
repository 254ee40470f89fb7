# Stained crops: normal, abnormal or not sperm.
datasets:
  smids:
    preset: sperm
    crops: ../shared/data/smids/crops
