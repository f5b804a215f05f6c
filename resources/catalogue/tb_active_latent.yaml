question: 'Blood: active or latent tuberculosis?'
left_out:
  GSE69581: Its rows are Illumina probes. It needs an `annotation` of GPL10558, and none has been checked.
studies:
  GSE101705:
    expression:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE101705_assay_reprocess_hg19.rda
      sha256: cf32ac879afe6a53c5f0b7c2b5b05ee80ceadb47fe6c55aec40eef56ed878789
    samples:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE101705_column_data.rda
      sha256: 3b4b11ad2826fd8f6a29ffd51276cd0543a9c116670c2a139aa25920b84de7a6
    label:
      field: TBStatus
      positive: {active: PTB}
      negative: {latent: LTBI}
      counts: {active: 28, latent: 16}
    values: counts
    credit: GEO GSE101705, from the R package curatedTBData
    licence: MIT
    caveats: South Indian patients.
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
      negative: {latent: LTBI}
      ignore: Control
      counts: {active: 21, latent: 21}
    values: counts
    credit: GEO GSE107991, from the R package curatedTBData
    licence: MIT
    caveats: London patients, some of whom may also be in GSE19439.
  GSE107992:
    expression:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE107992_assay_reprocess_hg38.rda
      sha256: aff820b2a6b4e1b0256324d8382ab0e8745574872fdd6e5e90b6cf75a01607aa
    samples:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE107992_column_data.rda
      sha256: c3ce34a64673e4387367aa059c27236cdd1b5118a8944cbbe72b22259bfdb959
    label:
      field: TBStatus
      positive: {active: PTB}
      negative: {latent: LTBI}
      counts: {active: 16, latent: 31}
    values: counts
    credit: GEO GSE107992, from the R package curatedTBData
    licence: MIT
    caveats: South African patients.
  GSE112104:
    expression:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE112104_assay_reprocess_hg19.rda
      sha256: 5eae03b8841beb141b08635072fc6f24973cbba5f6cf8c570247030c5b139160
    samples:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE112104_column_data.rda
      sha256: 312512f66861c4c9093bd10aa0d9b99749032e4df506d0df78399813243d69cb
    label:
      field: TBStatus
      positive: {active: PTB}
      negative: {latent: LTBI}
      counts: {active: 14, latent: 37}
    values: counts
    credit: GEO GSE112104, from the R package curatedTBData
    licence: MIT
    caveats: Brazilian patients. Sixteen of the latent class fell ill later.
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
      negative: {latent: LTBI}
      ignore: Control
      counts: {active: 13, latent: 17}
    credit: GEO GSE19439, from the R package curatedTBData
    licence: MIT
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
      negative: {latent: LTBI}
      ignore: Control
      counts: {active: 9, latent: 9}
    credit: GEO GSE41055, from the R package curatedTBData
    licence: MIT
    caveats: Warao children.
  GSE69581:
    expression:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE69581_assay_raw.rda
      sha256: 9582586abc6e237cf7eb70aca476898bcc401794fbd06e1ee585c75247f2911d
    samples:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/5be5afd3fc0b0a82b83f49528a910b160d3c2176/data/GSE69581_column_data.rda
      sha256: fef6fa98cd422d479a07bc603d28aa334d33749deb9af293837d86ac5aa38b22
    label:
      field: TBStatus
      positive: {active: PTB}
      negative: {latent: LTBI}
      ignore: Subclinical
      counts: {active: 15, latent: 25}
    credit: GEO GSE69581, from the R package curatedTBData
    licence: MIT
    caveats: Patients with HIV. The values are raw intensities.
