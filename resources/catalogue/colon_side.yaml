question: 'Colorectal tumours: right or left side?'
studies:
  GSE11237:
    expression:
      url: https://raw.githubusercontent.com/bioc/curatedCRCData/1b47cf31c4c0995cbdb5ed2804ce7c2e8d9916f8/data/GSE11237_eset.rda
      sha256: 81f40282ed362480aaffc05cda4071311e3743a5ae034d74ef4bf94dc95a7546
    label: {field: summarylocation, positive: {right: r}, negative: {left: l}, counts: {right: 14, left: 9}}
    credit: Auman et al. 2008, PMID 18653328, GEO GSE11237, from the R package curatedCRCData
    licence: Artistic-2.0
    caveats: Half of the patients took celecoxib before surgery.
  GSE4045:
    expression:
      url: https://raw.githubusercontent.com/bioc/curatedCRCData/1b47cf31c4c0995cbdb5ed2804ce7c2e8d9916f8/data/GSE4045_eset.rda
      sha256: f17ec5717e26c28377508da3cbe970a69807bb701156efedb1ab9538967203ff
    label: {field: summarylocation, positive: {right: r}, negative: {left: l}, counts: {right: 15, left: 22}}
    credit: Laiho et al. 2007, PMID 16819509, GEO GSE4045, from the R package curatedCRCData
    licence: Artistic-2.0
    caveats: Eight tumours are serrated.
  TCGA_RNAseq:
    expression:
      url: https://raw.githubusercontent.com/peterawe/CMScaller/40dfe24fd74e8aceb30d09500d62cb9f16c3d57d/data/crcTCGAsubset.rda
      sha256: 6367bea1b25b4c06f60c2e8c81f79dcd825941928f4555c42cc584304f027874
    label:
      field: anatomic_neoplasm_subdivision
      positive: {right: [cecum, ascending colon, hepatic flexure, transverse colon]}
      negative: {left: [descending colon, sigmoid colon, rectosigmoid junction, rectum]}
      counts: {right: 42, left: 46}
    values: counts
    credit: The Cancer Genome Atlas (COAD and READ), 92 tumours from the R package CMScaller
    licence: GPL-3
    caveats: The rectum counts as left.
