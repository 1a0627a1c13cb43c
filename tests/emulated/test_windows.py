"""The project is built and used by a Windows Python and JDK, under Wine.

It needs `wine` and `micromamba`, and `socat` to reach the SQL servers. `build/wine` keeps them.
"""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from pyweka_lpdisc.machine import BASELINE, library_path
from scripts.wine import windows_in
from tests.binaries import avx_instructions, needed_libraries
from tests.emulated.solved import SOLVE_AND_PRINT
from tests.support import (
    BAYES,
    FILTERED,
    IRIS,
    LP_FILTER,
    PENGUINS,
    ROOT,
    copy_sources,
    repeatable,
    run,
)

# Many a user's home folder has a space and an accent. The second name is not in the code page.
AWKWARD = "mes données"
FOREIGN = "мои данные"
WHICH_JAVA = """
import jpype
from pyweka_lpdisc import J48Classifier
J48Classifier().fit([[1], [2]], ["a", "b"])
print(jpype.JClass("java.lang.System").getProperty("java.home"))
"""


@pytest.fixture(scope="module")
def windows():
    with windows_in(ROOT / "build" / "wine") as started:
        yield started


@pytest.fixture(scope="module")
def wine(windows):
    """Runs a Windows program, checks its status, and returns what it printed."""

    def run_there(*command, status=0, **options):
        process = windows.start(*command, **options)
        printed = process.communicate(timeout=1800)[0].decode(errors="replace")
        assert process.returncode == status, printed
        return printed

    return run_there


def emptied(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder


@pytest.fixture(scope="module")
def home(windows):
    return emptied(windows.drive / AWKWARD)


@pytest.fixture(scope="module")
def jdk(windows):
    return windows.drive / "conda/Library/lib/jvm"


@pytest.fixture(scope="module")
def wheel(windows, wine, home):
    """Built under pip's isolation, by a conda environment that has a JDK and is not activated."""
    copy_sources(home / "clone")
    wine(windows.drive / "conda/python.exe", "-m", "venv", home / "builder")
    wine(home / "builder/Scripts/pip.exe", "wheel", "--no-deps", "./clone", cwd=home)
    (built,) = home.glob("*.whl")
    return built


@pytest.fixture(scope="module")
def installed(windows, wine, home, wheel):
    """The programs of an environment that has the wheel, and knows of no Java."""
    wine(windows.drive / "python/python.exe", "-m", "venv", home / "env")
    wine(
        home / "env/Scripts/pip.exe", "install", "--no-compile", f"{wheel.name}[plot,sql]", cwd=home
    )
    return home / "env/Scripts"


@pytest.fixture(scope="module")
def wekas_java(windows, wine, jdk):
    """The variable that points at a Java with no compiler, laid out as Weka's installer does it."""
    weka = emptied(windows.drive / "Program Files/Weka-3-8-6")
    modules = ["--add-modules", "java.se,jdk.unsupported"]
    wine(jdk / "bin/jlink.exe", *modules, "--output", weka / "jre/zulu17-jre")
    assert not list(weka.rglob("javac.exe"))
    return {"JAVA_HOME": windows.name(weka)}


def test_the_baseline_library_runs_on_any_processor(wheel, installed):
    assert wheel.name.endswith("-py3-none-win_amd64.whl")
    kernels = installed.parent / "Lib/site-packages/pyweka_lpdisc/resources/kernels"
    assert avx_instructions(library_path(BASELINE, kernels)) == set()
    assert needed_libraries(library_path(BASELINE, kernels)) == {"ucrtbase.dll"}


@pytest.mark.parametrize("levels", ["[machine.BASELINE]", "machine.processor_levels()"])
def test_the_cuts_are_linuxs(levels, wine, installed):
    choose = f"from pyweka_lpdisc import machine\nlevels = {levels}\n"
    choose += "machine.processor_levels = lambda: levels"
    printed = wine(installed / "python.exe", "-c", choose + SOLVE_AND_PRINT)
    assert printed.splitlines() == run(sys.executable, "-c", SOLVE_AND_PRINT).stdout.splitlines()


def test_the_readme_prints_what_it_shows(wine, installed, wekas_java):
    script = [installed / "python.exe", "-P", ROOT / "tests/manual.py", ROOT / "README.md"]
    assert wine(*script, env=wekas_java) == (ROOT / "README.md").read_text("utf-8")


def test_the_three_uses_give_linuxs_bytes(wine, installed, wekas_java, home, tmp_path):
    table = PENGUINS.read_text("utf-8").replace("Dream", "Мечта").replace("Adelie", "Adélie")
    for folder in (home, tmp_path):
        (folder / "пингвины.csv").write_text(table, "utf-8")
    commands = [
        "discretize пингвины.csv --class species -o bins.arff --save-cuts cuts.json",
        "tree пингвины.csv --class species --criterion cami --save-model дерево.model",
        "compare *.csv --class species --distill",
        "sql дерево.model --table penguins",
    ]
    for words in map(str.split, commands):
        printed = wine(installed / "lpdisc.exe", *words, cwd=home, env=wekas_java)
        on_linux = run(sys.executable, "-m", "pyweka_lpdisc", *words, cwd=tmp_path)
        assert repeatable(printed) == repeatable(on_linux.stdout)
    assert (home / "bins.arff").read_bytes() == (tmp_path / "bins.arff").read_bytes()


def test_java_is_found_on_the_path_or_the_advice_is_for_windows(windows, wine, installed, jdk):
    refusal = wine(installed / "lpdisc.exe", "tree", IRIS, status=1)
    assert "no Java was found" in refusal and "winget install" in refusal
    on_path = {"WINEPATH": windows.name(jdk / "bin")}
    assert wine(installed / "python.exe", "-c", WHICH_JAVA, env=on_path).strip() == windows.name(
        jdk
    )


def test_java_is_found_in_a_conda_environment_that_is_not_activated(windows, wine, installed, jdk):
    borrowed = {"PYTHONPATH": windows.name(installed.parent / "Lib/site-packages")}
    printed = wine(windows.drive / "conda/python.exe", "-c", WHICH_JAVA, env=borrowed)
    assert printed.strip() == windows.name(jdk)


@pytest.fixture
def foreign_lpdisc(windows, installed):
    """The command, while its environment lies in a folder that the code page cannot spell."""
    moved = installed.parent.rename(emptied(windows.drive / FOREIGN) / "env")
    yield [moved / "Scripts/python.exe", "-m", "pyweka_lpdisc"]
    moved.rename(installed.parent)


def test_plain_java_takes_our_class_path_and_finds_our_python(wine, foreign_lpdisc, jdk):
    classpath = wine(*foreign_lpdisc, "classpath").strip()
    learner = [FILTERED, "-t", IRIS, "-F", LP_FILTER, "-W", BAYES]
    assert "95.3333 %" in wine(jdk / "bin/java.exe", "-cp", classpath, *learner)


def test_a_folder_that_java_cannot_load_from_is_named(wine, foreign_lpdisc, wekas_java):
    (refusal,) = wine(*foreign_lpdisc, "tree", IRIS, env=wekas_java, status=1).splitlines()
    assert FOREIGN in refusal and "code page" in refusal


def test_a_java_in_such_a_folder_is_named(windows, wine, installed, jdk):
    home = emptied(windows.drive / FOREIGN)
    shutil.copy(jdk / "release", home)
    env = {"JAVA_HOME": windows.name(home)}
    (refusal,) = wine(installed / "lpdisc.exe", "tree", IRIS, env=env, status=1).splitlines()
    assert FOREIGN in refusal and "code page" in refusal


@pytest.fixture
def ports_of_the_databases():
    """The variables of the SQL servers, with a port of this machine in the place of each socket."""
    sockets = {"LPDISC_POSTGRES": ".s.PGSQL.5432", "LPDISC_MARIADB": ""}
    ports = {}
    with ExitStack() as relays:
        for name in sockets.keys() & os.environ.keys():
            with socket.create_server(("127.0.0.1", 0)) as free:
                ports[name] = str(free.getsockname()[1])
            listen = f"TCP-LISTEN:{ports[name]},bind=127.0.0.1,fork,nodelay"
            server = f"UNIX-CONNECT:{Path(os.environ[name], sockets[name])}"
            relay = relays.enter_context(subprocess.Popen(["socat", listen, server]))
            relays.callback(relay.terminate)
        yield ports


@pytest.mark.long
@pytest.mark.parametrize("task", ["demo", "test"])
def test_the_two_commands(task, windows, clone, jdk, ports_of_the_databases):
    command = [windows.drive / "python/python.exe", "scripts/tasks.py", task]
    env = ports_of_the_databases | {"JAVA_HOME": windows.name(jdk)}
    if "LPDISC_CORPUS" in os.environ:
        env["LPDISC_CORPUS"] = windows.name(Path(os.environ["LPDISC_CORPUS"]).absolute())
    with windows.start(*command, cwd=clone, env=env) as process:
        process.stdin.close()
        for line in process.stdout:
            print(line.decode(errors="replace").rstrip())
    assert process.returncode == 0


@pytest.fixture(scope="module")
def clone(windows):
    return copy_sources(emptied(windows.drive / "work") / "clone")
