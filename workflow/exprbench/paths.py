"""Where the workflow and the bundled data are, in a checkout and in an installed wheel."""

import sys
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parents[1]
RESOURCES = ROOT / "resources"


def find_modules_here() -> None:
    """Let a user's classifier be imported from the working directory, without hiding any installed module."""
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
