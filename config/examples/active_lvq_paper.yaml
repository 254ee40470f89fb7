# Ogole's system: the 665 pixels of each aligned head, and active LVQ.
# The frames have no labels yet. `lvqscope label` asks for those that this model is least sure of.
datasets:
  active_lvq_paper:
    preset: sperm
    frames: ../shared/data/stained/frames
    object_length: 89
    components: [patch]
    training:
      method: active_lvq
      class_weight: none
      context: never
