# Give this after config/papers/lds.yaml. docs/papers.md says where the files in data/ come from.
stand_ins:
  GSE17536: GSE17536_stand_in
  GSE14333: GSE24549_stand_in
  GSE13294: GSE24550_stand_in

datasets:
  GSE17536_stand_in:  # the same samples, summarised by gene
    expression: data/colon_recurrence/GSE17536.expr.tsv.gz
    samples: data/colon_recurrence/GSE17536.samples.tsv
    drop: {stage: 4}
    label: {event: dfs_event, time: dfs_months, unit: months, horizon: 5 years, counts: {event: 30, no_event: 36, unlabelled: 72}}
    normalise: {quantile: true, drop_low_mean: 0.3, drop_low_cv: 0.3}
    optional: true
  GSE24549_stand_in:  # other patients, on an exon array; an event is recurrence or death
    expression: data/colon_recurrence/GSE24549.expr.tsv.gz
    samples: data/colon_recurrence/GSE24549.samples.tsv
    label: {field: label, negative: no_recurrence, positive: recurrence, counts: {no_recurrence: 43, recurrence: 40}}
    optional: true
  GSE24550_stand_in:  # 77 other patients, on the exon array, in place of 524 to borrow from
    expression: data/colon_recurrence/GSE24550.expr.tsv.gz
    samples: data/colon_recurrence/GSE24550.samples.tsv
    label: none
    optional: true
