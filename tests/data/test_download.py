import gzip
import hashlib
import socket
from pathlib import Path

import pytest

from exprbench.data import download as module
from exprbench.data.download import NotFound, download
from exprbench.data.geo.addresses import annotation_candidates, series_candidates
from exprbench.data.geo.fetch import fetch_annotation, fetch_series
from exprbench.data.locations import local_path
from exprbench.errors import InputError
from geo_examples import ANNOT, EMPTY_MATRIX, FAMILY, MATRIX, mirrored
from loopback import serving

NAME = "GSE1001_series_matrix.txt.gz"
URL = f"https://files.test/geo/{NAME}"


@pytest.fixture(autouse=True)
def waits(tmp_path, monkeypatch):
    """Work in an empty folder, and record the waits between attempts without sleeping."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "*")
    recorded = []
    monkeypatch.setattr("time.sleep", recorded.append)
    return recorded


@pytest.fixture
def server(tmp_path):
    with serving(tmp_path / "mirror") as running:
        running.body = mirrored(running.folder, URL, MATRIX).read_bytes()
        yield running


def cached():
    return [path for path in Path("resources").rglob("*") if path.is_file()]


def test_a_file_is_fetched_once(server):
    ref = {"url": URL, "sha256": hashlib.sha256(server.body).hexdigest()}
    assert download(ref, server.url).read_bytes() == download(ref, server.url).read_bytes() == server.body
    assert server.requests == [f"/files.test/geo/{NAME}"]
    assert cached() == [Path(local_path(URL))]


@pytest.mark.parametrize("fault", [403, 429, 500, "cut stream", "cut file", "captcha"])
def test_a_passing_fault_is_retried_and_a_lasting_one_caches_nothing(server, waits, fault):
    server.faults[NAME] = [fault] * 7
    with pytest.raises(InputError) as error:
        download(URL, server.url)
    assert URL in str(error.value) and local_path(URL) in str(error.value)
    assert waits == [1, 2, 4, 8] and not cached()
    assert download(URL, server.url).read_bytes() == server.body


def test_retry_after_is_honoured_within_reason(server, waits):
    server.faults[NAME] = [(429, b"", {"Retry-After": 70}), (503, b"", {"Retry-After": 3600})]
    with pytest.raises(InputError, match="asks to wait 3600 s"):
        download(URL, server.url)
    assert waits == [70]


def test_not_found_is_final(server):
    with pytest.raises(NotFound, match="404"):
        download("https://files.test/none.tsv", server.url)
    assert len(server.requests) == 1


def test_a_silent_server_is_given_up_before_the_attempts_run_out(server, monkeypatch):
    for name, seconds in {"FIRST_WAIT": 0, "READ_TIMEOUT": 0.2, "LONGEST_SILENCE": 0.5}.items():
        monkeypatch.setattr(module, name, seconds)
    server.faults[NAME] = ["silence"] * 5
    with pytest.raises(InputError, match="did not answer in time"):
        download(URL, server.url)
    assert len(server.requests) <= 2


def test_an_unreachable_server_is_named_without_its_password():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{closed.getsockname()[1]}/a.tsv"
        with pytest.raises(InputError, match=f"https://{place}: the server cannot be reached") as error:
            download(f"https://me:secret@{place}")
    assert "secret" not in str(error.value)


def test_a_wrong_sum_is_refused_before_and_after_caching(server):
    ref = {"url": URL, "sha256": "0" * 64}
    with pytest.raises(InputError, match="not kept"):
        download(ref, server.url)
    assert not cached()
    download(URL, server.url)
    with pytest.raises(InputError, match="to download it again"):
        download(ref, server.url)
    assert cached()


def test_content_encoding_is_undone_except_for_gzip_files(server):
    server.faults[NAME] = [(200, server.body, {"Content-Encoding": "gzip"})]
    server.faults["a.tsv"] = [(200, gzip.compress(b"a\tb\n"), {"Content-Encoding": "gzip"})]
    assert download(URL, server.url).read_bytes() == server.body
    assert download("https://files.test/a.tsv", server.url).read_bytes() == b"a\tb\n"


def test_a_mirror_may_redirect_only_to_itself(server):
    with serving(server.folder) as other:
        server.faults[NAME] = [(302, b"", {"Location": f"{other.url}/files.test/geo/{NAME}"})]
        with pytest.raises(InputError, match="away from the mirror"):
            download(URL, server.url)
        assert not other.requests
    server.faults["old.gz"] = [(302, b"", {"Location": f"/files.test/geo/{NAME}"})]
    assert download("https://files.test/old.gz", server.url).read_bytes() == server.body


@pytest.mark.parametrize(
    ("name", "content", "fault"),
    [
        ("a.tsv", b"", "empty"),
        ("a.tsv", b"<html>Sign in</html>", "web page"),
        ("a.tsv", b"version https://git-lfs.github.com/spec/v1\n", "LFS"),
        ("a.tsv.gz", b"Too many requests", "not a gzip"),
        ("a.xlsx", b"PK\x03\x04", "archive"),
        ("go.obo", b"Not found", "does not start"),
        (NAME, gzip.compress(MATRIX[:-30].encode(), mtime=0), "end marker"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_content_in_a_mirror_folder(name, content, fault):
    Path("mirror/files.test").mkdir(parents=True)
    Path("mirror/files.test", name).write_bytes(content)
    with pytest.raises(InputError, match=fault):
        download(f"https://files.test/{name}", "mirror")
    assert not cached()


def test_a_mirror_folder_is_never_left():
    Path("mirror/files.test").mkdir(parents=True)
    Path("mirror/files.test/a b.tsv").write_text("inside")
    Path("outside.tsv").write_text("outside")
    assert download("https://files.test/a%20b.tsv", "mirror").read_text() == "inside"
    with pytest.raises(NotFound):
        download("https://files.test/../../outside.tsv", "mirror")
    with pytest.raises(InputError, match="no folder mirrror"):
        download(URL, "mirrror")


def test_geo_addresses():
    root = "https://ftp.ncbi.nlm.nih.gov/geo"
    assert series_candidates("GSE6919", "GPL8300") == [
        f"{root}/series/GSE6nnn/GSE6919/matrix/GSE6919-GPL8300_series_matrix.txt.gz",
        f"{root}/series/GSE6nnn/GSE6919/matrix/GSE6919_series_matrix.txt.gz",
        f"{root}/series/GSE6nnn/GSE6919/soft/GSE6919_family.soft.gz",
    ]
    assert series_candidates("GDS507", None) == [f"{root}/datasets/GDSnnn/GDS507/soft/GDS507.soft.gz"]
    assert annotation_candidates("GDS507", "GPL96") == [f"{root}/platforms/GPLnnn/GPL96/annot/GPL96.annot.gz"]


def test_geo_falls_back_only_when_a_file_does_not_exist(server):
    annot, family = annotation_candidates("GSE1001", "GPL7")
    series, annotation = Path("links/series"), Path("links/annotation")
    with pytest.raises(InputError, match="add `platform`"):
        fetch_series("GSE1001", series, server.url)
    mirrored(server.folder, family, FAMILY)
    mirrored(server.folder, annot, ANNOT)
    fetch_series("GSE1001-GPL7", series, server.url)
    assert series.samefile(local_path(family))

    server.faults["GPL7.annot.gz"] = [500] * 5
    with pytest.raises(InputError, match=r"(?s)500.*links/annotation"):
        fetch_annotation("GSE1001-GPL7", series, annotation, server.url)
    fetch_annotation("GSE1001-GPL7", series, annotation, server.url)
    assert annotation.samefile(local_path(annot))

    server.requests.clear()
    fetch_series("GSE1001-GPL8", Path("links/other"), server.url)
    assert not server.requests


def test_no_annotation_is_sought_for_sequencing(server):
    series = mirrored(Path(), "series", EMPTY_MATRIX)
    fetch_annotation("GSE1001", series, Path("annotation"), server.url)
    assert not server.requests and Path("annotation").read_bytes() == b""


def test_real_files_pass_the_checks(shared):
    with serving(shared / "mirror") as server:
        for line in (shared / "mirror/SHA256SUMS").read_text().splitlines():
            digest, name = line.split(maxsplit=1)
            name = name.removeprefix("./")
            if "GSE781" not in name:
                server.faults[Path(name).name] = [429, "cut stream"]
                assert download({"url": f"https://{name}", "sha256": digest}, server.url).is_file()
