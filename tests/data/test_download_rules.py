import os
import subprocess
import sys

import yaml

from exprbench.data.geo.addresses import annotation_candidates, series_candidates
from exprbench.data.locations import local_path
from exprbench.paths import ROOT
from geo_examples import ANNOT, MATRIX, mirrored
from loopback import serving

TABLES = [f"https://files.test/{name}.tsv.gz" for name in ("a", "b", "c", "by_hand")]


def snakemake(folder, target, datasets, mirror, *options):
    config = {"name": "trial", "datasets": datasets, "methods": ["nb"], "mirror": str(mirror)}
    (folder / "trial.yaml").write_text(yaml.safe_dump(config))
    command = [sys.executable, "-m", "snakemake", target, "--snakefile", ROOT / "Snakefile", "--cores", "4"]
    done = subprocess.run(
        [*command, "--configfile", "trial.yaml", *options],
        cwd=folder,
        env=os.environ | {"no_proxy": "*"},
        capture_output=True,
        text=True,
    )
    return done.returncode, done.stdout + done.stderr


def test_downloads_run_two_at_a_time_and_are_then_left_alone(tmp_path):
    label = {"field": "source_name", "positive": "tumour", "negative": "normal tissue"}
    datasets = {f"own{at}": {"expression": url, "label": label} for at, url in enumerate(TABLES)}
    datasets["series"] = {"geo": "GSE1001", "label": label}
    for url in TABLES[:3]:
        mirrored(tmp_path / "mirror", url, "gene\tS1\n")
    mirrored(tmp_path / "mirror", series_candidates("GSE1001", None)[0], MATRIX)
    mirrored(tmp_path / "resources/downloads", TABLES[3], "gene\tS2\n")

    def cache():
        files = (tmp_path / "resources/downloads").rglob("*.gz")
        return {file.name: file.lstat().st_mtime_ns for file in files if file.stat().st_size}

    with serving(tmp_path / "mirror") as server:
        server.delay = 0.5
        status, output = snakemake(tmp_path, "downloads", datasets, server.url)
    assert status == 0, output
    assert server.most_active <= 2
    before = cache()
    assert len(before) == 6 and not (tmp_path / "results/trial/datasets").exists()

    # Another mirror is asked only for the annotation, which the first one lacked.
    mirrored(tmp_path / "other", annotation_candidates("GSE1001", "GPL7")[0], ANNOT)
    status, output = snakemake(tmp_path, "downloads", datasets, tmp_path / "other")
    assert status == 0, output
    assert cache().keys() - before.keys() == {"GPL7.annot.gz", "GSE1001.annotation.gz"}

    # Only a file that the user deleted is fetched again.
    before = cache()
    (tmp_path / "resources/downloads/geo/GSE1001.annotation.gz").resolve().unlink()
    status, output = snakemake(tmp_path, "downloads", datasets, tmp_path / "other", "--forceall")
    assert status == 0, output
    assert {name for name, _ in cache().items() - before.items()} == {
        "GPL7.annot.gz",
        "GSE1001.annotation.gz",
    }
    before = cache()

    datasets["own0"]["expression"] = {"url": TABLES[0], "sha256": "a" * 64}
    status, output = snakemake(tmp_path, "downloads", datasets, tmp_path / "other")
    assert status != 0 and f"{local_path(TABLES[0])} has sha256" in output and "Traceback" not in output
    assert cache() == before
