# Targets that played no part in the design of the transfer methods: two families with weak signal,
# and five studies without sources. docs/transfer.md says where the tables under data/ come from.
name: transfer_unseen
methods: [transfer, transfer_small, plr]
cv: {scheme: kfold, folds: 10, repeats: 3, seed: 1}

datasets:
  gse1992:
    expression: bundled:example/gse1992.expr.tsv.gz
    samples: bundled:example/gse1992.samples.tsv
    label: &outcome {event: event, time: months, unit: months, horizon: 5 years}
    family: breast_outcome
  gse3143:
    expression: bundled:example/gse3143.expr.tsv.gz
    samples: bundled:example/gse3143.samples.tsv
    label: *outcome
    family: breast_outcome
  gse4335:
    expression: bundled:example/gse4335.expr.tsv.gz
    samples: bundled:example/gse4335.samples.tsv
    label: *outcome
    family: breast_outcome

  GSE17536:
    expression: data/colon_recurrence/GSE17536.expr.tsv.gz
    samples: data/colon_recurrence/GSE17536.samples.tsv
    label:
      field: label
      positive: recurrence
      negative: no_recurrence
      unlabelled: unlabeled
      ignore: excluded_stage4
    family: colon_recurrence
  GSE24549:
    expression: data/colon_recurrence/GSE24549.expr.tsv.gz
    samples: data/colon_recurrence/GSE24549.samples.tsv
    label: {field: label, positive: recurrence, negative: no_recurrence}
    family: colon_recurrence
  GSE24550:
    expression: data/colon_recurrence/GSE24550.expr.tsv.gz
    samples: data/colon_recurrence/GSE24550.samples.tsv
    label:
      field: label
      positive: recurrence
      negative: no_recurrence
      unlabelled: unlabeled
    family: colon_recurrence

  Golub:
    expression: data/classic/Golub.expr.tsv.gz
    samples: data/classic/Golub.samples.tsv
    label: {field: label, positive: AML, negative: ALL}
  Gordon:
    expression: data/classic/Gordon.expr.tsv.gz
    samples: data/classic/Gordon.samples.tsv
    label: {field: label, positive: mesothelioma, negative: adenocarcinoma}
  Shipp58:
    expression: data/classic/Shipp58.expr.tsv.gz
    samples: data/classic/Shipp58.samples.tsv
    label: {field: label, positive: fatal, negative: cured}
  Pomeroy34:
    expression: data/classic/Pomeroy34.expr.tsv.gz
    samples: data/classic/Pomeroy34.samples.tsv
    label: {field: label, positive: desmoplastic, negative: classic}
  Sotiriou99:
    expression: data/classic/Sotiriou99.expr.tsv.gz
    samples: data/classic/Sotiriou99.samples.tsv
    label: {field: label, positive: relapse, negative: no_relapse}
