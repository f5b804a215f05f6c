"""Tables in the layouts of real tools, a file for each sample, and columns that are no samples."""
# ruff: noqa: E501

import gzip
import io
import re
import tarfile
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from exprbench.data.load import load_dataset
from exprbench.errors import InputError

RANDOM = np.random.default_rng(2).uniform(size=(60, 12))


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(expression, **keys):
    return load_dataset("d", {"expression": expression, "label": "none", **keys})


def assert_read(study, counts):
    measured = ~study.features["control"].to_numpy()
    assert study.samples.index.tolist() == counts.columns.tolist()
    assert study.features["gene"][measured].tolist() == counts.index.tolist()
    np.testing.assert_array_equal(study.values[:, measured], counts.T)


def beside(counts, own, other, values=RANDOM):
    second = pd.DataFrame(values, counts.index, counts.columns.map(other.format))
    return pd.concat([counts.rename(columns=own.format), second], axis=1)


# The name of a sample's file, its first lines, a gene's line and its last lines.
ONE_SAMPLE = {
    "old HTSeq": ("{}.htseq.txt", "", "{gene}\t{n}", "no_feature\t9\nalignment_not_unique\t7\n"),
    "HTSeq with names": ("{}_counts.tsv", "", "{gene}\t{gene}\t{n}", "__no_feature\t\t9\n"),
    "featureCounts": ("{}.txt", "# Program\nGeneid\tChr\tStart\tEnd\tStrand\tLength\ta.bam\n", "{gene}\t1;1\t5;8\t7;9\t+;+\t9\t{n}", ""),
    "STAR": ("{}_ReadsPerGene.out.tab", "N_unmapped\t5\t5\t5\nN_noFeature\t5\t9999999\t5\n", "{gene}\t1\t2\t{n}", ""),
    "Salmon": ("{}/quant.sf", "Name\tLength\tEffectiveLength\tTPM\tNumReads\n", "{gene}\t9\t8.5\t1.5\t{n}", ""),
    "kallisto": ("{}/abundance.tsv", "target_id\tlength\teff_length\test_counts\ttpm\n", "{gene}\t9\t8\t{n}\t2.5", ""),
    "RCC": ("{}.RCC", "<Header>\nFileVersion,1.7\n</Header>\n\n<Code_Summary>\nCodeClass,Name,Accession,Count\n", "Endogenous,{gene},NM_1,{n}", "Positive,Spike,ERCC_1,9\n</Code_Summary>\n\n<Messages>\n"),
    "Agilent": ("{}.txt", "TYPE\ttext\ttext\ttext\ttext\nFEPARAMS\ta\tb\tc\td\n*\nFEATURES\tRow\tControlType\tProbeName\tgProcessedSignal\n", "DATA\t1\t0\t{gene}\t{n}", "DATA\t1\t-1\tblank\t3\n"),
    "lengths and counts": ("{}.csv", "Symbol,GeneLength,Count\n", "{gene},900,{n}", ""),
}  # fmt: skip


def sample_files(counts, tool):
    name, head, line, tail = ONE_SAMPLE[tool]
    for sample, own in counts.items():
        yield (
            name.format(sample),
            head + "".join(line.format(gene=g, n=n) + "\n" for g, n in own.items()) + tail,
        )


@pytest.mark.parametrize("tool", ONE_SAMPLE)
def test_a_folder_with_a_file_for_each_sample(counts, tool):
    counts = counts.iloc[:, :3]
    for name, text in sample_files(counts, tool):
        Path("run", name).parent.mkdir(parents=True, exist_ok=True)
        Path("run", name).write_text(text)
    Path("run/samples.csv").write_text("id,kind\nP-3,a\nP-2,b\nP-1,c\n")
    study = read("run", samples="run/samples.csv")
    assert_read(study, counts)
    assert study.fields["kind"].tolist() == ["c", "b", "a"]
    assert len(study.record.facts["files"]) == 4


def test_another_quantity_can_be_chosen(counts):
    TABLES["counts and FPKM"](counts).to_csv("x.csv")
    with pytest.raises(InputError, match="the counts were taken"):
        read("x.csv", values="fpkm")
    pd.Series(counts.columns + "_fpkm", name="id").to_csv("s.csv", index=False)
    by_table = read("x.csv", samples="s.csv", unmatched="drop", values="fpkm")
    for study in (by_table, read({"path": "x.csv", "columns": "*_fpkm"}, values="fpkm")):
        assert study.values == pytest.approx(RANDOM.T)


def test_archives_are_read_in_place(counts):
    with tarfile.open("GSE1_RAW.tar", "w") as tar, zipfile.ZipFile("x.zip", "w") as zipped:
        for name, text in sample_files(counts, "old HTSeq"):
            member, packed = tarfile.TarInfo(f"../{name}.gz"), gzip.compress(text.encode())
            member.size = len(packed)
            tar.addfile(member, io.BytesIO(packed))
            zipped.writestr(name, text)
        zipped.writestr("README", "Our counts")
    assert_read(read("GSE1_RAW.tar"), counts)
    assert_read(read({"path": "x.zip", "member": "*.txt"}), counts)
    assert not list(Path("..").glob("P-*"))


def test_files_with_other_features_are_refused(counts):
    counts["P-1"].to_csv("a.csv")
    counts["P-2"][::-1].to_csv("b.csv")
    assert read("*.csv").values.tolist() == counts.T[:2].to_numpy().tolist()
    counts["P-3"][1:].to_csv("c.csv")
    with pytest.raises(InputError, match=r"c.csv: its features differ from those of a.csv"):
        read("*.csv")


def test_transcripts_are_summed_to_genes(counts):
    ids = [f"ENST{n:011}" for n in range(120)]
    pd.concat([counts // 3, counts - counts // 3]).set_axis([f"{name}.2" for name in ids]).to_csv("x.csv")
    pd.Series([*counts.index] * 2, ids).to_csv("tx2gene.csv", header=False)
    assert_read(read("x.csv", annotation="tx2gene.csv"), counts)
    assert len(read("x.csv", annotation="tx2gene.csv", values="log").features) == 120


TABLES = {
    "counts and FPKM": lambda m: beside(m, "{}_count", "{}_fpkm").assign(gene_start=5, gene_length=900),
    "prefixes": lambda m: beside(m, "read_count_{}", "tpm_{}"),
    "GenomeStudio": lambda m: beside(m, "{}.AVG_Signal", "{}.BEAD_STDERR"),
    "p-values under one heading": lambda m: beside(m, "{}", "Detection Pval"),
    "edgeR": lambda m: m.assign(logFC=-1.5, logCPM=2.5, F=3.5, PValue=0.5),
    "nf-core": lambda m: m.assign(gene_name=m.index).set_axis([f"ENSG{n:011}" for n in range(60)]),
}


@pytest.mark.parametrize("layout", TABLES)
def test_known_tables(counts, layout):
    TABLES[layout](counts).to_csv("x.csv")
    assert_read(read("x.csv"), counts)


@pytest.mark.parametrize(
    "table",
    [
        lambda m: beside(m, "{}.raw", "{}.scaled", m.to_numpy() * 0.937),
        lambda m: beside(m, "{}", "{}_flag"),
        lambda m: beside(m, "{}_RPKM", "{}_CPM", m.to_numpy()),
        lambda m: m.assign(odd_mean=m.iloc[:, ::2].mean(axis=1), even_mean=m.iloc[:, 1::2].mean(axis=1)),
        lambda m: m.assign(GC=RANDOM[:, 0], Width=(RANDOM[:, 1] * 3000).round()),
    ],
)
def test_other_columns_stop_the_run_with_a_line_to_paste(counts, table):
    table(counts).to_csv("x.csv")
    with pytest.raises(InputError) as error:
        read("x.csv")
    line = re.search(r"`(expression: .*?)`", str(error.value))[1].replace("...", "x.csv")
    assert_read(read(**yaml.safe_load(line)), counts)


def test_a_sample_table_settles_which_columns_are_samples(counts):
    counts.assign(GC=RANDOM[:, 0]).to_csv("x.csv")
    pd.DataFrame({"id": counts.columns, "kind": "a"}).to_csv("s.csv", index=False)
    assert_read(read("x.csv", samples="s.csv"), counts)
    counts.assign(late=(counts["P-1"] * (0.5 + RANDOM[:, 0])).round()).to_csv("x.csv")
    with pytest.raises(InputError, match="no row for the matrix's 'late'"):
        read("x.csv", samples="s.csv")


def test_paired_samples_are_not_two_sets_of_columns(counts):
    counts.columns = [f"P{n}_{tissue}" for n in range(6) for tissue in ("normal", "tumour")]
    (counts * ([1, 3] * 6)).to_csv("x.csv")
    assert len(read("x.csv").samples) == 12
