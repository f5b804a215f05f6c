"""The constructor parameters that affect each shared step. Light enough to import while parsing rules."""

RULE_PARAMETERS = (
    "ebd_lambda",
    "certainty",
    "min_cf",
    "max_fp",
    "min_tp",
    "min_coverage",
    "max_items",
    "inductive_strengthening",
    "beam_width",
)
MODULE_PARAMETERS = (
    "min_silhouette",
    "min_clusters",
    "max_clusters",
    "is_a_weight",
    "part_of_weight",
    "random_state",
)
