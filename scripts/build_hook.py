"""Hatchling hook: put the sample data, the Java, the kernels and the jar in the package."""

import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ResourcesHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name != "wheel":
            return
        sys.path.insert(0, self.root)
        from pyweka_lpdisc.machine import processor_levels
        from pyweka_lpdisc.weka.installed_java import find_javac
        from pyweka_lpdisc.weka.jars import build_jar
        from scripts.java_options import write_options
        from scripts.kernels import build_kernels
        from scripts.platforms import this_platform

        root = Path(self.root)
        resources = root / "pyweka_lpdisc" / "resources"
        shutil.rmtree(resources, ignore_errors=True)
        for folder in ("arff_data", "java"):
            shutil.copytree(root / folder, resources / folder)
        shutil.copy(root / "LICENSE", resources)
        write_options(resources / "java")
        # A wheel may go to another processor. An editable install stays on this one.
        levels = processor_levels()[-1:] if version == "editable" else processor_levels()
        with ThreadPoolExecutor() as pool:
            kernels = pool.submit(build_kernels, levels, resources / "kernels")
            if javac := find_javac():
                build_jar(javac, resources / "java", resources / "lpdisc.jar")
            kernels.result()

        # The libraries do not use Python's C interface, so one wheel serves every Python.
        build_data["tag"] = f"py3-none-{this_platform().tag}"
        build_data["pure_python"] = False
