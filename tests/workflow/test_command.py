"""The `exprbench` command, and configs that every way in must refuse."""

import resource
import subprocess
import sys

import pytest

from exprbench.cli import commands
from exprbench.paths import ROOT
from workspace import SNAKEMAKE

WAYS = {
    "python": [sys.executable, "-c", "import exprbench; exprbench.run('my.yaml')"],
    "command": [sys.executable, "-c", "from exprbench.cli import main; main()", "-n", "--configfile=my.yaml"],
    "snakemake": [*SNAKEMAKE, "-n", "--configfile=my.yaml"],
    "default config": [*SNAKEMAKE, "-n"],
}


def nested(level):
    """Nine levels, each of which names the one before it ten times."""
    return "".join(f"k{n + 1}: &k{n + 1} {level([f'*k{n}'] * 10)}\n" for n in range(9))


TOO_LARGE = {
    "lists": nested(lambda aliases: f"[{', '.join(aliases)}]"),
    "blocks": nested(lambda aliases: f"{{{', '.join(f'x{at}: {each}' for at, each in enumerate(aliases))}}}"),
    "merges": nested(lambda aliases: f"{{<<: [{', '.join(aliases)}]}}"),
    "grid": f"methods: [{{method: plr, grid: {{a: &ten {list(range(10))}, b: *ten, c: *ten, d: *ten}}}}]",
}


def limit_resources():
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))


# Snakemake itself writes out the blocks of a --configfile, before any of our code runs.
@pytest.mark.parametrize(
    ("way", "kind"),
    [
        *(("python", kind) for kind in TOO_LARGE),
        *(("command", kind) for kind in TOO_LARGE),
        ("snakemake", "lists"),
        ("snakemake", "grid"),
        ("default config", "blocks"),
    ],
)
def test_an_enormous_config_is_refused_at_a_stated_limit(way, kind, tmp_path):
    start = "datasets: {a: {geo: GSE1, label: none}}\nmirror: .\n" + "k0: &k0 {a: 1}\n" * (kind != "grid")
    (tmp_path / "config").mkdir()
    for name in ("my.yaml", "config/config.yaml"):
        (tmp_path / name).write_text(start + TOO_LARGE[kind])
    done = subprocess.run(WAYS[way], cwd=tmp_path, capture_output=True, text=True, preexec_fn=limit_resources)
    assert done.returncode == 1
    assert ("the limit is 1,000" if kind == "grid" else "limit of 200,000 values") in done.stderr
    assert way == "python" or "Traceback" not in done.stderr


def test_init_keeps_an_edited_config(tmp_path):
    commands(["init", str(tmp_path)], standalone_mode=False)
    assert (tmp_path / "config/config.yaml").read_text() == (ROOT / "config/config.yaml").read_text()
    assert (tmp_path / "workflow/profiles/slurm/config.yaml").is_file()
    (tmp_path / "config/config.yaml").write_text("name: mine")
    commands(["init", str(tmp_path)], standalone_mode=False)
    assert (tmp_path / "config/config.yaml").read_text() == "name: mine"
