$schema: https://json-schema.org/draft/2020-12/schema
description: An exprbench experiment. config/README.md explains each key.
type: object
additionalProperties: false
required: [datasets]
properties:
  name: {$ref: "#/$defs/name", default: benchmark}
  datasets:
    type: object
    minProperties: 1
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: dataset.schema.yaml}
  unidentified:
    type: object
    additionalProperties: {type: string, minLength: 1}
    default: {}
  stand_ins:
    type: object
    additionalProperties: {$ref: "#/$defs/name"}
    default: {}
  targets: {$ref: "#/$defs/names"}
  methods:
    type: array
    minItems: 1
    items: {$ref: "#/$defs/method"}
    default: [rl, trl, trlfm, midclass, fuzzy, lds, kdvs, svm, lda, rf, c45, nb, plr]
  cv:
    type: object
    additionalProperties: false
    default: {}
    properties:
      scheme: {enum: [kfold, loo, 5x2], default: kfold}
      folds: {type: integer, minimum: 2, default: 10}
      repeats: {type: [integer, "null"], minimum: 1, default: null}
      seed: {type: integer, minimum: 0, maximum: 4294967295, default: 1}
      train_per_class: {type: [integer, "null"], minimum: 2, default: null}
      max_pairs: {type: integer, minimum: 2, default: 200}
  apply:
    type: array
    default: []
    uniqueItems: true
    items:
      type: object
      additionalProperties: false
      required: [train, to]
      properties:
        train: {$ref: "#/$defs/name"}
        to: {$ref: "#/$defs/name"}
        methods: {type: array, minItems: 1, uniqueItems: true, items: {type: string}}
        normalisation: {enum: [auto, sample, cohort], default: auto}
  analyses:
    type: array
    uniqueItems: true
    items: {enum: [kdvs, shuffled_labels, cross_study, learning_curve]}
    default: []
  kdvs: {$ref: kdvs.schema.yaml, default: {}}
  shuffled_labels:
    type: object
    additionalProperties: false
    default: {}
    properties:
      shuffles: {type: integer, minimum: 1, default: 20}
  learning_curve:
    type: object
    additionalProperties: false
    default: {}
    properties:
      sizes:
        type: array
        minItems: 1
        uniqueItems: true
        items: {type: integer, minimum: 2}
        default: [3, 5, 10, 20, 40]
  comparisons:
    type: array
    minItems: 1
    items: {$ref: "#/$defs/pair"}
  transfer_counts: {type: array, items: {$ref: "#/$defs/pair"}, uniqueItems: true, default: []}
  heat_maps:
    type: array
    default: []
    uniqueItems: true
    items:
      type: object
      additionalProperties: false
      required: [dataset, method]
      properties:
        dataset: {$ref: "#/$defs/name"}
        method: {type: string}
  published_figures: {type: string, minLength: 1}
  protocol: {$ref: "#/$defs/protocol", default: honest}
  mirror: {type: string}
  go:
    type: object
    additionalProperties: false
    required: [ontology, annotations]
    properties:
      ontology: {$ref: "dataset.schema.yaml#/$defs/file"}
      annotations: {$ref: "dataset.schema.yaml#/$defs/file"}
  gene_sets: {$ref: "dataset.schema.yaml#/$defs/file"}

$defs:
  name:
    type: string
    pattern: '^[A-Za-z0-9][A-Za-z0-9_.-]{0,79}(?![\s\S])'
    patternMeaning: >-
      Names become file names, so use up to 80 letters, digits, '_', '.' or '-',
      starting with a letter or digit.
  names: {type: array, minItems: 1, uniqueItems: true, items: {$ref: "#/$defs/name"}}
  pair: {type: array, minItems: 2, maxItems: 2, uniqueItems: true, items: {type: string}}
  protocol: {enum: [honest, published]}
  method:
    type: [string, object]
    additionalProperties: false
    required: [method]
    properties:
      method: {type: string}
      id: {$ref: "#/$defs/name"}
      params: {type: object}
      grid: {type: object, additionalProperties: {type: array, minItems: 1, uniqueItems: true}}
      targets: {$ref: "#/$defs/names"}
      protocol: {enum: [honest, published, both]}
      dataset_params: {type: object, additionalProperties: {type: object}}
      published_params: {type: object}
      train_per_class: {type: integer, minimum: 2}
      scale: {enum: [z, log]}
      level: {enum: [genes, probes]}
      select:
        type: object
        additionalProperties: false
        required: [test]
        properties:
          test: {enum: [t, welch, moderated_t, rank_sum, aw_fisher]}
          p: {type: number, exclusiveMinimum: 0, maximum: 1}
          fdr: {type: number, exclusiveMinimum: 0, maximum: 1}
          top: {type: integer, minimum: 1}
          at_least: {type: integer, minimum: 1, default: 1}
      merge: {enum: [combat, zscore]}
      unlabelled:
        type: object
        additionalProperties: false
        properties:
          from: {$ref: "#/$defs/names"}
          leftover: {type: boolean}
