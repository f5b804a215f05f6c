"""Put the workflow and the bundled data inside a wheel. An editable install reads them in place."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_FOLDERS = ("config", "envs", "profiles")
_WORKFLOW = ("Snakefile", "profiles", "report", "rules", "schemas")


class BundleHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        scripts = (f"scripts/{path.name}" for path in Path(self.root, "scripts").glob("*.py"))
        workflow = (f"workflow/{part}" for part in _WORKFLOW)
        resources = {f"resources/{path.name}" for path in Path(self.root, "resources").iterdir()}
        for path in (
            "Snakefile",
            *sorted(resources - {"resources/downloads"}),
            *_FOLDERS,
            *workflow,
            *scripts,
        ):
            build_data["force_include"][path] = f"exprbench/bundle/{path}"
