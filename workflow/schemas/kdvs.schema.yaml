$schema: https://json-schema.org/draft/2020-12/schema
description: Settings of `analyses [kdvs]`. docs/kdvs.md explains each key.
type: object
additionalProperties: false
properties:
  domains:
    type: array
    minItems: 1
    uniqueItems: true
    items: {enum: [BP, MF, CC]}
    default: [BP, MF]
  propagate: {type: boolean, default: false}
  min_size: {type: integer, minimum: 1, default: 1}
  max_size: {type: [integer, "null"], minimum: 1, default: null}

  small_size: {type: integer, minimum: 0, default: 32}
  small_terms: {enum: [auto, ridge, least_squares, training_error], default: auto}
  outer_folds: {type: integer, minimum: 2, default: 4}
  inner_folds: {type: integer, minimum: 2, default: 3}
  taus:
    type: [array, "null"]
    minItems: 1
    uniqueItems: true
    items: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
    default: null
  mus:
    type: [array, "null"]
    minItems: 1
    uniqueItems: true
    items: {type: number, minimum: 0.000001}
    default: null
  lambdas:
    type: [array, "null"]
    minItems: 1
    uniqueItems: true
    items: {type: number, minimum: 0.000001}
    default: null
  ties: {enum: [densest, sparsest], default: densest}

  shuffles: {type: integer, minimum: 20, default: 20}
  random_sets: {type: integer, minimum: 0, default: 200}
  chunks: {type: integer, minimum: 1, maximum: 1000, default: 4}

  max_error: {type: number, exclusiveMinimum: 0, maximum: 1, default: 0.3}
  max_fdr: {type: number, exclusiveMinimum: 0, maximum: 1, default: 0.1}
  min_frequency: {type: number, minimum: 0, exclusiveMaximum: 1, default: 0}

  clustering: {enum: [average, single_inconsistent], default: average}
  cluster_cut: {type: number, exclusiveMinimum: 0, default: 0.8}
  max_clustered: {type: integer, minimum: 1, default: 5000}

  signature_folds: {type: integer, minimum: 2, default: 4}
  signature_frequency: {type: number, exclusiveMinimum: 0, maximum: 1, default: 0.5}
  enrichment_fdr: {type: number, exclusiveMinimum: 0, maximum: 1, default: 0.05}
  enrichment_sets:
    type: object
    additionalProperties: {$ref: "dataset.schema.yaml#/$defs/file"}
    default: {}
  benchmark_genes: {$ref: "dataset.schema.yaml#/$defs/file"}
