"""For Weka's own windows: open the Explorer, or write the zip that its package manager takes."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

from pyweka_lpdisc import __version__
from pyweka_lpdisc.errors import WekaError
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.files.safe_writing import replacing
from pyweka_lpdisc.weka.installed_java import GET_JAVA
from pyweka_lpdisc.weka.jars import (
    JAVA_SOURCES,
    QUIET_FLAGS,
    RESOURCES,
    classpath,
    for_java,
    our_jar,
    users_class_path,
)
from pyweka_lpdisc.weka.jvm import NO_JAVA, usable_java

_NO_DISPLAY = "there is no display to open the Explorer on; use a desktop, or ssh -X"
# The statuses of Gui.java.
_CAUSES = {3: f"this Java is headless; install one with windows ({GET_JAVA})", 4: _NO_DISPLAY}

_DESCRIPTION = f"""\
PackageName=lpdisc
Version={__version__}
Title=Optimal discretization, and J48 with the CAMI, EffCAMI and CAIR split criteria
Category=Classification, Preprocessing
Author=The pyweka_lpdisc project
Maintainer=The pyweka_lpdisc project
License=GPL-3.0-or-later
Description=LPDiscretize finds the optimal intervals of Bryson and Giles (2001), with the help of \
the Python package pyweka-lpdisc. CriterionJ48 is J48 with their split criteria, and LPJ48 is \
the two together. DistilledJ48 is one tree that learns from an ensemble. ApplyCuts discretizes at \
given cuts.
Depends=weka (>=3.8.6)
DoNotLoadIfClassNotPresent=java.net.http.HttpClient
DoNotLoadIfClassNotPresentMessage=lpdisc needs Java 11 or later
"""


def run_explorer(command: list[str], *files: Path) -> int:
    """Run the Explorer on these ARFF files until it closes, and return Java's exit status."""
    status = subprocess.run([*command, *map(for_java, files)], check=False).returncode
    if status in _CAUSES:
        raise WekaError(_CAUSES[status])
    return status


def explorer_command() -> list[str]:
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise WekaError(_NO_DISPLAY)
    java = usable_java()
    program = java.program("java") if java else None
    if program is None:
        raise WekaError(NO_JAVA)
    flags = [*QUIET_FLAGS, f"-Dlpdisc.python={for_java(sys.executable)}", "-Duser.timezone=UTC"]
    opens = "--add-opens=java.base/java.lang=ALL-UNNAMED"  # Weka's own launcher passes it too.
    path = os.pathsep.join([classpath(), *users_class_path()])
    return [str(program), *flags, opens, "-cp", path, "lpdisc.Gui"]


def write_weka_package(path: FilePath) -> None:
    """Write the zip that the package manager of an installed Weka takes."""
    with replacing(path) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("Description.props", _DESCRIPTION)
        # LPDiscretize looks here first for its Python.
        package.writestr("python.txt", sys.executable)
        package.write(our_jar(), "lpdisc.jar")
        for file in [RESOURCES / "LICENSE", *sorted(JAVA_SOURCES.rglob("*.java"))]:
            package.write(file, file.relative_to(JAVA_SOURCES.parent))
