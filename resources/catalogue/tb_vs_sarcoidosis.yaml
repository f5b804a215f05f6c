question: 'Blood: active tuberculosis or sarcoidosis?'
caveats: The two studies disagree, so each misleads as a source for the other.
studies:
  GSE34608:
    expression:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE34608_assay_curated.rda
      sha256: 457cc3e40101e1e9a6500933f1f58d6910d432106e9413fd1cf62d775f20fbff
    samples:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE34608_column_data.rda
      sha256: c2e2e9ff747600ec0093f0115c901628dc46dbb0cb3337c558b9d6353588ae28
    label:
      field: TBStatus
      positive: {active: PTB}
      negative: {sarcoidosis: OD}
      ignore: Control
      counts: {active: 8, sarcoidosis: 18}
    credit: GEO GSE34608, from the R package curatedTBData
    licence: MIT
    caveats: The classes separate so well that they may have been processed in different batches.
  GSE42825:
    expression:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE42825_assay_curated.rda
      sha256: 6c1b5abc7816402170c9398760e0d73c8f037935de03a0ae310587accea77797
    samples:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE42825_column_data.rda
      sha256: bc516d8107adc72bcae594d039d6cbb57baa93d8178d05073cffdcedba5bc037
    label:
      field: TBStatus
      positive: {active: PTB}
      negative: {sarcoidosis: OD}
      ignore: Control
      counts: {active: 8, sarcoidosis: 11}
    credit: GEO GSE42825, from the R package curatedTBData
    licence: MIT
