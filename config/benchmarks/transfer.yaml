# The 17 targets on which the transfer methods were designed and checked.
# docs/transfer.md says where the tables under data/ come from.
name: transfer
methods:
  [transfer, transfer_small, rl, trl, trlfm, midclass, fuzzy, lds, kdvs, svm, lda, rf, c45, nb, plr]
probabilities: false
cv: {scheme: kfold, folds: 10, repeats: 3, seed: 1}

datasets:
  Freije:
    expression: data/brain/Freije.expr.tsv.gz
    samples: data/brain/Freije.samples.tsv
    label: &grade {field: label, positive: GBM, negative: AA}
    family: brain
  Phillips:
    expression: data/brain/Phillips.expr.tsv.gz
    samples: data/brain/Phillips.samples.tsv
    label: *grade
    family: brain
  Sun:
    expression: data/brain/Sun.expr.tsv.gz
    samples: data/brain/Sun.samples.tsv
    label: *grade
    family: brain
  Petalidis:
    expression: data/brain/Petalidis.expr.tsv.gz
    samples: data/brain/Petalidis.samples.tsv
    label: *grade
    family: brain
  Gravendeel:
    expression: data/brain/Gravendeel.expr.tsv.gz
    samples: data/brain/Gravendeel.samples.tsv
    label: *grade
    family: brain
  Paugh:
    expression: data/brain/Paugh.expr.tsv.gz
    samples: data/brain/Paugh.samples.tsv
    label: *grade
    family: brain
  Yamanaka:
    expression: data/brain/Yamanaka.expr.tsv.gz
    samples: data/brain/Yamanaka.samples.tsv
    label: *grade
    family: brain

  Welsh:
    expression: data/prostate/Welsh.expr.tsv.gz
    samples: data/prostate/Welsh.samples.tsv
    label: &tumour {field: label, positive: tumor, negative: normal}
    family: prostate
  Varambally:
    expression: data/prostate/Varambally.expr.tsv.gz
    samples: data/prostate/Varambally.samples.tsv
    label: *tumour
    family: prostate
  Nanni:
    expression: data/prostate/Nanni.expr.tsv.gz
    samples: data/prostate/Nanni.samples.tsv
    label: *tumour
    family: prostate
  Lapointe:
    expression: data/prostate/Lapointe.expr.tsv.gz
    samples: data/prostate/Lapointe.samples.tsv
    label: *tumour
    family: prostate
  Yu:
    expression: data/prostate/Yu.expr.tsv.gz
    samples: data/prostate/Yu.samples.tsv
    label: *tumour
    family: prostate
  Singh:
    expression: data/prostate/Singh.expr.tsv.gz
    samples: data/prostate/Singh.samples.tsv
    label: *tumour
    family: prostate
  Wallace:
    expression: data/prostate/Wallace.expr.tsv.gz
    samples: data/prostate/Wallace.samples.tsv
    label: *tumour
    family: prostate
    group: patient

  gse1992:
    expression: bundled:example/gse1992.expr.tsv.gz
    samples: bundled:example/gse1992.samples.tsv
    label: &receptor {field: er, positive: positive, negative: negative}
    family: receptor
  gse3143:
    expression: bundled:example/gse3143.expr.tsv.gz
    samples: bundled:example/gse3143.samples.tsv
    label: *receptor
    family: receptor
  gse4335:
    expression: bundled:example/gse4335.expr.tsv.gz
    samples: bundled:example/gse4335.samples.tsv
    label: *receptor
    family: receptor
