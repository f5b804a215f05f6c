"""What a paper's methods section needs, on the page and as provenance.json."""

import json
from typing import Any

import pandas as pd
import yaml

from exprbench.report.figures import Figures
from exprbench.report.paragraph import methods_paragraph
from exprbench.report.provenance import provenance
from exprbench.report.run import Run
from exprbench.report.views import Table


def build(run: Run, figures: Figures) -> dict[str, Any]:
    record = provenance(run)
    (run.folder / "provenance.json").write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")
    paragraph, references = methods_paragraph(run, record)
    inputs = {"dataset": "Dataset", "role": "Role", "source": "File", "sha256": "SHA-256"}
    return {
        "paragraph": paragraph,
        "references": references,
        "record": record,
        "inputs": Table(pd.DataFrame(record["inputs"], columns=list(inputs)), inputs),
        "config": yaml.safe_dump(record["config"], sort_keys=False, allow_unicode=True),
    }
