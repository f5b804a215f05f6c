from exprbench.ontology.gaf import read_gaf


def test_complexes_and_transcripts_are_not_genes(tmp_path):
    rows = [
        ("UniProtKB", "TP53", "protein"),
        ("ComplexPortal", "p53-mdm2_human", "protein_complex"),
        ("RNAcentral", "URS000039ED8D_9606", "miRNA"),
    ]
    lines = (
        f"{database}\t1\t{symbol}\tenables\tGO:1\tPMID:1\tIDA\t\tF\t\t\t{kind}\ttaxon:9606\t\t\t\t\n"
        for database, symbol, kind in rows
    )
    (tmp_path / "HUMAN-uniprot.gaf").write_text("!gaf-version: 2.2\n" + "".join(lines))
    assert read_gaf(tmp_path / "HUMAN-uniprot.gaf") == {"GO:1": ["TP53"]}
