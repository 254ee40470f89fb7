$schema: https://json-schema.org/draft/2020-12/schema
description: lvqscope's settings. config/README.md explains them; the defaults stand here.
type: object
additionalProperties: false
properties:
  results: { type: string, minLength: 1, default: results }
  seed: { type: integer, minimum: 0, maximum: 4294967295, default: 0 }
  datasets:
    type: object
    minProperties: 1
    additionalProperties: { $ref: "#/$defs/dataset" }
    default:
      simulated_boar: { preset: sperm, simulate: 1, object_length: 35 }
      simulated_pollen: { preset: pollen, simulate: 1 }

$defs:
  path: { type: string, minLength: 1 }
  names: { type: array, items: { type: [string, integer] }, uniqueItems: true }
  dataset:
    type: object
    additionalProperties: false
    required: [preset]
    properties:
      preset: { enum: [sperm, pollen] }

      frames: { $ref: "#/$defs/path" }
      crops: { $ref: "#/$defs/path" }
      table: { $ref: "#/$defs/path" }
      simulate: { type: number, minimum: 0.05, maximum: 1000 }

      labels: { $ref: "#/$defs/path" }
      page_labels: { $ref: "#/$defs/path" }
      keep_labels: { $ref: "#/$defs/names", default: [] }
      model: { $ref: "#/$defs/path" }

      masks: { $ref: "#/$defs/path" }
      object_length: { type: number, minimum: 4, maximum: 5000 }
      polarity: { enum: [dark, bright] }
      pixel_size: { type: number, exclusiveMinimum: 0, maximum: 1000 }
      folders: { enum: [classes, samples] }

      label_column: { type: [string, integer] }
      sample_column: { type: [string, integer] }
      ignore_columns: { $ref: "#/$defs/names", default: [] }

      components: { $ref: "#/$defs/names", minItems: 1 }
      folds: { type: integer, minimum: 2, maximum: 100, default: 10 }
      reliability: { type: number, exclusiveMinimum: 0, exclusiveMaximum: 1, default: 0.8 }
      precision: { type: number, exclusiveMinimum: 0, exclusiveMaximum: 1 }
      compare: { type: boolean, default: true }
      repeats: { type: integer, minimum: 2, maximum: 1000, default: 10 }
      training:
        type: object
        additionalProperties: false
        default: {}
        properties:
          prototypes_per_class: { type: integer, minimum: 1, maximum: 100 }
          context: { enum: [auto, never] }
          class_weight: { enum: [auto, balanced, none] }
