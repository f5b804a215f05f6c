from workspace import Workspace

RNA = "Trizol isolation of total RNA from"


def test_two_geo_series_run_from_a_mirror_to_the_report(shared, tmp_path):
    space = Workspace(tmp_path, datasets=(), methods=["rl", "plr"], mirror=str(shared / "mirror"))
    space.config["datasets"] = {
        "kidney": {
            "geo": "GSE781",
            "platform": "GPL96",
            "label": {
                "field": "source_name",
                "positive": f"{RNA} Renal Clear Cell Carcinoma tissue",
                "negative": f"{RNA} normal tissue adjacent to Renal Cell Carcinoma",
            },
        },
        "liver": {
            "geo": "GSE14520",
            "platform": "GPL571",
            "annotation": str(shared / "geo-extras/probe_maps/GPL96_affy_hg_u133a.csv"),
            "label": {
                "field": "tissue",
                "positive": "Liver Tumor Tissue",
                "negative": "Liver Non-Tumor Tissue",
            },
            "keep": {"tissue": ["Liver Tumor Tissue", "Liver Non-Tumor Tissue"]},
            "group": "individual",
        },
    }
    space.run_here().save(space.results)
    assert space.table("predictions").groupby("dataset")["sample"].nunique().tolist() == [17, 41]
    assert (space.table("auc").query("method == 'plr'")["auc"] > 0.9).all()
    assert not space.table("rules")["rule"].str.contains("_at").any()
    assert "There is a signal" in (space.results / "report.html").read_text()
