# Unstained, blurred heads with a normal or abnormal acrosome.
datasets:
  mhsma:
    preset: sperm
    crops: ../shared/data/mhsma/crops
