question: 'Blood of household contacts: will tuberculosis develop?'
caveats: The three GSE94438 cohorts are the sites of one study, GC6-74, whose log values were rounded to whole numbers.
studies:
  GSE112104:
    expression:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE112104_assay_reprocess_hg19.rda
      sha256: 5eae03b8841beb141b08635072fc6f24973cbba5f6cf8c570247030c5b139160
    samples:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE112104_column_data.rda
      sha256: 312512f66861c4c9093bd10aa0d9b99749032e4df506d0df78399813243d69cb
    keep: {TBStatus: LTBI}
    label:
      field: Progression
      positive: {progressor: Positive}
      negative: {nonprogressor: Negative}
      counts: {progressor: 16, nonprogressor: 21}
    values: counts
    credit: GEO GSE112104, from the R package curatedTBData
    licence: MIT
    caveats: The classes separate so well that they may have been processed in different batches.
  GSE94438_Ethiopia:
    expression: &expression
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE94438_assay_curated.rda
      sha256: 26282eb56cdf0dda37de3ea9c4b013a39cec9dcf200e811afa5f4f114f5dafb4
    samples: &samples
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE94438_column_data.rda
      sha256: 3262fdc660a1a3d35a5e6784e15a8893ea2dca27c957eae68a9b7076475b1f88
    keep: {GeographicalRegion: Ethiopia}
    unmatched: drop
    label:
      field: Progression
      positive: {progressor: Positive}
      negative: {nonprogressor: Negative}
      counts: {progressor: 16, nonprogressor: 29}
    group: PatientID
    values: log
    credit: GEO GSE94438, from the R package curatedTBData
    licence: MIT
  GSE94438_Gambia:
    expression: {<<: *expression}
    samples: {<<: *samples}
    keep: {GeographicalRegion: The Gambia}
    unmatched: drop
    label:
      field: Progression
      positive: {progressor: Positive}
      negative: {nonprogressor: Negative}
      counts: {progressor: 39, nonprogressor: 130}
    group: PatientID
    values: log
    credit: GEO GSE94438, from the R package curatedTBData
    licence: MIT
  GSE94438_SouthAfrica:
    expression: {<<: *expression}
    samples: {<<: *samples}
    keep: {GeographicalRegion: South Africa}
    unmatched: drop
    label:
      field: Progression
      positive: {progressor: Positive}
      negative: {nonprogressor: Negative}
      counts: {progressor: 43, nonprogressor: 155}
    group: PatientID
    values: log
    credit: GEO GSE94438, from the R package curatedTBData
    licence: MIT
