question: 'Blood: active tuberculosis or a control?'
studies:
  GSE107104:
    expression:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE107104_assay_reprocess_hg19.rda
      sha256: 5b861ffe6f39efe434de20618097d8d581156bc66067ca70da967d52e846321a
    samples:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE107104_column_data.rda
      sha256: 76ab462cffe67067697d3da5d8a06a5726297d1a0617507b732387301f1fc424
    label:
      field: TBStatus
      positive: {active: PTB}
      negative: {control: Control}
      counts: {active: 17, control: 16}
    values: counts
    credit: GEO GSE107104, from the R package curatedTBData
    licence: MIT
    caveats: Ugandan patients, all with HIV.
  GSE107991:
    expression:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE107991_assay_reprocess_hg38.rda
      sha256: 22439a222b0b930fb61c7982502d081eb97223bd4ab5e2ab3aa793eb5ede4d25
    samples:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE107991_column_data.rda
      sha256: 7049bc33f3fa6e2c61bd76c565c6071f2b0b9aa70db2861aed8c0d535919a76f
    label:
      field: TBStatus
      positive: {active: PTB}
      negative: {control: Control}
      ignore: LTBI
      counts: {active: 21, control: 12}
    values: counts
    credit: GEO GSE107991, from the R package curatedTBData
    licence: MIT
    caveats: London patients, some of whom may also be in GSE19439.
  GSE19439:
    expression:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE19439_assay_curated.rda
      sha256: e646776f8e5247a227945c377e008416c2caa02da72f28965b947a18bf2ca69e
    samples:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/1286bd97d8bc9c10a191ccb3a29497c19ae91895/data/GSE19439_column_data.rda
      sha256: 47320527c3f5ef2dcadbee6774228df05a053d4c9699b312c06ee308fe40e163
    label:
      field: TBStatus
      positive: {active: PTB}
      negative: {control: Control}
      ignore: LTBI
      counts: {active: 13, control: 12}
    credit: GEO GSE19439, from the R package curatedTBData
    licence: MIT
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
      negative: {control: Control}
      ignore: OD
      counts: {active: 8, control: 18}
    credit: GEO GSE34608, from the R package curatedTBData
    licence: MIT
    caveats: The classes separate so well that they may have been processed in different batches.
  GSE41055:
    expression:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE41055_assay_curated.rda
      sha256: f4138bdc71bbc63cc7237a6af549b59860108e788e26bf7847c3de76a6545427
    samples:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE41055_column_data.rda
      sha256: 2a4223f522a69de12cde64f28976daa4b2e8eba67045c2fc4cbab0b7ff07400b
    label:
      field: TBStatus
      positive: {active: PTB}
      negative: {control: Control}
      ignore: LTBI
      counts: {active: 9, control: 9}
    credit: GEO GSE41055, from the R package curatedTBData
    licence: MIT
    caveats: Warao children.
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
      negative: {control: Control}
      ignore: OD
      counts: {active: 8, control: 23}
    credit: GEO GSE42825, from the R package curatedTBData
    licence: MIT
  GSE56153:
    expression:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE56153_assay_curated.rda
      sha256: d137dff9c747d1db9e00b9837af439234770d7ec42cc3926f0c92b7a3a6f419e
    samples:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/1286bd97d8bc9c10a191ccb3a29497c19ae91895/data/GSE56153_column_data.rda
      sha256: 151ef97ea704803cd726c009618c48b5b9ddd5723e33f076178e39385cdb6536
    drop: {MeasurementTime: [8 weeks, 28 weeks]}
    label:
      field: TBStatus
      positive: {active: PTB}
      negative: {control: Control}
      counts: {active: 18, control: 18}
    credit: GEO GSE56153, from the R package curatedTBData
    licence: MIT
    caveats: Indonesian patients, before treatment.
  GSETornheim:
    expression:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSETornheim_assay_curated.rda
      sha256: d035e131c39f11e1d7518d9d7565530061457d05d239c9ac0be7840174986840
    samples:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/f0e635728ab37a4c0f5546b700e8140ea32fe5a9/data/GSETornheim_column_data.rda
      sha256: 22c5c0010c24cef985e30b5e33aadc06533a94210aaad636d84241f636179095
    keep: {MeasurementTime: 0 Month(s)}
    label:
      field: TBStatus
      positive: {active: [PTB, EPTB]}
      negative: {control: Control}
      counts: {active: 16, control: 27}
    values: log
    credit: BioProject PRJNA588242, from the R package curatedTBData
    licence: MIT
    caveats: Indian children, before treatment. Some have disease outside the lungs. The classes are confounded with batches. The log values were rounded to whole numbers.
