"""Hatchling hook: put the sample data, the Java, the kernels and the jar in the package."""

import shutil
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ResourcesHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name != "wheel":
            return
        sys.path.insert(0, self.root)
        from pyweka_lpdisc.bridge.compiler import build_jar, find_javac
        from scripts.build_kernels import build_kernels
        from scripts.java_options import write_options

        root = Path(self.root)
        resources = root / "pyweka_lpdisc" / "resources"
        shutil.rmtree(resources, ignore_errors=True)
        for folder in ("arff_data", "java"):
            shutil.copytree(root / folder, resources / folder)
        shutil.copy(root / "LICENSE", resources)
        write_options(resources / "java")
        build_kernels()
        if javac := find_javac():
            build_jar(javac, resources / "java", resources / "lpdisc.jar")
