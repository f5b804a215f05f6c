import gzip
import hashlib
import socket
from pathlib import Path

import pytest

from exprbench.config.files import FileSettings
from exprbench.data import download as module
from exprbench.data.download import NotFound, download
from exprbench.data.locations import local_path
from exprbench.errors import InputError
from geo_examples import MATRIX, mirrored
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
    ref = FileSettings(url=URL, sha256=hashlib.sha256(server.body).hexdigest())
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
    ref = FileSettings(url=URL, sha256="0" * 64)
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


@pytest.mark.parametrize("url", ["https://files.test/a.tsv.gz", "https://files.test/a.tsv"])
def test_a_cut_download_goes_on_and_progress_is_no_failure(server, url):
    whole = mirrored(server.folder, url, str(list(range(3000)))).read_bytes()
    server.resumes, server.faults[Path(url).name] = True, ["cut stream"] * 8
    assert download(url, server.url).read_bytes() == whole
    assert (len(server.requests), server.bytes_sent) == (9, len(whole))


def test_a_file_revised_between_attempts_is_not_spliced(server, monkeypatch):
    file = server.folder / "files.test/a.tsv"
    file.write_text("old " * 100)
    monkeypatch.setattr("time.sleep", lambda _: file.write_text("new " * 100))
    server.resumes, server.faults["a.tsv"] = True, ["cut stream"]
    assert download("https://files.test/a.tsv", server.url).read_text() == "new " * 100


def test_a_name_in_the_query_is_kept_and_checked(server):
    url = "https://files.test/download/?acc=1&file=a.tsv.gz"
    server.faults["?acc=1&file=a.tsv.gz"] = [(200, b"Too many requests"), (200, server.body)]
    path = download(url, server.url)
    assert path.name.endswith("-a.tsv.gz") and path.read_bytes() == server.body
    nameless = path.rename(str(path).removesuffix("a.tsv.gz"))
    assert download(url, server.url) == nameless and len(server.requests) == 2
    Path("resources/downloads").rename("copy")
    assert download(url, "copy").read_bytes() == server.body


def test_real_files_pass_the_checks(shared):
    with serving(shared / "mirror") as server:
        for line in (shared / "mirror/SHA256SUMS").read_text().splitlines():
            digest, name = line.split(maxsplit=1)
            name = name.removeprefix("./")
            if "GSE781" not in name:
                server.faults[Path(name).name] = [429, "cut stream"]
                assert download(FileSettings(url=f"https://{name}", sha256=digest), server.url).is_file()
