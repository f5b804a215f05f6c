question: 'Ovarian carcinomas: death within five years?'
caveats: Patients who were followed too briefly have no label.
studies:
  GSE12418:
    expression:
      url: https://raw.githubusercontent.com/bioc/curatedOvarianData/fb6933e84010b3ad0ec638344db5164afd4be3fa/data/GSE12418_eset.rda
      sha256: ded15d1382a850c4c7445b94c51c05b36e2900d660e423282e50a121505f9c13
    label:
      field: os_binary
      positive: {died: short}
      negative: {survived: long}
      counts: {died: 34, survived: 20}
    credit: Partheen et al. 2006, PMID 16996261, GEO GSE12418, from the R package curatedOvarianData
    licence: Artistic-2.0
    caveats: The classes are the authors' own. What predicts them here does not in the other studies.
  GSE51088:
    expression:
      url: https://raw.githubusercontent.com/bioc/curatedOvarianData/fb6933e84010b3ad0ec638344db5164afd4be3fa/data/GSE51088_eset.rda
      sha256: 20f44d510f06819ebd0fa409cfcfc6a89244f38db5ad00169edea570bc5171de
    keep: {sample_type: [tumor, metastatic]}
    label:
      event: vital_status
      time: days_to_death
      unit: days
      horizon: 5 years
      positive: {died: deceased}
      negative: {survived: living}
      counts: {died: 89, survived: 47}
    credit: Karlan et al. 2014, PMID 24368280, GEO GSE51088, from the R package curatedOvarianData
    licence: Artistic-2.0
  GSE8842:
    expression:
      url: https://raw.githubusercontent.com/bioc/curatedOvarianData/fb6933e84010b3ad0ec638344db5164afd4be3fa/data/GSE8842_eset.rda
      sha256: 311d99f0c18cf012503ab9bd13ddb9c1437e03256394cee2726087b343856746
    keep: {sample_type: tumor}
    label:
      event: vital_status
      time: days_to_death
      unit: days
      horizon: 5 years
      positive: {died: deceased}
      negative: {survived: living}
      counts: {died: 9, survived: 43}
    credit: Marchini et al. 2008, PMID 19047114, GEO GSE8842, from the R package curatedOvarianData
    licence: Artistic-2.0
    caveats: Every tumour is of stage I.
