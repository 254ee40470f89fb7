# Zühlke's system: 63 features of each grain, HLVQ, and each sample's frequencies among its reliable answers.
datasets:
  hlvq_paper:
    preset: pollen
    frames: ../shared/data/alexander/frames
    labels: ../shared/data/alexander/marked
    detector: rules
    components: [classic]
    training:
      method: hlvq
      class_weight: none
