import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from exprbench.config.dataset import DatasetSettings
from exprbench.data.fetch import fetch_dataset, files_to_fetch, input_files, missing_from_mirror
from exprbench.data.geo.read import read_geo
from exprbench.data.locations import local_path, sha256
from exprbench.errors import InputError, Unreachable
from geo_examples import ANNOT, COUNTS, EMPTY_MATRIX, FAMILY, MATRIX, PLATFORM, mirrored, packed
from loopback import serving

SERIES = "https://ftp.ncbi.nlm.nih.gov/geo/series/GSE1nnn/GSE1001"
FILES = {
    "matrix": (f"{SERIES}/matrix/GSE1001_series_matrix.txt.gz", MATRIX),
    "matrix7": (f"{SERIES}/matrix/GSE1001-GPL7_series_matrix.txt.gz", MATRIX),
    "matrix8": (f"{SERIES}/matrix/GSE1001-GPL8_series_matrix.txt.gz", MATRIX),
    "family": (f"{SERIES}/soft/GSE1001_family.soft.gz", FAMILY),
    "annot": ("https://ftp.ncbi.nlm.nih.gov/geo/platforms/GPLnnn/GPL7/annot/GPL7.annot.gz", ANNOT),
    "platform": (
        "https://www.ncbi.nlm.nih.gov/geo/query/acc.cgi?targ=self&acc=GPL7&form=text&view=data",
        PLATFORM,
    ),
    "counts": (
        "https://www.ncbi.nlm.nih.gov/geo/download/?type=rnaseq_counts&acc=GSE1001&format=file"
        "&file=GSE1001_raw_counts_GRCh38.p13_NCBI.tsv.gz",
        COUNTS,
    ),
}
LINKS = Path("resources/downloads/geo")


class Geo:
    """A copy of some of GEO's files on loopback."""

    def __init__(self, server):
        self.server, self.url = server, server.url

    def offer(self, *names, text=None):
        return [mirrored(self.server.folder, FILES[name][0], text or FILES[name][1]) for name in names]

    def fail(self, name, *faults):
        self.server.faults[FILES[name][0].rpartition("/")[2]] = list(faults)

    def asked(self, name):
        return self.server.requests.count(FILES[name][0].removeprefix("https:/"))

    def study(self, **keys):
        settings = dataset(**keys)
        fetch_dataset(settings, self.url)
        assert not files_to_fetch(settings, self.url)
        files = input_files(settings).items()
        return read_geo(settings, {role[4:]: local_path(file) for role, file in files if "geo_" in role})


def dataset(**keys):
    return DatasetSettings.of({"geo": "GSE1001", **keys})


@pytest.fixture
def geo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr("time.sleep", lambda _: None)
    with serving(tmp_path / "mirror") as server:
        yield Geo(server)


def test_planning_asks_no_server_and_writes_nothing(geo):
    assert list(files_to_fetch(dataset(), geo.url)) == ["geo_series", "geo_annotation"]
    assert missing_from_mirror(dataset(), geo.url) is None
    assert not geo.server.requests and not Path("resources").exists()
    geo.offer("annot")
    assert missing_from_mirror(dataset(), "mirror").name == "GSE1001_series_matrix.txt.gz"
    geo.offer("family")
    assert missing_from_mirror(dataset(), "mirror") is None


def test_planning_imports_no_heavy_library():
    code = "import sys, exprbench.data.fetch; print({'numpy', 'requests'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_threads_fetch_each_file_once(geo):
    geo.offer("matrix", "annot", "family")
    geo.server.delay = 0.02
    datasets = [dataset(series_table="Clinical", platform=platform) for platform in (None, None, "GPL7")]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(fetch_dataset, datasets, [geo.url] * 3))
    assert [geo.asked(name) for name in ("matrix", "annot", "family")] == [1, 1, 1]
    assert not any(files_to_fetch(settings, geo.url) for settings in datasets)


def test_a_deleted_file_is_fetched_again(geo):
    geo.offer("matrix", "annot")
    geo.study()
    (LINKS / "GSE1001.annotation.gz").resolve().unlink()
    assert list(files_to_fetch(dataset(), geo.url)) == ["geo_annotation"]
    assert geo.study().annotation["Gene symbol"]["007"] == "ESR1"
    assert (geo.asked("matrix"), geo.asked("annot")) == (1, 2)


def test_a_missing_annotation_is_sought_again_only_in_another_mirror(geo):
    geo.offer("matrix")
    assert geo.study().annotation is None
    geo.offer("annot")
    assert geo.study().annotation is None
    geo.url = "mirror"
    assert geo.study().annotation is not None


def test_an_empty_annotation_of_unknown_origin_works_offline(geo):
    packed(LINKS / "GSE1001.series.gz", MATRIX)
    (LINKS / "GSE1001.annotation.gz").touch()
    assert not files_to_fetch(dataset(), None) and not files_to_fetch(dataset(), geo.url)


def test_a_platform_without_annot_is_fetched_alone(geo):
    geo.offer("matrix", "platform", "family")
    assert geo.study().annotation["Blast Gene Symbol"]["007"] == "MYC"
    assert not geo.asked("family")


def test_the_family_file_stands_in_for_a_refused_platform(geo):
    geo.offer("matrix")
    geo.fail("platform", *["captcha"] * 10)
    with pytest.raises(Unreachable, match=r"(?s)web page.*GSE1001.annotation.gz"):
        geo.study()
    geo.offer("family")
    assert geo.study().annotation["Gene Symbol"]["007"] == "TP53"


def test_a_passing_fault_never_changes_the_annotation(geo):
    geo.offer("matrix", "annot", "platform")
    geo.fail("annot", *[500] * 5, *[404] * 6)
    for status in ("500", "404"):  # its folder lists the file, so the 404 is not believed
        with pytest.raises(Unreachable, match=status):
            geo.study()
    assert "Gene symbol" in geo.study().annotation and not geo.asked("platform")


def test_the_platforms_are_named_without_the_family_file(geo):
    with pytest.raises(Unreachable, match="add `platform`"):
        geo.study()
    geo.offer("matrix7", "matrix8", "family", "annot")
    geo.server.requests.clear()
    for mirror in (geo.url, "mirror"):
        with pytest.raises(InputError, match=r"several platforms.*(GPL7, GPL8|GPL8, GPL7)"):
            fetch_dataset(dataset(), mirror)
    geo.fail("matrix7", 404)
    assert geo.study(platform="GPL7").platform == "GPL7" and not geo.asked("family")


@pytest.mark.parametrize(("here", "pinned"), [("family", "matrix"), ("matrix", "family")])
@pytest.mark.parametrize("linked", [False, True])
def test_a_pin_holds_whichever_file_came_first(geo, here, pinned, linked):
    geo.offer(here, "annot")
    geo.study(platform="GPL7")
    if not linked:
        (LINKS / "GSE1001-GPL7.series.gz").unlink()
    pin = sha256(*geo.offer(pinned))
    geo.study(platform="GPL7", sha256=pin)
    assert sha256(LINKS / "GSE1001-GPL7.series.gz") == pin


def test_a_wrong_pin_is_an_error_even_offline(geo):
    geo.offer("matrix", "annot")
    geo.study(samples=FILES["annot"][0])
    geo.fail("family", *[500] * 5)
    for wrong in ({"sha256": "0" * 64}, {"samples": {"url": FILES["annot"][0], "sha256": "0" * 64}}):
        assert files_to_fetch(dataset(**wrong), geo.url)
        with pytest.raises(InputError, match="the config expects 0000") as error:
            geo.study(**wrong)
        assert not isinstance(error.value, Unreachable)


def test_rna_seq_takes_ncbis_counts(geo):
    line = "!Sample_platform_id"
    matrix = EMPTY_MATRIX.replace(line, f'!Series_type\t"Other"\n!Sample_type\t"SRA"\t"SRA"\t"SRA"\n{line}')
    geo.offer("matrix", text=matrix)
    assert geo.study(expression="mine.tsv").values.empty and len(geo.server.requests) == 1
    with pytest.raises(
        Unreachable, match=r"dataset:\s+expression: https://files.test/GSE1001_counts.csv.gz$"
    ):
        geo.study()
    geo.offer("counts")
    study = geo.study()
    assert study.values.to_dict() == {"GSM1": {"7157": 10, "4609": 1}, "GSM3": {"7157": 30, "4609": 3}}
    assert (study.declared_values, study.left_out) == ("counts", ("GSM2",))
    assert study.samples["title"].tolist() == ["first", "third µ"] and "1 of the 3" in study.notes[0]
    assert "geo_counts" not in input_files(dataset(expression="mine.tsv"))
    (LINKS / "GSE1001.counts.gz").resolve().unlink()
    assert list(files_to_fetch(dataset(), geo.url)) == ["geo_counts"]


def test_a_sequenced_series_with_values_of_its_own_keeps_them(geo):
    geo.offer("matrix", text=MATRIX.replace("by array", "by high throughput sequencing"))
    assert geo.study().values.shape == (3, 3) and len(geo.server.requests) == 1
