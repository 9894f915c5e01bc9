"""Puts the workflow inside the wheel's package, laid out as in the checkout."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

WORKFLOW = "Snakefile", "rules/*", "workflow_scripts/*.py", "config/*.*", "envs/*", "profiles/*/*"


class BundleWorkflow(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # That finds the workflow in the checkout.
            return
        for path in (path for pattern in WORKFLOW for path in Path(self.root).glob(pattern)):
            build_data["force_include"][str(path)] = (
                f"spkgdiag/bundled/{path.relative_to(self.root)}"
            )
