"""The zip that Weka's package manager installs."""

import sys
import zipfile

from pyweka_lpdisc import __version__
from pyweka_lpdisc.bridge.classpath import our_jar
from pyweka_lpdisc.bundled import JAVA_SOURCES, LICENSE
from pyweka_lpdisc.formats.files import FilePath
from pyweka_lpdisc.formats.outputs import replacing

_DESCRIPTION = f"""\
PackageName=lpdisc
Version={__version__}
Title=Optimal discretization, and J48 with the CAMI, EffCAMI and CAIR split criteria
Category=Classification, Preprocessing
Author=The pyweka_lpdisc project
Maintainer=The pyweka_lpdisc project
License=GPL-3.0-or-later
Description=LPDiscretize finds the optimal intervals of Bryson and Giles (2001), with the help of \
the Python package pyweka-lpdisc. CriterionJ48 is J48 with their split criteria. ApplyCuts \
discretizes at given cuts.
Depends=weka (>=3.8.6)
DoNotLoadIfClassNotPresent=java.net.http.HttpClient
DoNotLoadIfClassNotPresentMessage=lpdisc needs Java 11 or later
"""


def write_package(path: FilePath) -> None:
    with replacing(path) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("Description.props", _DESCRIPTION)
        package.writestr("python.txt", sys.executable)  # where LPDiscretize looks first
        package.write(our_jar(), "lpdisc.jar")
        for file in [LICENSE, *sorted(JAVA_SOURCES.rglob("*.java"))]:
            package.write(file, file.relative_to(JAVA_SOURCES.parent))
