import hashlib
from pathlib import Path

import pytest

from exprbench.config.files import FileSettings
from exprbench.data.locations import DOWNLOADS, local_path, verify
from exprbench.errors import InputError


def test_each_form_of_reference():
    assert (
        local_path("data/a b.tsv") == local_path(FileSettings(path="data/a b.tsv", sheet=2)) == "data/a b.tsv"
    )
    assert (
        local_path(FileSettings(url="https://Files.test/a/b.tsv#top"))
        == "resources/downloads/files.test/a/b.tsv"
    )
    assert Path(local_path("bundled:example/gse1992.samples.tsv")).is_file()


def test_odd_addresses_stay_apart_inside_the_cache_and_keep_their_suffix():
    tails = ["a.tsv", "a.tsv?v=1", "a.tsv?v=2", "a%20b.tsv", "a_b.tsv", "{a}.tsv", "x" * 400 + ".tsv"]
    tails += ["../../a.tsv", "%2e%2e/a.tsv", "..%2fa.tsv"]
    paths = [Path(local_path(f"https://files.test/{tail}")) for tail in tails]
    assert len(set(paths)) == len(tails)
    for path in paths:
        assert path.resolve().is_relative_to(Path(DOWNLOADS, "files.test").resolve())
        assert path.suffix == ".tsv" and len(path.name) < 255 and not set("{} ?") & set(str(path))


def test_a_password_stays_out_of_the_path():
    assert local_path("https://me:secret@files.test/a.tsv") == local_path("https://files.test/a.tsv")


@pytest.mark.parametrize("ref", ["ftp://files.test/a", "http://files.test/a", "https:///a"])
def test_unusable_references(ref):
    with pytest.raises(InputError, match="https://HOST/PATH"):
        local_path(ref)


def test_verify(tmp_path):
    file = tmp_path / "a.tsv"
    with pytest.raises(InputError, match="no file"):
        verify(str(file))
    file.write_bytes(b"a")
    digest = hashlib.sha256(b"a").hexdigest()
    assert verify(str(file)) == verify(FileSettings(path=str(file), sha256=digest.upper())) == digest
    with pytest.raises(InputError, match=digest):
        verify(FileSettings(path=str(file), sha256="0" * 64))
