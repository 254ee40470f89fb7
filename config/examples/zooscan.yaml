# An export as published: tab-separated, with identifier, position and text columns.
datasets:
  zooscan:
    preset: pollen
    table: ../shared/data/zooscan/Data.txt
    label_column: Ident
    sample_column: Label
    ignore_columns: ["!Item", X, Y, XM, YM, BX, BY, Angle, XStart, YStart, XMg5, YMg5, Tag, Status]
