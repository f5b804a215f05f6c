# Give this after config/papers/kdvs.yaml. docs/papers.md says where the files in data/ come from.
stand_ins:
  prostate_metastasis: prostate_metastasis_stand_in
  prostate_tumour: prostate_tumour_stand_in

datasets:
  prostate_metastasis_stand_in:  # the same samples, from the curated GDS2545
    expression: data/prostate_stage/GSE6919.expr.tsv.gz
    samples: data/prostate_stage/GSE6919.samples.tsv
    annotation: data/prostate_stage/GSE6919.features.tsv
    label: {field: label, negative: primary, positive: metastasis, ignore: normal, counts: {primary: 65, metastasis: 25}}
    optional: true
  prostate_tumour_stand_in:  # lacks the 63 tumour-adjacent normals, so the task is easier
    expression: data/prostate_stage/GSE6919.expr.tsv.gz
    samples: data/prostate_stage/GSE6919.samples.tsv
    annotation: data/prostate_stage/GSE6919.features.tsv
    label: {field: label, negative: normal, positive: primary, ignore: metastasis, counts: {normal: 18, primary: 65}}
    optional: true
