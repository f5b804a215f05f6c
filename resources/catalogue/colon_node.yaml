question: 'Colorectal tumours: have they reached the lymph nodes?'
caveats: The signal is close to chance.
studies:
  GSE11237:
    expression:
      url: https://raw.githubusercontent.com/bioc/curatedCRCData/1b47cf31c4c0995cbdb5ed2804ce7c2e8d9916f8/data/GSE11237_eset.rda
      sha256: 81f40282ed362480aaffc05cda4071311e3743a5ae034d74ef4bf94dc95a7546
    label:
      field: N
      positive: {node_positive: [1, 2]}
      negative: {node_negative: 0}
      counts: {node_positive: 8, node_negative: 15}
    credit: Auman et al. 2008, PMID 18653328, GEO GSE11237, from the R package curatedCRCData
    licence: Artistic-2.0
    caveats: Half of the patients took celecoxib before surgery.
  GSE12225:
    expression:
      url: https://raw.githubusercontent.com/bioc/curatedCRCData/1b47cf31c4c0995cbdb5ed2804ce7c2e8d9916f8/data/GSE12225.GPL3676_eset.rda
      sha256: b9eccb8dae4680239e60454003dd95e3a923d62dc2ec9b595a26d775cfb12636
    label:
      field: N
      positive: {node_positive: [1, 2]}
      negative: {node_negative: 0}
      counts: {node_positive: 12, node_negative: 30}
    credit: Lips et al. 2008, PMID 18959792, GEO GSE12225, from the R package curatedCRCData
    licence: Artistic-2.0
  GSE24549:
    expression:
      url: https://raw.githubusercontent.com/bioc/curatedCRCData/1b47cf31c4c0995cbdb5ed2804ce7c2e8d9916f8/data/GSE24549.GPL5175_eset.rda
      sha256: 1d9853e63e3095a97339a16889c0b2dc95ebdbcf77f67afbe14e5cdc4569495f
    label:
      field: stageall
      positive: {node_positive: 3}
      negative: {node_negative: 2}
      counts: {node_positive: 37, node_negative: 46}
    credit: Sveen et al. 2011, PMID 21619627, GEO GSE24549, from the R package curatedCRCData
    licence: Artistic-2.0
    caveats: Stage III against stage II stands in for the nodes.
  GSE24550:
    expression:
      url: https://raw.githubusercontent.com/bioc/curatedCRCData/1b47cf31c4c0995cbdb5ed2804ce7c2e8d9916f8/data/GSE24550.GPL5175_eset.rda
      sha256: 5d4c305d7a013f0f4d183d5dd5da5fbb80ab2d3f5e53de50764433d4b0a6f169
    keep: {sample_type: tumor}
    label:
      field: stageall
      positive: {node_positive: 3}
      negative: {node_negative: 2}
      counts: {node_positive: 33, node_negative: 44}
    credit: Sveen et al. 2011, PMID 21619627, GEO GSE24550, from the R package curatedCRCData
    licence: Artistic-2.0
    caveats: Stage III against stage II stands in for the nodes.
  TCGA_READ:
    expression:
      url: https://raw.githubusercontent.com/bioc/curatedCRCData/1b47cf31c4c0995cbdb5ed2804ce7c2e8d9916f8/data/TCGA.READ_eset.rda
      sha256: d9877655c81dce1d2052835b2e4548843dfda021e78fd6b8d628a66f01ad6fd4
    label:
      field: N
      positive: {node_positive: [1, 2]}
      negative: {node_negative: 0}
      counts: {node_positive: 21, node_negative: 30}
    credit: The Cancer Genome Atlas Network 2012, PMID 22810696, from the R package curatedCRCData
    licence: Artistic-2.0
