import os
import sys
import tempfile
from pathlib import Path

import pytest

from pyweka_lpdisc import read_dataset
from pyweka_lpdisc.cli import main
from pyweka_lpdisc.weka.installed_java import find_javac
from tests.databases import DIALECTS, connect
from tests.support import BREAST_CANCER, IRIS

# Weka would otherwise create ~/wekafiles.
_weka_home = tempfile.TemporaryDirectory(prefix="weka-home-")
os.environ["WEKA_HOME"] = _weka_home.name
# Some tests start Java without our help, by its name or through JPype.
if _javac := find_javac():
    os.environ["JAVA_HOME"] = str(_javac.parent.parent)
    os.environ["PATH"] = f"{_javac.parent}{os.pathsep}{os.environ['PATH']}"

# These have targets of their own in the Makefile.
collect_ignore = ["emulated"]


def pytest_runtest_setup(item):
    if item.get_closest_marker("posix") and os.name != "posix":
        pytest.skip("needs a POSIX system")
    if item.get_closest_marker("linux") and sys.platform != "linux":
        pytest.skip("needs Linux")


def pytest_generate_tests(metafunc):
    if "corpus_file" not in metafunc.fixturenames:
        return
    if folder := os.environ.get("LPDISC_CORPUS"):
        files = sorted(Path(folder).glob("*.arff"))
        assert files, f"LPDISC_CORPUS={folder} holds no ARFF file"
        metafunc.parametrize("corpus_file", files, ids=[file.stem for file in files])
    else:
        skip = pytest.mark.skip(reason="LPDISC_CORPUS is not set")
        metafunc.parametrize("corpus_file", [pytest.param(None, marks=skip)])


@pytest.fixture(scope="session")
def iris():
    return read_dataset(IRIS)


@pytest.fixture(scope="session")
def breast_cancer():
    return read_dataset(BREAST_CANCER)


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a temporary file, with no translation of line ends."""

    def write_file(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture
def lpdisc(capsys):
    """Run the command in this process, check its exit status, and return what it printed."""

    def run(*arguments, status=0):
        capsys.readouterr()
        actual = main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert actual == status, printed.err
        return printed

    return run


@pytest.fixture(params=DIALECTS)
def database(request):
    with connect(request.param) as opened:
        yield opened


@pytest.fixture(scope="module")
def browser():
    from tests.browser import chromium  # Only the tests of reports need Selenium.

    with chromium() as chrome:
        yield chrome
