"""Files that the build puts inside the package."""

from pathlib import Path

_RESOURCES = Path(__file__).parent / "resources"

JAR = _RESOURCES / "lpdisc.jar"
JAVA_SOURCES = _RESOURCES / "java"
LICENSE = _RESOURCES / "LICENSE"
IRIS = _RESOURCES / "arff_data" / "iris.arff"
BREAST_CANCER = _RESOURCES / "arff_data" / "breast-cancer-wisconsin.arff"
