"""Hatchling hook: compile java/ into a jar, and put it in the package with arff_data/."""

import importlib.metadata
import shutil
import subprocess
import tempfile
import zipfile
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
        shutil.copytree(root / "arff_data", resources / "arff_data")
        build_jar(root / "java", resources / "lpdisc.jar")


def build_jar(sources: Path, jar: Path) -> None:
    javac = shutil.which("javac")
    if javac is None:
        raise RuntimeError(
            "Building pyweka-lpdisc needs a JDK, 11 or later, with javac on the PATH. "
            "On Debian or Ubuntu: sudo apt-get install default-jdk-headless"
        )
    wrapper = importlib.metadata.distribution("python-weka-wrapper3")
    weka_jar = str(wrapper.locate_file("weka/lib/weka.jar"))
    with tempfile.TemporaryDirectory() as classes:
        flags = ["--release", "11", "-encoding", "UTF-8", "-cp", weka_jar, "-d", classes]
        subprocess.run([javac, *flags, *sorted(sources.rglob("*.java"))], check=True)
        with zipfile.ZipFile(jar, "w", zipfile.ZIP_DEFLATED) as archive:
            for path in sorted(Path(classes).rglob("*")):
                archive.write(path, path.relative_to(classes))
