"""Put the sections together as one page that needs no network."""

from collections.abc import Collection
from importlib import import_module
from pathlib import Path

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from exprbench.report import words
from exprbench.report.figures import OPTIMISTIC, Figures, figure_style
from exprbench.report.run import Run
from exprbench.tables import write_table

# Each is a module in sections/ and a template, with its heading. `build` returns None to be left out.
SECTIONS = [
    ("answer", "The answer"),
    ("unavailable", "Datasets left out"),
    ("published", "Beside the published figures"),
    ("compare", "Compare the methods"),
    ("transfer", "Help from other studies"),
    ("models", "Read the models"),
    ("heat_maps", "See the models' genes"),
    ("discovery", "Functions that carry the signal"),
    ("data", "Check the data"),
    ("checks", "Check the result"),
    ("cite", "Cite"),
]


def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"p": words.p_text, "listed": words.listed, "counted": words.counted}
    templates.globals |= {"MARK": words.MARK, "OPTIMISTIC": OPTIMISTIC}
    return templates


def write_report(run: Run, only: Collection[str] | None = None) -> None:
    """Write report.html and the files that its sections make, or `only` some sections."""
    templates, figures, sections = _templates(), Figures(run.folder), []
    with figure_style():
        for name, heading in SECTIONS:
            if only is None or name in only:
                content = import_module(f"exprbench.report.sections.{name}").build(run, figures)
                if content is not None:
                    body = templates.get_template(f"{name}.html").make_module(content)
                    sections.append({"name": name, "heading": heading, "body": body})
    page = templates.get_template("page.html").render(run=run, sections=sections)
    (run.folder / "report.html").write_text(page, encoding="utf-8")
    captions = pd.DataFrame([(p.file, p.caption) for p in figures.pictures], columns=["file", "caption"])
    (run.folder / "figures").mkdir(exist_ok=True)
    write_table(captions, run.folder / "figures/captions.tsv")
