question: 'Gliomas: glioblastoma or anaplastic astrocytoma?'
caveats: The package's authors kept 424 to 1,232 genes of each study, by a rule that they do not give.
studies:
  Freije:
    expression: &expression
      url: https://raw.githubusercontent.com/cran/MetaQC/07cdc615d2f0bf6577871b7ec27ea8ae34e25b84/data/brain.rda
      sha256: 486bd3dea95949d6766d025c405cbae62bf4d9cb88b511adb84b66791b95746c
      object: brain$Freije
      sample_names: classes
    label: {field: class, positive: {GBM: 2}, negative: {AA: 1}, counts: {AA: 26, GBM: 59}}
    credit: Freije et al., GEO GSE4412, from the R package MetaQC
    licence: GPL-2
  Phillips:
    expression: {<<: *expression, object: brain$Phillips, sample_names: classes}
    label: {field: class, positive: {GBM: 2}, negative: {AA: 1}, counts: {AA: 24, GBM: 76}}
    credit: Phillips et al., GEO GSE4271, from the R package MetaQC
    licence: GPL-2
  Sun:
    expression: {<<: *expression, object: brain$Sun, sample_names: classes}
    label: {field: class, positive: {GBM: 2}, negative: {AA: 1}, counts: {AA: 19, GBM: 81}}
    credit: Sun et al., GEO GSE4290, from the R package MetaQC
    licence: GPL-2
  Yamanaka:
    expression: {<<: *expression, object: brain$Yamanaka, sample_names: classes}
    label: {field: class, positive: {GBM: 2}, negative: {AA: 1}, counts: {AA: 7, GBM: 22}}
    credit: Yamanaka et al., GEO GSE4381, from the R package MetaQC
    licence: GPL-2
    caveats: The signal is at chance, and the meaning of the class codes is inferred from the other studies.
  Petalidis:
    expression: {<<: *expression, object: brain$Petalidis, sample_names: classes}
    label: {field: class, positive: {GBM: 2}, negative: {AA: 1}, counts: {AA: 19, GBM: 39}}
    credit: Petalidis et al., GEO GSE1993, from the R package MetaQC
    licence: GPL-2
  Gravendeel:
    expression: {<<: *expression, object: brain$Gravendeel, sample_names: classes}
    label: {field: class, positive: {GBM: 2}, negative: {AA: 1}, counts: {AA: 16, GBM: 159}}
    credit: Gravendeel et al., GEO GSE16011, from the R package MetaQC
    licence: GPL-2
    caveats: Two samples of different classes are nearly identical.
  Paugh:
    expression: {<<: *expression, object: brain$Paugh, sample_names: classes}
    label: {field: class, positive: {GBM: 2}, negative: {AA: 1}, counts: {AA: 9, GBM: 33}}
    credit: Paugh et al., GEO GSE19578, from the R package MetaQC
    licence: GPL-2
    caveats: Children. The signal is close to chance.
