"""Files that the build puts inside the package, and the cache for any that it could not."""

import os
from pathlib import Path

_RESOURCES = Path(__file__).parent / "resources"

JAR = _RESOURCES / "lpdisc.jar"
KERNELS = _RESOURCES / "kernels"
JAVA_SOURCES = _RESOURCES / "java"
LICENSE = _RESOURCES / "LICENSE"
IRIS = _RESOURCES / "arff_data" / "iris.arff"
BREAST_CANCER = _RESOURCES / "arff_data" / "breast-cancer-wisconsin.arff"


def user_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "pyweka-lpdisc")
