"""The tables that known tools write, each recognised by its header. A new tool is one entry."""

import re
from typing import NamedTuple

import numpy as np

from exprbench.arrays import Bools


class Layout(NamedTuple):
    """Patterns match a whole heading, in any letter case. Each one in `signature` must match some heading.

    `samples` matches the headings of the values. Its group is the sample's name; without one, the file holds
    one sample and gives it its name. `others` matches columns of numbers that are no samples.
    """

    tool: str
    signature: tuple[str, ...]
    samples: str = ""
    values: str | None = None
    origin: str | None = "sequencing"
    id_column: str = ""
    others: str = ""


_COUNT = r"(?:read_?|raw_|expected_)?counts?"
_PER_LENGTH = r"(?:[fr]pkm|tpm)"
MAGE_TAB = r"(?:scan|hybridi[sz]ation|normali[sz]ation|assay) ?ref"
_DETECTION = r".*detection.?p.*"
_NANOSTRING = r"code.?class|class name"
_NSOLVER = r"(?:avg|min|max) count|% ?(?:cv|samples).*|.*(?:stdev|conc|flag).*"

# The first that fits is taken.
LAYOUTS = [
    Layout("featureCounts", ("Geneid", "Chr", "Start", "End", "Strand", "Length"), values="counts"),
    Layout("STAR", ("unstranded",), "unstranded", "counts"),
    Layout("Salmon", ("EffectiveLength",), "NumReads", "counts"),
    Layout("kallisto", ("target_id",), "est_counts", "counts"),
    Layout("RSEM", ("effective_length",), "expected_count", "counts"),
    Layout("RSEM", ("scaled_estimate",), "raw_count", "counts"),
    Layout("StringTie", ("Gene ID", "Coverage"), "TPM", "tpm"),
    Layout("Cufflinks", ("tracking_id",), "(.+)_FPKM|FPKM", "fpkm"),
    Layout("DESeq2", ("baseMean", "log2FoldChange"), values="counts", others="lfcSE|stat|svalue"),
    Layout("edgeR", ("logFC", "logCPM"), values="counts", others="logCPM|LR|F"),
    Layout("limma", ("logFC", "AveExpr"), origin=None, others="AveExpr|t|B|F"),
    Layout("a sequencing vendor", (rf".+[._ ]{_PER_LENGTH}",), rf"(.+?)[._ ]{_COUNT}", "counts"),
    Layout("a sequencing vendor", (rf"{_PER_LENGTH}[._ ].+",), rf"{_COUNT}[._ ](.+)", "counts"),
    Layout("a sequencing vendor", (r".+[._ ][fr]pkm",), r"(.+)[._ ]tpm", "tpm"),
    Layout("a sequencing vendor", (r"[fr]pkm[._ ].+",), r"tpm[._ ](.+)", "tpm"),
    Layout("GenomeStudio", (), r"(.+)[.:]AVG_Signal|AVG_Signal[-.](.+)", origin="array"),
    Layout("GenomeStudio", (), r"(.+)[.:]AVG_Beta", "beta", "array"),
    Layout("Agilent", ("FEATURES", "ProbeName"), "gProcessedSignal", "intensity", "array", "ProbeName"),
    Layout("NanoString", (_NANOSTRING,), "Count", "counts", None, "Name"),
    Layout("NanoString", (_NANOSTRING,), "", "counts", None, "(?:probe |gene )?name", _NSOLVER),
    # `header` has joined MAGE-TAB's two rows of headings, as "sample: quantity".
    Layout("MAGE-TAB", (MAGE_TAB,), r"(.+): raw_counts?", "counts"),
    Layout("MAGE-TAB", (MAGE_TAB,), r"(.+): (?:.*[:_])?(?:value|(?:chp)?signal)", origin=None),
    Layout("one sample", (), "value", origin=None),  # as GEO writes, and `header` for HTSeq
    Layout("an array's detection p-values", (_DETECTION,), origin="array", others=_DETECTION),
]
# Numbers that many tools put beside the samples.
FEATURE_NUMBERS = (
    r"index|(?:gene|tx|transcript|exon)?\W?_?(?:chr|chromosome|(?:start|end)(?:.position)?|strand|(?:eff.*)?length)|"
    r"gweight|basemean|log2?.?(?:fc|fold.?change)|(?:adj.?)?[pq].?val(?:ue)?|padj|fdr|probe.?id"
)


def headings_like(pattern: str, header: list[str]) -> Bools:
    compiled = re.compile(pattern, re.IGNORECASE)
    return np.array([bool(pattern and compiled.fullmatch(heading)) for heading in header], dtype=bool)


def find_layout(header: list[str]) -> Layout | None:
    lines = "\n".join(header[:10_000])
    for layout in LAYOUTS:
        patterns = filter(None, [*layout.signature, layout.samples])
        if all(re.search(f"(?im)^(?:{pattern})$", lines) for pattern in patterns):
            return layout
    return None
