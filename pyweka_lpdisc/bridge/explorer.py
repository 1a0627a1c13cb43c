"""Weka's Explorer, in a Java process of its own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from pyweka_lpdisc.bridge.classpath import QUIET_FLAGS, jars
from pyweka_lpdisc.errors import WekaError

_GET_WINDOWS = "on Debian or Ubuntu: sudo apt-get install default-jre"
_NO_DISPLAY = "there is no display to open the Explorer on; use a desktop, or ssh -X"
# The statuses of Gui.java.
_CAUSES = {3: f"this Java is headless; install one with windows ({_GET_WINDOWS})", 4: _NO_DISPLAY}


def explorer_command() -> list[str]:
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise WekaError(_NO_DISPLAY)
    home = os.environ.get("JAVA_HOME")
    java = (home and shutil.which("java", path=Path(home, "bin"))) or shutil.which("java")
    if java is None:
        raise WekaError(f"the Explorer needs Java 11 or later; install it ({_GET_WINDOWS})")
    flags = [*QUIET_FLAGS, f"-Dlpdisc.python={sys.executable}", "-Duser.timezone=UTC"]
    opens = "--add-opens=java.base/java.lang=ALL-UNNAMED"  # Weka's own launcher passes it too
    return [java, *flags, opens, "-cp", os.pathsep.join(jars()), "lpdisc.Gui"]


def run_explorer(command: list[str]) -> int:
    status = subprocess.run(command, check=False).returncode
    if status in _CAUSES:
        raise WekaError(_CAUSES[status])
    return status
