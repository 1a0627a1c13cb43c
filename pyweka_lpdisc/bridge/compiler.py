"""Compile our Java into a jar. The build calls this too."""

import importlib.metadata
import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path


def weka_jars() -> list[str]:
    folder = importlib.metadata.distribution("python-weka-wrapper3").locate_file("weka/lib")
    return sorted(str(jar) for jar in Path(str(folder)).glob("*.jar") if jar.stem[-4:] != "-src")


def find_javac() -> str | None:
    """One of Java 11 or later, if there is any."""
    home = os.environ.get("JAVA_HOME")
    for javac in (shutil.which("javac"), home and shutil.which("javac", path=Path(home, "bin"))):
        trial = [str(javac), "--release", "11", "-version"]
        if javac and subprocess.run(trial, capture_output=True, check=False).returncode == 0:
            return javac
    return None


def build_jar(javac: str, sources: Path, jar: Path) -> None:
    with tempfile.TemporaryDirectory(dir=jar.parent) as folder:
        classes, draft = Path(folder, "classes"), Path(folder, jar.name)
        flags = ["--release", "11", "-encoding", "UTF-8", "-cp", os.pathsep.join(weka_jars())]
        subprocess.run([javac, *flags, "-d", classes, *sorted(sources.rglob("*.java"))], check=True)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            for path in sorted(classes.rglob("*")):
                archive.write(path, path.relative_to(classes))
        draft.replace(jar)
