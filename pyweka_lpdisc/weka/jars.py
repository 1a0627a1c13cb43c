"""Where our jar and Weka's are, and how ours is compiled. None of this starts a JVM."""

import ctypes
import hashlib
import importlib.metadata
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from pyweka_lpdisc.errors import WekaError
from pyweka_lpdisc.weka.installed_java import GET_JAVA, find_javac

RESOURCES = Path(__file__).parent.parent / "resources"
"""What the build puts inside the package."""
JAR = RESOURCES / "lpdisc.jar"
JAVA_SOURCES = RESOURCES / "java"

QUIET_FLAGS = (
    "-Dfile.encoding=UTF-8",
    # Naming the pure Java back ends silences the warnings about missing native ones.
    "-Dcom.github.fommil.netlib.ARPACK=com.github.fommil.netlib.F2jARPACK",
    "-Dcom.github.fommil.netlib.BLAS=com.github.fommil.netlib.F2jBLAS",
    "-Dcom.github.fommil.netlib.LAPACK=com.github.fommil.netlib.F2jLAPACK",
)


def classpath() -> str:
    """Return the class path that plain Java needs to run our classes: our jar, and then Weka's."""
    return os.pathsep.join(map(for_java, jars()))


def for_java(path: str | Path) -> str:
    """Return the path as Java's command line can take it.

    On Windows, Java loses every letter of that line which the system's code page lacks. So a
    folder whose name is not ASCII goes by its short name, such as `C:\\Users\\5D6D~1`.
    """
    if sys.platform == "win32" and not str(path).isascii():
        short = ctypes.create_unicode_buffer(2**15)
        if ctypes.windll.kernel32.GetShortPathNameW(str(Path(path).parent), short, len(short)):
            path = Path(short.value, Path(path).name)
    require_java_can_spell(path)  # Some drives keep no short names.
    return str(path)


def require_java_can_spell(path: str | Path) -> None:
    """Raise if this is Windows, and the path has a letter that the system's code page lacks."""
    if sys.platform != "win32":
        return
    try:
        str(path).encode("mbcs")
    except UnicodeEncodeError:
        raise WekaError(
            f"Java cannot use {path}, because the name has letters that this system's code page "
            "lacks; use a folder whose name is ASCII"
        ) from None


def jars() -> list[str]:
    """Return the paths of all jars, ours first."""
    return [str(our_jar()), *weka_jars()]


def users_class_path() -> list[str]:
    """Return the entries of CLASSPATH, which Java ignores once it is given a class path."""
    return [entry for entry in os.environ.get("CLASSPATH", "").split(os.pathsep) if entry]


def our_jar() -> Path:
    """Return our jar's path.

    If the package was built without a JDK, the jar is compiled now, into the user's cache.
    """
    if JAR.exists():
        return JAR
    sources = b"".join(path.read_bytes() for path in sorted(JAVA_SOURCES.rglob("*.java")))
    if not sources:
        raise WekaError(f"{JAR} has not been built; install the package with 'pip install .'")
    jar = _user_cache() / hashlib.sha256(sources).hexdigest()[:16] / JAR.name
    if not jar.exists():
        javac = find_javac()
        if javac is None:
            raise WekaError(
                f"this needs Weka, and so a JDK 11 or later with javac. Install one ({GET_JAVA}) "
                "and run this again; the package need not be reinstalled"
            )
        jar.parent.mkdir(parents=True, exist_ok=True)
        build_jar(javac, JAVA_SOURCES, jar)
    return jar


def weka_version() -> str:
    (jar,) = (path for path in weka_jars() if Path(path).name == "weka.jar")
    return zipfile.Path(jar, "weka/core/version.txt").read_text().strip().replace("-", ".")


def weka_jars() -> list[str]:
    folder = importlib.metadata.distribution("python-weka-wrapper3").locate_file("weka/lib")
    return sorted(str(jar) for jar in Path(str(folder)).glob("*.jar") if jar.stem[-4:] != "-src")


def build_jar(javac: Path, sources: Path, jar: Path) -> None:
    with tempfile.TemporaryDirectory(dir=jar.parent) as folder:
        classes = Path(folder, "classes")
        draft = Path(folder, jar.name)
        flags = ["--release", "11", "-encoding", "UTF-8", "-d", for_java(classes)]
        flags += ["-cp", os.pathsep.join(map(for_java, weka_jars()))]
        flags.append("-XDstringConcat=inline")  # Java then need not generate code as it starts.
        files = sorted(path.relative_to(sources) for path in sources.rglob("*.java"))
        subprocess.run([for_java(javac), *flags, *files], cwd=for_java(sources), check=True)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            for path in sorted(classes.rglob("*")):
                archive.write(path, path.relative_to(classes))
        draft.replace(jar)


def _user_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "pyweka-lpdisc")
