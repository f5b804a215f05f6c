"""What a reader of the verdict should also know: groups, batches, and what was left out."""

from collections.abc import Iterator

from exprbench.errors import OK
from exprbench.prose import MARK, counted, some
from exprbench.summary.answers import names_in
from exprbench.summary.tables import Tables


def _groups(tables: Tables) -> Iterator[str]:
    for row in tables["data_checks"].query("groups_found > 0").itertuples():
        reasons = [f"share a value of {some(names_in(row.group_fields))}"] if row.group_fields else []
        reasons += ["are as alike as replicates"] if row.unnamed_groups else []
        yield (
            f"{row.dataset}: samples that {' or '.join(reasons)} seem to come from one patient, so "
            f"{counted(row.groups_found, 'group')} of them stayed whole in every fold and test. "
            "To overrule that, set the dataset's `group` to a field or to `none`."
        )


def _batches(tables: Tables) -> Iterator[str]:
    signal = tables["signal"].query("not optimistic")
    for row in signal.itertuples():
        if row.finding == "confounded":
            yield (
                f"{row.dataset}: within the batches of {some(names_in(row.confounded_by))} no signal was "
                "shown, so they may be all that a method learns. If they are not technical, set the "
                "dataset's `batch` to `none`."
            )
        elif row.linked_batch_fields:
            yield (
                f"{row.dataset}: the batches in {some(names_in(row.linked_batch_fields))} follow the class. "
                "The signal was tested within them, but the AUCs may owe something to them."
            )
        if row.linked_fields and row.finding == "signal":
            yield (
                f"{row.dataset}: these fields also follow the class: {some(names_in(row.linked_fields))}. "
                "If one is technical, name it under `batch`."
            )
    if unchecked := list(signal.query("finding == 'signal' and batch_fields == ''")["dataset"]):
        yield f"{some(unchecked)}: no batch field is known, so batches went unchecked."


def _omissions(tables: Tables) -> Iterator[str]:
    if missing := list(tables["unavailable"]["dataset"]):
        yield f"Left out because they could not be had: {some(missing)}."
    if noted := list(tables["data_checks"].query("notes != ''")["dataset"]):
        yield f'{some(noted)}: see the notes under "Check the data" in the report.'
    if n_optimistic := tables.fitted["optimistic"].sum():
        yield (
            f"Optimistic results ({n_optimistic} of {len(tables.fitted)}, marked {MARK}) play no part in "
            "this answer. They follow a published protocol that can let test labels in, or use genes that "
            "were chosen with all labels."
        )
    for row in tables["gene_lists"].query("n_unmeasured > 0").itertuples():
        yield f"{row.dataset} does not measure these genes of {row.method}: {some(names_in(row.unmeasured))}."
    aucs = tables["auc"]
    lacking = aucs[aucs["status"] != OK].groupby(["status", "method"], sort=False)["dataset"].agg(some)
    for (status, datasets), rows in lacking.reset_index().groupby(["status", "dataset"], sort=False):
        yield f"{datasets}: no result for {some(rows['method'])} ({status.rstrip('.')})."


def cautions(tables: Tables) -> Iterator[str]:
    for topic in (_groups, _batches, _omissions):
        yield from topic(tables)
