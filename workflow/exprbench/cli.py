"""The `exprbench` command: Snakemake on the installed workflow, and `exprbench init DIR`."""

import shutil
import sys
from pathlib import Path

from exprbench.paths import ROOT

_EDITABLE = ("config", "workflow/profiles/slurm")


def init(folder: Path) -> None:
    """Copy the configs and the SLURM profile, leaving alone any file that is there already."""
    for source in sorted(path for part in _EDITABLE for path in (ROOT / part).rglob("*") if path.is_file()):
        target = folder / source.relative_to(ROOT)
        if target.exists():
            print(f"Kept  {target}")
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
            print(f"Wrote {target}")
    print(f"Edit {folder / 'config/config.yaml'}, then run `exprbench --cores N` in {folder}.")


def main() -> None:
    match sys.argv[1:]:
        case ["init", folder] if not folder.startswith("-"):
            try:
                init(Path(folder))
            except OSError as error:
                sys.exit(f"exprbench: cannot write to {folder}: {error.strerror}.")
        case ["init", *_]:
            sys.exit("usage: exprbench init DIR")
        case arguments:
            from snakemake.cli import main as snakemake

            snakemake([f"--snakefile={ROOT / 'Snakefile'}", *arguments])
