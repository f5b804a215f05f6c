question: 'Acute myeloid leukaemia: inv(16) or t(8;21)?'
caveats: Nearly every method scores 1. The package's authors kept 5,135 genes, by a rule that they do not give.
studies:
  Balgobind:
    expression: &expression
      url: https://raw.githubusercontent.com/metaOmic/MetaDCN/9f06770fed927c4dccd5702fd6e689f0729baca3/data/example.rda
      sha256: eb6cdbfe0aa260d19f31429f00fcd4d3be1e2a7b5638482f470efee86c994182
      object: data_2l[[2]]
    samples: {<<: *expression, object: 'labels_2l[[2]]', match: position}
    label:
      field: class
      positive: {inv16: inv(16)}
      negative: {t8_21: t(8;21)}
      counts: {inv16: 27, t8_21: 28}
    credit: Balgobind et al., probably GEO GSE17855, from the R package MetaDCN
    licence: GPL-2
  Kohlmann:
    expression: {<<: *expression, object: 'data_2l[[3]]'}
    samples: {<<: *expression, object: 'labels_2l[[3]]', match: position}
    label:
      field: class
      positive: {inv16: inv(16)}
      negative: {t8_21: t(8;21)}
      counts: {inv16: 28, t8_21: 40}
    values: log
    credit: Kohlmann et al., probably GEO GSE13159, from the R package MetaDCN
    licence: GPL-2
    caveats: The values were rescaled to run from 0 to 1.
  Verhaak:
    expression: {<<: *expression, object: 'data_2l[[1]]'}
    samples: {<<: *expression, object: 'labels_2l[[1]]', match: position}
    label:
      field: class
      positive: {inv16: inv(16)}
      negative: {t8_21: t(8;21)}
      counts: {inv16: 33, t8_21: 35}
    credit: Verhaak et al., probably GEO GSE6891, from the R package MetaDCN
    licence: GPL-2
