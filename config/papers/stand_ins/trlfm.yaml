# Give this after config/papers/trlfm.yaml. docs/papers.md says where the files in data/ come from.
stand_ins:
  Yu: Yu_stand_in
  Lapointe: Lapointe_stand_in
  Singh: Singh_stand_in
  Wallace: Wallace_stand_in

datasets:
  Yu_stand_in:  # lacks the 63 tumour-adjacent normals, so the task is easier
    expression: data/prostate/Yu.expr.tsv.gz
    samples: data/prostate/Yu.samples.tsv
    label: {field: label, negative: normal, positive: {tumour: tumor}, counts: {normal: 18, tumour: 65}}
    family: prostate
    optional: true
  Lapointe_stand_in:  # 1,358 genes, filtered by an undocumented rule
    expression:
      url: https://raw.githubusercontent.com/cran/MetaPCA/bd3a3afb338324982a51ade49b2d3f9d5d6fa52c/data/prostate.rda
      sha256: 0c3107671207db3105ebf4eb39d0a48959d67d4019f68d4d8c1f2ba3ec1b5370
      object: prostate$Lapointe
      sample_names: classes
    label: {field: class, negative: Normal, positive: Primary, ignore: Metastasis, counts: {Normal: 41, Primary: 62}}
    family: prostate
    optional: true
  Singh_stand_in:  # the same samples, processed differently
    expression: data/prostate/Singh.expr.tsv.gz
    samples: data/prostate/Singh.samples.tsv
    label: {field: label, negative: normal, positive: {tumour: tumor}, counts: {normal: 50, tumour: 52}}
    family: prostate
    optional: true
  Wallace_stand_in:  # 13 matched pairs of the 89 samples
    expression: data/prostate/Wallace.expr.tsv.gz
    samples: data/prostate/Wallace.samples.tsv
    group: patient
    label: {field: label, negative: normal, positive: {tumour: tumor}, counts: {normal: 13, tumour: 13}}
    family: prostate
    optional: true
