question: 'Any tissue: male or female?'
caveats: A control, whose answer lies in a few genes of the X and Y chromosomes.
studies:
  GSE112104_blood:
    expression:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE112104_assay_reprocess_hg19.rda
      sha256: 5eae03b8841beb141b08635072fc6f24973cbba5f6cf8c570247030c5b139160
    samples:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE112104_column_data.rda
      sha256: 312512f66861c4c9093bd10aa0d9b99749032e4df506d0df78399813243d69cb
    label: {field: Gender, positive: male, negative: female, counts: {male: 26, female: 25}}
    values: counts
    credit: GEO GSE112104, from the R package curatedTBData
    licence: MIT
  GSE19439_blood:
    expression:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE19439_assay_curated.rda
      sha256: e646776f8e5247a227945c377e008416c2caa02da72f28965b947a18bf2ca69e
    samples:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/1286bd97d8bc9c10a191ccb3a29497c19ae91895/data/GSE19439_column_data.rda
      sha256: 47320527c3f5ef2dcadbee6774228df05a053d4c9699b312c06ee308fe40e163
    label: {field: Gender, positive: male, negative: female, counts: {male: 19, female: 23}}
    credit: GEO GSE19439, from the R package curatedTBData
    licence: MIT
  GSE34608_blood:
    expression:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE34608_assay_curated.rda
      sha256: 457cc3e40101e1e9a6500933f1f58d6910d432106e9413fd1cf62d775f20fbff
    samples:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE34608_column_data.rda
      sha256: c2e2e9ff747600ec0093f0115c901628dc46dbb0cb3337c558b9d6353588ae28
    label: {field: Gender, positive: male, negative: female, counts: {male: 16, female: 28}}
    credit: GEO GSE34608, from the R package curatedTBData
    licence: MIT
  GSE42825_blood:
    expression:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE42825_assay_curated.rda
      sha256: 6c1b5abc7816402170c9398760e0d73c8f037935de03a0ae310587accea77797
    samples:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE42825_column_data.rda
      sha256: bc516d8107adc72bcae594d039d6cbb57baa93d8178d05073cffdcedba5bc037
    label: {field: Gender, positive: male, negative: female, counts: {male: 13, female: 29}}
    credit: GEO GSE42825, from the R package curatedTBData
    licence: MIT
  GSE94438_blood:
    expression:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE94438_assay_curated.rda
      sha256: 26282eb56cdf0dda37de3ea9c4b013a39cec9dcf200e811afa5f4f114f5dafb4
    samples:
      url: https://raw.githubusercontent.com/wejlab/curatedTBData/974a553402088ff0c67f53372666d8d95d50f0b9/data/GSE94438_column_data.rda
      sha256: 3262fdc660a1a3d35a5e6784e15a8893ea2dca27c957eae68a9b7076475b1f88
    unmatched: drop
    label: {field: Gender, positive: male, negative: female, counts: {male: 173, female: 245}}
    group: PatientID
    values: log
    credit: GEO GSE94438, from the R package curatedTBData
    licence: MIT
    caveats: The 418 samples come from 335 people. The log values were rounded to whole numbers.
  Montgomery_LCL:
    expression:
      url: https://raw.githubusercontent.com/bioc/tweeDEseqCountData/49f32e78ea47958555c4def61877c9ed56ae6130/data/montgomery.rda
      sha256: 4817c003fec8f3c7a9167e13a48362536c803c96bfc7c19e76230bba48f0c9c9
    label: {field: gender, positive: male, negative: female, counts: {male: 27, female: 33}}
    values: counts
    credit: Montgomery et al. 2010, counted by ReCount, from the R package tweeDEseqCountData
    licence: MIT
  Pickrell_LCL:
    expression:
      url: https://raw.githubusercontent.com/bioc/tweeDEseqCountData/49f32e78ea47958555c4def61877c9ed56ae6130/data/pickrell.rda
      sha256: 4245c2b456dcb1b4e63240059e7bded1393dcec0f5452959f19dc511749bd613
    label: {field: gender, positive: male, negative: female, counts: {male: 29, female: 40}}
    values: counts
    credit: Pickrell et al. 2010, counted by ReCount, from the R package tweeDEseqCountData
    licence: MIT
  TCGA_colon:
    expression:
      url: https://raw.githubusercontent.com/peterawe/CMScaller/40dfe24fd74e8aceb30d09500d62cb9f16c3d57d/data/crcTCGAsubset.rda
      sha256: 6367bea1b25b4c06f60c2e8c81f79dcd825941928f4555c42cc584304f027874
    label: {field: gender, positive: male, negative: female, counts: {male: 50, female: 42}}
    values: counts
    credit: The Cancer Genome Atlas (COAD and READ), 92 tumours from the R package CMScaller
    licence: GPL-3
