question: 'Ovarian carcinomas: FIGO stage III or IV, or stage I or II?'
studies:
  GSE12470:
    expression:
      url: https://raw.githubusercontent.com/bioc/curatedOvarianData/fb6933e84010b3ad0ec638344db5164afd4be3fa/data/GSE12470_eset.rda
      sha256: 3bcb2003d46374937dfec89e9ef5cc7c8977434796e98f94ed13d398a602a0b4
    keep: {sample_type: tumor}
    label: {field: summarystage, positive: late, negative: early, counts: {late: 35, early: 8}}
    credit: Yoshihara et al. 2009, PMID 19486012, GEO GSE12470, from the R package curatedOvarianData
    licence: Artistic-2.0
  GSE51088:
    expression:
      url: https://raw.githubusercontent.com/bioc/curatedOvarianData/fb6933e84010b3ad0ec638344db5164afd4be3fa/data/GSE51088_eset.rda
      sha256: 20f44d510f06819ebd0fa409cfcfc6a89244f38db5ad00169edea570bc5171de
    keep: {sample_type: [tumor, metastatic]}
    label: {field: summarystage, positive: late, negative: early, counts: {late: 118, early: 21}}
    credit: Karlan et al. 2014, PMID 24368280, GEO GSE51088, from the R package curatedOvarianData
    licence: Artistic-2.0
