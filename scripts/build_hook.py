"""Hatchling hook: put arff_data/ and java/ in the package, and the jar if there is a JDK."""

import runpy
import shutil
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ResourcesHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name != "wheel":
            return
        root = Path(self.root)
        resources = root / "pyweka_lpdisc" / "resources"
        shutil.rmtree(resources, ignore_errors=True)
        for folder in ("arff_data", "java"):
            shutil.copytree(root / folder, resources / folder)
        shutil.copy(root / "LICENSE", resources)
        compiler = runpy.run_path(str(root / "pyweka_lpdisc" / "bridge" / "compiler.py"))
        if javac := compiler["find_javac"]():
            compiler["build_jar"](javac, root / "java", resources / "lpdisc.jar")
