question: 'Colorectal tumours: are the microsatellites unstable?'
caveats: Nearly every method scores close to 1.
studies:
  GSE24550:
    expression:
      url: https://raw.githubusercontent.com/bioc/curatedCRCData/1b47cf31c4c0995cbdb5ed2804ce7c2e8d9916f8/data/GSE24550.GPL5175_eset.rda
      sha256: 5d4c305d7a013f0f4d183d5dd5da5fbb80ab2d3f5e53de50764433d4b0a6f169
    keep: {sample_type: tumor}
    label: {field: msi, positive: MSI, negative: MSS, counts: {MSI: 14, MSS: 51}}
    credit: Sveen et al. 2011, PMID 21619627, GEO GSE24550, from the R package curatedCRCData
    licence: Artistic-2.0
  GSE27544:
    expression:
      url: https://raw.githubusercontent.com/bioc/curatedCRCData/1b47cf31c4c0995cbdb5ed2804ce7c2e8d9916f8/data/GSE27544_eset.rda
      sha256: 98fa700e818c9f2079511fad0257ed9d6fc19201ddcb63098e6815282fd4e162
    label: {field: msi, positive: MSI, negative: MSS, counts: {MSI: 8, MSS: 14}}
    credit: Bernal et al., GEO GSE27544, from the R package curatedCRCData
    licence: Artistic-2.0
  TCGA_RNAseq:
    expression:
      url: https://raw.githubusercontent.com/peterawe/CMScaller/40dfe24fd74e8aceb30d09500d62cb9f16c3d57d/data/crcTCGAsubset.rda
      sha256: 6367bea1b25b4c06f60c2e8c81f79dcd825941928f4555c42cc584304f027874
    label:
      field: MSI
      positive: {MSI: MSIH}
      negative: {MSS: [MSS, MSIL]}
      ignore: INDETERMINATE
      counts: {MSI: 13, MSS: 78}
    values: counts
    credit: The Cancer Genome Atlas (COAD and READ), 92 tumours from the R package CMScaller
    licence: GPL-3
    caveats: Low instability counts as stable.
