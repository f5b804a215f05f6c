"""What a paper's methods section needs."""

from typing import Any

import pandas as pd
import yaml

from exprbench.report.figures import Figures
from exprbench.report.html_tables import Columns, Table
from exprbench.report.paragraph import methods_paragraph
from exprbench.summary.summarise import Summary


def build(summary: Summary, figures: Figures) -> dict[str, Any]:
    record = summary.provenance
    paragraph, references = methods_paragraph(summary, record)
    inputs: Columns = {"dataset": "Dataset", "role": "Role", "source": "File", "sha256": "SHA-256"}
    credits: Columns = {"dataset": "Dataset", "credit": "Credit", "licence": "Licence", "caveats": "Caveats"}
    return {
        "paragraph": paragraph,
        "references": references,
        "credits": Table(pd.DataFrame(record["credits"], columns=list(credits)), credits, hide_empty=True),
        "record": record,
        "inputs": Table(pd.DataFrame(record["inputs"], columns=list(inputs)), inputs),
        "config": yaml.safe_dump(record["config"], sort_keys=False, allow_unicode=True),
    }
