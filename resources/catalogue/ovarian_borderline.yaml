question: 'Ovarian tumours: invasive or borderline?'
studies:
  GSE51088:
    expression:
      url: https://raw.githubusercontent.com/bioc/curatedOvarianData/fb6933e84010b3ad0ec638344db5164afd4be3fa/data/GSE51088_eset.rda
      sha256: 20f44d510f06819ebd0fa409cfcfc6a89244f38db5ad00169edea570bc5171de
    label:
      field: sample_type
      positive: {invasive: tumor}
      negative: borderline
      ignore: [metastatic, healthy, benign]
      counts: {invasive: 123, borderline: 12}
    credit: Karlan et al. 2014, PMID 24368280, GEO GSE51088, from the R package curatedOvarianData
    licence: Artistic-2.0
  GSE8842:
    expression:
      url: https://raw.githubusercontent.com/bioc/curatedOvarianData/fb6933e84010b3ad0ec638344db5164afd4be3fa/data/GSE8842_eset.rda
      sha256: 311d99f0c18cf012503ab9bd13ddb9c1437e03256394cee2726087b343856746
    label:
      field: sample_type
      positive: {invasive: tumor}
      negative: borderline
      counts: {invasive: 68, borderline: 15}
    credit: Marchini et al. 2008, PMID 19047114, GEO GSE8842, from the R package curatedOvarianData
    licence: Artistic-2.0
    caveats: Every tumour is of stage I.
