"""Where our jar and Weka's are. Finding them starts no JVM."""

import importlib.metadata
from pathlib import Path

from pyweka_lpdisc.bundled import JAR
from pyweka_lpdisc.errors import WekaError


def jars() -> list[str]:
    if not JAR.exists():
        raise WekaError(f"{JAR} has not been built; install the package with 'pip install .'")
    folder = importlib.metadata.distribution("python-weka-wrapper3").locate_file("weka/lib")
    weka = sorted(jar for jar in Path(str(folder)).glob("*.jar") if not jar.stem.endswith("-src"))
    return [str(jar) for jar in (JAR, *weka)]
