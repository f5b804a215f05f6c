$schema: https://json-schema.org/draft/2020-12/schema
description: One dataset. See docs/data.md.
type: object
additionalProperties: false
properties:
  geo:
    description: A GEO series or curated dataset, such as GSE781 or GDS507.
    type: string
    pattern: ^(GSE|GDS)[0-9]+$
  platform:
    description: The platform to read from the series, such as GPL96.
    type: string
    pattern: ^GPL[0-9]+$
  unpack:
    description: Split GEO cells that pack several fields at this separator; true means a semicolon.
    type: [boolean, string]
    minLength: 1
  series_table:
    description: The start of the name of a table in the series' family SOFT, whose columns become fields.
    type: string
  sha256:
    description: The expected sum of the GEO series file.
    type: string
    pattern: "^[0-9a-fA-F]{64}$"
  expression:
    description: The matrix of values.
    $ref: "#/$defs/file"
  samples:
    description: A table with a row per sample.
    $ref: "#/$defs/file"
  annotation:
    description: A table with a row per feature, giving its gene.
    $ref: "#/$defs/file"
  features:
    description: Whether the matrix's own feature ids name genes.
    enum: [auto, genes, probes]
    default: auto
  unmatched:
    description: What to do with a sample that is in only one of the files.
    enum: [stop, drop]
    default: stop
  derive:
    description: New fields, each cut from another by a regular expression.
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      required: [from, pattern]
      properties:
        from: {description: The field to search., type: string}
        pattern: {description: "Its first group, or else the whole match, is the value.", type: string}
  keep:
    description: Keep only the samples that have one of these values in every field listed.
    $ref: "#/$defs/filter"
  drop:
    description: Remove the samples that have one of these values in any field listed.
    $ref: "#/$defs/filter"
  label:
    description: Where the classes are, or `none` for a dataset without labels.
    type: [string, object]
    pattern: ^none$
    patternMeaning: >-
      Write `{field: NAME, positive: VALUE, negative: VALUE}` or `none`, or leave `label` out to see the fields.
    additionalProperties: false
    properties:
      field: {description: The field that holds the class., type: string}
      positive: {description: "The positive class, or the values that mean an event.", $ref: "#/$defs/class"}
      negative: {description: "The negative class, or the values that mean no event.", $ref: "#/$defs/class"}
      classes:
        description: All the classes, in place of positive and negative.
        type: array
        minItems: 2
        items: {$ref: "#/$defs/class"}
      ignore: {description: Values whose samples are removed., $ref: "#/$defs/values"}
      unlabelled: {description: Values whose samples stay without a label., $ref: "#/$defs/values"}
      event: {description: "For an outcome, the field that says whether the event happened.", type: string}
      time: {description: "For an outcome, the field with the time to event or last follow-up.", type: string}
      unit: {description: The unit of the time field., enum: [days, weeks, months, years]}
      horizon:
        description: The time at which the outcome is judged, in the field's unit or written like `5 years`.
        type: [number, string]
        exclusiveMinimum: 0
        pattern: ^[0-9]+(\.[0-9]+)? *(day|week|month|year)s?$
      counts:
        description: The number of samples expected in each class, and as `unlabelled`.
        type: object
        additionalProperties: {type: integer, minimum: 0}
  group:
    description: A field, such as the patient, whose samples never span training and test.
    type: string
  batch:
    description: A field to check for confounding with the class.
    type: string
  values:
    description: What the numbers are.
    enum: [auto, counts, tpm, fpkm, intensity, ratio, log]
    default: auto
  normalise:
    description: The label-free steps from the values supplied to log values by gene.
    type: object
    additionalProperties: false
    default: {}
    properties:
      drop_controls: {description: Remove control probes and spike-ins., type: boolean, default: true}
      max_missing:
        description: Remove features missing in more than this share of samples.
        type: number
        minimum: 0
        maximum: 1
        default: 0.2
      drop_low_counts: {description: Remove genes with few reads from counts., type: boolean, default: true}
      tmm: {description: Correct the library sizes of counts by TMM factors., type: boolean, default: true}
      log: {description: Take log2 of values that are not logged yet., type: boolean, default: true}
      floor:
        description: Raise lower values to this. Otherwise intensities are raised to 1 before taking logs.
        type: number
        exclusiveMinimum: 0
      ceiling: {description: Cut higher values to this., type: number, exclusiveMinimum: 0}
      quantile:
        description: Quantile normalisation. With `auto`, for arrays of at least 500 features.
        enum: [auto, true, false]
        default: auto
      drop_constant: {description: Remove features that never vary., type: boolean, default: true}
      drop_low_mean:
        description: The share of features to remove for their low mean, on the scale supplied.
        $ref: "#/$defs/share"
        default: 0
      drop_low_cv:
        description: The share of the rest to remove for their low coefficient of variation, on that scale.
        $ref: "#/$defs/share"
        default: 0
      top_variance:
        description: Keep only this many features, those whose normalised values vary most.
        type: integer
        minimum: 1
      collapse:
        description: How several features of a gene become one value. With `none`, features stand for genes.
        enum: [highest_mean, mean, none]
        default: highest_mean
  family:
    description: The datasets of a family are each other's sources.
    $ref: config.schema.yaml#/$defs/name
  prefiltered:
    description: The genes were chosen using the labels, so every figure is optimistic.
    type: boolean
    default: false
  optional:
    description: The experiment may go ahead without this dataset.
    type: boolean
    default: false
$defs:
  share: {type: number, minimum: 0, exclusiveMaximum: 1}
  values:
    description: A value or a list of values.
    type: [string, number, boolean, array]
    minItems: 1
    items: {type: [string, number, boolean]}
  class:
    description: "A value, a list of values, or a name for them: `{GBM: [3, 4]}`."
    type: [string, number, boolean, array, object]
    minItems: 1
    items: {type: [string, number, boolean]}
    minProperties: 1
    maxProperties: 1
    additionalProperties: {$ref: "#/$defs/values"}
  filter:
    type: object
    additionalProperties: {$ref: "#/$defs/values"}
  file:
    description: A path or https address, or a mapping with `path` or `url` and options for reading.
    type: [string, object]
    minLength: 1
    additionalProperties: false
    properties:
      path: {description: A local file., type: string, minLength: 1}
      url: {description: An https address., type: string, minLength: 1}
      sha256: {description: The file's expected sum., type: string, pattern: "^[0-9a-fA-F]{64}$"}
      member: {description: The file to read inside a zip archive., type: string}
      sheet: {description: The name of the sheet to read from a workbook., type: [string, integer]}
      object: {description: "The R object to read, such as `golub$x`.", type: string}
      encoding: {description: "The text encoding, if not UTF-8.", type: string}
      delimiter: {description: The character between cells., type: string, minLength: 1, maxLength: 1}
      decimal: {description: The decimal mark., enum: [".", ","]}
      header_row: {description: "The row of column names, counting from 1.", type: integer, minimum: 1}
      skip_rows:
        description: Rows to pass over, counting from 1.
        type: array
        items: {type: integer, minimum: 1}
      id_column: {description: "The column that names the rows, or `none`.", type: string}
      samples_in: {description: Which way a matrix lies., enum: [columns, rows]}
      sample_names: {description: "What stands where a matrix names its samples.", enum: [ids, classes]}
      fields:
        description: Rows or columns of a matrix that describe samples, though they hold numbers.
        type: array
        items: {type: string}
      match: {description: How a table's rows are paired with the matrix., enum: [id, position]}
      symbol_column: {description: The annotation's column of gene symbols or ids., type: string}
