question: 'Breast tumours: grade 3, or grade 1 or 2?'
caveats: The patients are also in breast_er.
studies:
  GSE1992:
    expression: bundled:example/gse1992.expr.tsv.gz
    samples: bundled:example/gse1992.samples.tsv
    label: {field: grade, positive: {high: 3}, negative: {low: [1, 2]}, counts: {high: 64, low: 56}}
    credit: GEO GSE1992, from the packages survJamda.data and SurvSet
    licence: GPL-3
  GSE4335:
    expression: bundled:example/gse4335.expr.tsv.gz
    samples: bundled:example/gse4335.samples.tsv
    label: {field: grade, positive: {high: 3}, negative: {low: [1, 2]}, counts: {high: 53, low: 60}}
    batch: batch
    credit: GEO GSE4335, from the packages survJamda.data and SurvSet
    licence: GPL-3
  Sotiriou:
    expression:
      url: https://raw.githubusercontent.com/llaarraa/cartHD/a9e6edead84318085339654a4a45021b50d005b5/data/sotiriou03.data.GE.rda
      sha256: 37595bde9f610fc4bbdbe12e01eae5455e61535d4b14810f91096ac1d97036f5
      samples_in: rows
    samples:
      url: https://raw.githubusercontent.com/llaarraa/cartHD/a9e6edead84318085339654a4a45021b50d005b5/data/sotiriou03.descr.rda
      sha256: 20a65b926c3c8cd3d9c08903c966de0955bbf2a3d55418470a362fb051ffaf1a
      match: position
    annotation:
      url: https://raw.githubusercontent.com/llaarraa/cartHD/a9e6edead84318085339654a4a45021b50d005b5/data/sotiriou03.geneID.rda
      sha256: ce875edab7805a8e90ca62381f4c17bb6b58b77ebd1b98dd428bd7364af841f0
      match: position
      symbol_column: Gene.symbol
    label: {field: Grade, positive: {high: 3}, negative: {low: [1, 2]}, counts: {high: 45, low: 54}}
    credit: Sotiriou et al. 2003, from the R package cartHD
    licence: GPL-2
