question: 'Ovarian carcinomas: grade 3, or grade 1 or 2?'
studies:
  GSE51088:
    expression:
      url: https://raw.githubusercontent.com/bioc/curatedOvarianData/fb6933e84010b3ad0ec638344db5164afd4be3fa/data/GSE51088_eset.rda
      sha256: 20f44d510f06819ebd0fa409cfcfc6a89244f38db5ad00169edea570bc5171de
    keep: {sample_type: [tumor, metastatic]}
    label: {field: summarygrade, positive: high, negative: low, counts: {high: 119, low: 20}}
    credit: Karlan et al. 2014, PMID 24368280, GEO GSE51088, from the R package curatedOvarianData
    licence: Artistic-2.0
  GSE6822:
    expression:
      url: https://raw.githubusercontent.com/bioc/curatedOvarianData/fb6933e84010b3ad0ec638344db5164afd4be3fa/data/GSE6822_eset.rda
      sha256: aa8549fa15283f976794ee9314fbcf889b7132ea1eebc63041ca12abb11452b4
    keep: {sample_type: tumor}
    label: {field: summarygrade, positive: high, negative: low, counts: {high: 38, low: 15}}
    credit: Ouellet et al. 2005, GEO GSE6822, from the R package curatedOvarianData
    licence: Artistic-2.0
  GSE8842:
    expression:
      url: https://raw.githubusercontent.com/bioc/curatedOvarianData/fb6933e84010b3ad0ec638344db5164afd4be3fa/data/GSE8842_eset.rda
      sha256: 311d99f0c18cf012503ab9bd13ddb9c1437e03256394cee2726087b343856746
    keep: {sample_type: tumor}
    label: {field: summarygrade, positive: high, negative: low, counts: {high: 35, low: 33}}
    credit: Marchini et al. 2008, PMID 19047114, GEO GSE8842, from the R package curatedOvarianData
    licence: Artistic-2.0
    caveats: Every tumour is of stage I.
