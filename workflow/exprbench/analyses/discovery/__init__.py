"""KDVS discovery: which functions separate the classes. Snakemake imports the names of its tables."""

TERM_TABLES = (
    *("summary", "terms", "unified_terms", "l1l2_terms", "error_counts"),
    *("variables", "histograms", "clusters", "subgraph"),
)
COMPARATOR_TABLES = ("comparator", "signature", "enrichment", "coverage")
