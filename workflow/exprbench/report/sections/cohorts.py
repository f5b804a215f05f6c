"""Tests of locked models on other cohorts."""

from typing import Any

from exprbench.report.figures import Figures
from exprbench.summary.summarise import Summary


def build(summary: Summary, figures: Figures) -> dict[str, Any] | None:
    return None
