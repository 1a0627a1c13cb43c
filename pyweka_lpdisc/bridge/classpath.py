"""Where our jar and Weka's are. Finding them starts no JVM."""

import hashlib
import zipfile
from pathlib import Path

from pyweka_lpdisc.bridge.compiler import build_jar, find_javac, weka_jars
from pyweka_lpdisc.bundled import JAR, JAVA_SOURCES, user_cache
from pyweka_lpdisc.errors import WekaError

GET_JAVA = "on Debian or Ubuntu: sudo apt-get install default-jdk-headless"
QUIET_FLAGS = (
    "-Dfile.encoding=UTF-8",
    # Naming the pure Java back ends silences the warnings about missing native ones.
    "-Dcom.github.fommil.netlib.ARPACK=com.github.fommil.netlib.F2jARPACK",
    "-Dcom.github.fommil.netlib.BLAS=com.github.fommil.netlib.F2jBLAS",
    "-Dcom.github.fommil.netlib.LAPACK=com.github.fommil.netlib.F2jLAPACK",
)


def jars() -> list[str]:
    """Ours first."""
    return [str(our_jar()), *weka_jars()]


def our_jar() -> Path:
    """If the package was built without a JDK, the jar is compiled now, into the user's cache."""
    if JAR.exists():
        return JAR
    sources = b"".join(path.read_bytes() for path in sorted(JAVA_SOURCES.rglob("*.java")))
    if not sources:
        raise WekaError(f"{JAR} has not been built; install the package with 'pip install .'")
    jar = user_cache() / hashlib.sha256(sources).hexdigest()[:16] / JAR.name
    if not jar.exists():
        if (javac := find_javac()) is None:
            raise WekaError(
                f"this needs Weka, and so a JDK 11 or later with javac. Install one ({GET_JAVA}) "
                "and run this again; the package need not be reinstalled"
            )
        jar.parent.mkdir(parents=True, exist_ok=True)
        build_jar(javac, JAVA_SOURCES, jar)
    return jar


def weka_version() -> str:
    (jar,) = (each for each in weka_jars() if Path(each).name == "weka.jar")
    return zipfile.Path(jar, "weka/core/version.txt").read_text().strip().replace("-", ".")
